"""A mounted folder, and rclone against a WebDAV server on loopback."""

import io
import runpy
import shutil
import subprocess
import zipfile
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.urls import reverse
from django.utils import timezone

from config import office_checks
from config.settings import office
from documents.sources import source_named
from documents.sources.base import SourceError
from documents.sources.rclone import RcloneRemote
from reviews.models import Batch, Review, SourceFolder
from reviews.runner import inline_runner, sweeper, transfers
from tests import factories as make
from tests.installations import free_port, listens, until

needs_rclone = pytest.mark.skipif(not shutil.which("rclone"), reason="rclone is not installed")


@pytest.fixture
def top(tmp_path, settings):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/private.md").write_text("Not for Assay.")
    (tmp_path / "top").mkdir()
    settings.ASSAY_SOURCES = {"Inbox": str(tmp_path / "top")}
    return tmp_path / "top"


@pytest.fixture
def webdav(top, settings, monkeypatch):
    port = free_port()
    monkeypatch.setenv("RCLONE_CONFIG", str(top.parent / "rclone.conf"))
    (top.parent / "rclone.conf").write_text(f"[dav]\ntype = webdav\nurl = http://127.0.0.1:{port}")
    settings.ASSAY_SOURCES = {"Inbox": "dav:"}

    @contextmanager
    def serving():
        options = [f"--addr=127.0.0.1:{port}", "--read-only", "--dir-cache-time=0s", "--quiet"]
        with subprocess.Popen(["rclone", "serve", "webdav", *options, top]) as server:
            try:
                until(lambda: listens(port))
                yield server
            finally:
                server.kill()

    return serving


@pytest.fixture
def start(client, reviewer):
    version = make.version()
    client.force_login(reviewer)

    def from_folder(path, **form):
        address = f"/sources/?{urlencode({'source': 'Inbox', 'path': path})}"
        return client.post(address, {"version": version.pk, **form})

    return from_folder


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def work():
    for folder in SourceFolder.objects.all():
        transfers.perform_transfer(folder.pk)
    inline_runner.work_off()


def in_use(review):
    files = review.files.filter(replaced_in=None, set_aside="")
    return {file.name: file.status for file in files}


def quoted(review):
    return review.rows.get(code="BUFFER").finding.record.citations[0].quote


def check(client, review):
    changes = client.get(review.source_folder.get_absolute_url()).context["changes"]
    return (
        [each.name for each in changes.new],
        [each.name for each in changes.changed],
        changes.gone,
    )


@needs_rclone
def test_a_review_from_a_remote_and_a_round_of_what_changed(client, start, top, webdav):
    folder = top / "2027" / "-Mead & Co #1"
    write(folder, {"Plans/plán.md": make.plan("15%"), "old.md": b"A note.", "Thumbs.db": b"x"})
    with webdav():
        assert "path=2027%2F-Mead%20%26%20Co%20%231" in client.get("/sources/?path=2027").text
        assert "Copying the files" in client.get(start("2027/-Mead & Co #1").url).text
        work()
        review = Review.objects.get()
        assert in_use(review) == {"Plans/plán.md": "read", "old.md": "read"}
        assert "15%" in quoted(review)

        write(folder, {"Plans/plán.md": make.plan("22.5%"), "title.md": make.title()})
        (folder / "old.md").unlink()
        assert check(client, review) == (["title.md"], ["Plans/plán.md"], ["old.md"])
        client.post(review.source_folder.get_absolute_url())
        work()
        assert check(client, review) == ([], [], [])
    assert review.rounds.count() == 2 and "old.md" in in_use(review)
    assert "22.5%" in quoted(review)


@needs_rclone
def test_a_broken_transfer_loses_nothing_and_says_so(client, start, top, webdav, monkeypatch):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("title.md", make.title())
    write(top, {"plan.md": make.plan(), "titles.zip": packed.getvalue()})
    copy = RcloneRemote.copy

    def dying(*arguments):
        server.kill()
        copy(*arguments)

    monkeypatch.setattr(transfers, "_AT_ONCE", 1)
    with webdav() as server, monkeypatch.context() as patch:
        patch.setattr(RcloneRemote, "copy", lambda *a: (dying if "zip" in a[1] else copy)(*a))
        page = start("").url
        work()
    review = Review.objects.get()
    assert "titles.zip: Its transfer from Inbox broke off." in client.get(page).text
    assert in_use(review) == {"plan.md": "waiting", "titles.zip": "failed"}
    make.run(review)
    assert make.statuses(review)["TENURE"] == "not_checked"
    assert "cannot be read just now" in client.get(review.source_folder.get_absolute_url()).text
    [said] = office_checks.examine()
    assert said.health == "failed" and "connection refused" in said.message

    with webdav():
        client.post(review.source_folder.get_absolute_url())
        work()
    assert in_use(review) == {"plan.md": "read", "titles.zip/title.md": "read"}
    assert make.statuses(review)["TENURE"] != "not_checked"
    assert "Not everything arrived" not in client.get(page).text


@pytest.mark.parametrize("kind", ["mounted", pytest.param("rclone", marks=needs_rclone)])
def test_no_path_leaves_its_source(start, top, settings, kind):
    write(top, {"farm/plan.md": make.plan()})
    (top / "door").symlink_to(top.parent / "outside")
    if kind == "rclone":
        settings.ASSAY_SOURCES = {"Inbox": f":local:{top}"}
    for path in ("..", "farm/../../outside", str(top.parent), "door", "farm/plan.md", "\x00"):
        assert "has no such folder" in start(path).text, path
    assert not Review.objects.exists()
    assert [each.name for each in source_named("Inbox").entries("farm")] == ["plan.md"]


def test_a_link_is_refused_by_name(start, top):
    write(top, {"plan.md": make.plan()})
    (top / "title.md").symlink_to(top.parent / "outside/private.md")
    start("")
    work()
    assert in_use(Review.objects.get()) == {"plan.md": "waiting", "title.md": "failed"}
    with pytest.raises(SourceError, match="is a link"):
        source_named("Inbox").copy("title.md", top.parent / "copy")


def test_each_review_of_a_batch_follows_its_own_folder(client, start, top):
    farms = {f"Vale/farms/{name}/title.md": make.title() for name in ("North", "South")}
    write(top, farms | {"Vale/plan.md": make.plan()})
    page = client.get(start("Vale", batch="", local_only="on").url)
    assert page.context["form"]["local_only"].value()
    choices = {"folders": "shared", "version": page.context["form"]["version"].value()}
    address = reverse("reviews:start_batch", args=[Batch.objects.get(name="Vale").pk])
    assert "still being copied" in client.post(address, choices).text
    work()
    client.post(address, choices)

    write(top, {"Vale/annex.md": b"An annex.", "Vale/farms/South/map.md": b"A map."})
    assert {review.farm: check(client, review) for review in Review.objects.all()} == {
        "": (["annex.md"], [], []),
        "North": ([], [], []),
        "South": (["map.md"], [], []),
    }


@pytest.mark.parametrize(("attempts", "files"), [(1, 1), (transfers.MAX_ATTEMPTS, 0)])
def test_a_transfer_outlives_its_worker_but_not_for_ever(client, start, top, attempts, files):
    write(top, {"plan.md": make.plan()})
    page = start("").url
    SourceFolder.objects.update(status="running", attempts=attempts, due_at=timezone.now())
    sweeper.sweep()
    work()
    assert Review.objects.get().files.count() == files
    assert ("stopped 3 times" in client.get(page).text) == (not files)


def test_bad_set_up_names_its_cause(client, reviewer, top, settings, monkeypatch):
    settings.ASSAY_SOURCES = {"Share": str(top / "unmounted"), "Drive": "drive:"}
    monkeypatch.setenv("PATH", str(top))
    share, drive = (check.message for check in office_checks.examine())
    assert "No such file or directory" in share and "needs rclone" in drive
    monkeypatch.setenv("ASSAY_SOURCES", "Inbox=/mnt/inbox; Drive=Farms")
    with pytest.raises(ImproperlyConfigured, match="See 'Drive'"):
        runpy.run_path(office.__file__)
    settings.ASSAY_SOURCES = {}
    client.force_login(reviewer)
    assert client.get("/sources/").status_code == 404
    assert "start from a folder" not in client.get(reverse("reviews:new")).text
