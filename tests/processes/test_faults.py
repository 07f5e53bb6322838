"""Each fault ends in the findings of an undisturbed run, at once or after a visible failure."""

import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from documents.reading.isolation import usable_cores
from reviews.runner.steps import MAX_ATTEMPTS
from tests.installations import has_ended, until
from tests.processes.faults import POISON
from tests.processes.sites import SLOTS, submission

pytestmark = pytest.mark.processes
needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")


def file_named(site, review, name):
    return next(each for each in site.admin.list(f"{review}/files") if each["name"] == name)


def statuses(site, review):
    return {finding["status"] for finding in site.admin.list(f"{review}/findings")}


@pytest.mark.parametrize("phase", ["read", "map", "extract", "validate"])
def test_a_worker_killed_in_any_phase_loses_nothing(site, phase):
    with site.fault(f"hold-{phase}"):
        review = site.review()
        worker = site.held().parent() if site.redis else site.held()
        family = [worker, *worker.children(recursive=True)]
        worker.kill()
        until(lambda: all(map(has_ended, family)))
    if site.redis:
        site.start_worker("short")  # As its supervisor would. `assay serve` does it unasked.

    assert site.outcome(review) == site.undisturbed
    assert re.search(f"review={review.split('/')[-1]} .* lost its worker", site.logs())


def test_a_file_that_kills_every_worker_fails_visibly_and_can_be_tried_again(site):
    with site.fault("deadly-notes.txt"):
        review = site.review({"notes.txt": (files := submission()).pop("notes.txt")})
        site.admin.ended_run(review)
    failure = file_named(site, review, "notes.txt")["failure"]
    assert f"lost its worker {MAX_ATTEMPTS} times. Run the review again." in failure
    assert statuses(site, review) == {"not_checked"}

    for name, content in files.items():
        site.admin.upload(review, name, content)
    site.admin.start_run(review)
    assert site.outcome(review) == site.undisturbed


def test_a_file_that_kills_its_reader_fails_alone_and_can_be_replaced(site):
    files = submission()
    review = site.review(files | {"title.pdf": files["title.pdf"] + POISON})
    site.admin.ended_run(review)
    title = file_named(site, review, "title.pdf")
    [page] = site.admin.list(f"{review}/files/{title['id']}/pages")
    assert title["status"] != "read" and "The reader crashed" in page["reasons"][0]
    assert file_named(site, review, "plan.md")["status"] == "read"
    assert "not_checked" in statuses(site, review)

    site.admin.upload(review, "title.pdf", files["title.pdf"])
    site.admin.start_run(review)
    assert site.outcome(review)["findings"] == site.undisturbed["findings"]


def test_each_task_delivered_twice_is_done_once(site):
    with site.fault("twice"):
        review = site.review()
        assert site.outcome(review) == site.undisturbed


def test_run_clicked_twice_at_once_starts_one_run(site):
    review, together = site.admin.open_review(submission()), threading.Barrier(2)

    def click(_):
        together.wait()
        return site.admin.post(f"{review}/run/").status_code

    with site.fault("hold-read"), ThreadPoolExecutor(2) as browsers:
        assert list(browsers.map(click, range(2))) == [302, 302]
    assert site.outcome(review) == site.undisturbed
    assert len(site.admin.list(f"{review}/runs")) == 1
    logged = f"review={review.split('/')[-1]} POST /reviews/<uuid:review_id>/run/ answered 302"
    assert site.logs().count(logged) == 2


def test_long_scans_hold_up_no_short_work(site):
    slots = SLOTS if site.redis else usable_cores()
    scans = site.admin.open_review({f"{n}.txt": os.urandom(9).hex() for n in range(2 * slots + 2)})
    for file in site.admin.list(f"{scans}/files"):
        site.admin.api("PATCH", f"{scans}/files/{file['id']}", json={"ocr_every_page": True})
    with site.fault("hold-long"):
        site.admin.start_run(scans)
        site.held(slots)
        assert site.outcome(site.review()) == site.undisturbed
    assert site.admin.ended_run(scans)["status"] == "done"


@needs_full_device
def test_a_full_store_refuses_the_upload_and_keeps_no_part_of_it(site):
    files = submission()
    plan = files.pop("plan.md")
    review = site.admin.open_review(files)
    with site.fault("full", site.home / "files"):
        page = site.admin.post(f"{review}/files/upload/", files={"file": ("plan.md", plan)})
    assert "disk is full, so the file was not stored" in page.text
    assert not list(site.home.glob("files/*/*.part"))

    assert site.admin.upload(review, "plan.md", plan)["result"] == "replaced"
    site.admin.start_run(review)
    assert site.outcome(review)["findings"] == site.undisturbed["findings"]


@needs_full_device
def test_a_disk_too_full_to_receive_an_upload_fails_that_upload_alone(site):
    review, large = site.admin.open_review({}), os.urandom(3_000_000)
    with site.fault("full", site.variables["TMPDIR"]):
        answer = site.admin.post(f"{review}/files/upload/", files={"file": ("photo.jpg", large)})
        assert answer.status_code == 507 and "disk is full" in answer.text
        assert site.admin.list(f"{review}/files") == []
    assert site.admin.upload(review, "photo.jpg", large)["result"] == "added"


def test_redis_restarted_empty_loses_nothing(team):
    later = team.admin.open_review(submission())
    with team.fault("hold-read"):
        review = team.review()
        team.held(SLOTS)  # The third file's message is now in Redis alone.
        team.redis.kill()
    try:
        ready = team.admin.http.get("/ready")
        team.admin.start_run(later)
    finally:
        team.redis.start()

    assert (ready.status_code, ready.json()["broker"]) == (503, False)
    assert team.outcome(review) == team.outcome(later) == team.undisturbed
    assert team.admin.http.get("/ready").status_code == 200


@pytest.mark.parametrize("phase", ["read", "extract", "validate"])
def test_dropped_database_connections_lose_nothing(team, phase):
    with team.fault(f"hold-{phase}"):
        review = team.review()
        team.held()
        dropped = team.query(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    assert len(dropped) >= 2  # The web server's and the step's.
    assert team.outcome(review) == team.undisturbed
