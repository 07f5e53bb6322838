from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from reviews.errors import Invalid
from reviews.models import Finding, Heartbeat, Run, Step
from reviews.permissions import COMMAND_LINE
from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.local import LocalEngine
from reviews.runner import delivery, inline_runner, phases, steps, sweeper
from reviews.selectors.runs import progress_of
from reviews.services import judging, runs
from tests import factories as make

pytestmark = pytest.mark.django_db

SOUND = {"BUFFER": "pass", "MONITORING": "pass", "TENURE": "pass", "NEIGHBOURS": "needs_review"}


@pytest.fixture
def performed(monkeypatch):
    """The phase and file of each piece of work that is really done, and not reused."""
    log, perform = [], phases.perform

    def logged(step):
        log.append((step.phase, step.file.name))
        return perform(step)

    monkeypatch.setattr(phases, "perform", logged)
    return log


def start(review):
    return runs.start_run(review=review, actor=COMMAND_LINE)


def lapse():
    Step.objects.update(due_at=timezone.now() - timedelta(seconds=1))


def test_a_run_goes_through_every_phase():
    review = make.opened()
    run = start(review)
    assert [(each.ended, each.total) for each in progress_of(run)] == [(0, 2)] * 3 + [(0, 1)]
    inline_runner.work_off()
    assert [(each.ended, each.total) for each in progress_of(run)] == [(2, 2)] * 3 + [(1, 1)]
    assert make.statuses(review) == SOUND
    mapping = run.mappings.get(code="BUFFER", file__name="plan.md")
    assert mapping.sections[0] == "2 Buffer pool"


def test_a_review_with_no_files_cannot_run():
    with pytest.raises(Invalid, match="no files"):
        start(make.opened(files={}))


def test_run_clicked_twice_is_one_run():
    review = make.opened()
    assert start(review) == start(review)


def test_new_files_supersede_the_run_under_way():
    review = make.opened(files={"plan.md": make.plan()})
    first = start(review)
    make.add(review, {"title.md": make.title()})
    make.run(review)
    first.refresh_from_db()
    assert first.status == "superseded"
    assert make.statuses(review) == SOUND


def test_every_message_delivered_twice_does_its_work_once(performed):
    review = make.opened()
    start(review)
    while step := Step.objects.filter(Step.OPEN).first():
        steps.perform_step(step.pk)
        steps.perform_step(step.pk)
    assert len(performed) == len(set(performed))
    assert Finding.objects.count() == len(SOUND)


def test_a_new_round_works_only_on_the_new_file(performed):
    review = make.reviewed(files={"plan.md": make.plan()})
    performed.clear()
    make.add(review, {"title.md": make.title()})
    make.run(review)
    assert {name for _, name in performed} == {"title.md"}
    assert make.statuses(review) == SOUND


def test_one_of_two_equal_steps_waits_for_the_other(performed):
    start(make.opened(files={"a.md": make.plan(), "b.md": make.plan()}))
    first, second = Step.objects.all()
    Step.objects.filter(pk=first.pk).update(status="running")
    steps.perform_step(second.pk)
    second.refresh_from_db()
    assert (second.status, second.attempts, performed) == ("waiting", 0, [])


def test_an_attempt_that_lost_its_lease_writes_nothing(monkeypatch):
    review = make.opened(files={"plan.md": make.plan()})
    start(review)
    step, perform = Step.objects.get(), phases.perform

    def outlived(slow):
        monkeypatch.setattr(phases, "perform", perform)
        lapse()
        sweeper.sweep()
        steps.perform_step(slow.pk)
        return phases.Outcome(error="From the first attempt")

    monkeypatch.setattr(phases, "perform", outlived)
    steps.perform_step(step.pk)
    step.refresh_from_db()
    assert (step.status, step.attempts, step.error) == ("done", 2, "")


def test_the_sweeper_resends_a_lost_message_but_not_on_every_sweep(
    monkeypatch, django_capture_on_commit_callbacks
):
    start(make.opened(files={"plan.md": make.plan()}))
    sent = []
    monkeypatch.setattr(delivery, "_publish", sent.extend)
    lapse()
    with django_capture_on_commit_callbacks(execute=True):
        sweeper.sweep()
        sweeper.sweep()
    assert sent == [(str(Step.objects.get().pk), "short")]


def test_a_step_that_keeps_killing_its_worker_fails_visibly_and_can_be_retried():
    review = make.opened(files={"plan.md": make.plan()})
    start(review)
    Step.objects.update(status="running", attempts=steps.MAX_ATTEMPTS)
    lapse()
    sweeper.sweep()
    inline_runner.work_off()
    assert "lost its worker 3 times" in review.files.get().failure
    assert set(make.statuses(review).values()) == {"not_checked"}
    make.run(review)
    assert make.statuses(review)["BUFFER"] == "pass"


@pytest.mark.parametrize("phase", ["map", "extract"])
@pytest.mark.parametrize("error", [RuntimeError("bug"), EngineStopped("Check the key.")])
def test_a_failed_engine_step_is_not_checked_and_never_missing(monkeypatch, phase, error):
    def fail(*args):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(LocalEngine, phase, fail)
        review = make.reviewed()
    assert set(make.statuses(review).values()) == {"not_checked"}
    assert review.current_run.error == ("Check the key." if "key" in str(error) else "")
    make.run(review)
    assert make.statuses(review) == SOUND


def test_failed_validation_keeps_the_old_findings_and_marks_them_outdated(monkeypatch):
    review = make.reviewed()
    monkeypatch.setattr(judging.validation, "validate", lambda *args: 1 / 0)
    run = make.run(review)
    assert (run.status, review.outdated) == ("failed", True)
    assert "ZeroDivisionError" in run.error
    assert make.statuses(review) == SOUND


def test_two_reviews_on_one_checklist_never_mix():
    checklist = make.version()
    sound = make.opened(checklist=checklist)
    short = make.opened(checklist=checklist, files={"plan.md": make.plan("15%")})
    start(sound), start(short)
    inline_runner.work_off()
    assert (make.statuses(sound)["BUFFER"], make.statuses(short)["BUFFER"]) == ("pass", "fail")
    for run in Run.objects.all():
        cited = {each.document for f in run.findings.all() for each in f.record.citations}
        assert cited <= set(run.review.files.values_list("document", flat=True))


def lose_worker(name="short-1"):
    """As if the step had been claimed, and its process had then died."""
    Step.objects.update(status="running", attempts=F("attempts") + 1, worker=name)
    lapse()
    sweeper.sweep()


def test_restarts_do_not_use_up_a_healthy_files_attempts():
    review = make.opened(files={"plan.md": make.plan()})
    start(review)
    for _ in range(2 * steps.MAX_ATTEMPTS):
        lose_worker()
    inline_runner.work_off()
    assert make.statuses(review)["BUFFER"] == "pass"


@pytest.mark.parametrize("worker_lives", [True, False])
def test_a_file_that_kills_its_process_or_its_machine_fails_the_run_in_the_end(worker_lives):
    run = start(make.opened(files={"plan.md": make.plan()}))
    if worker_lives:
        Heartbeat.objects.create(worker="short-1", seen_at=timezone.now())
    for _ in range(steps.MAX_ATTEMPTS + (0 if worker_lives else steps.MAX_INTERRUPTIONS)):
        lose_worker()
    inline_runner.work_off()
    run.refresh_from_db()
    assert run.status == "failed" and "plan.md lost its worker" in run.error


def test_the_workers_take_over_every_phase_of_a_run_whose_command_was_stopped(monkeypatch):
    review = make.opened(files={"plan.md": make.plan()})
    runs.start_run(review=review, actor=COMMAND_LINE, in_process=True)
    messages = []
    monkeypatch.setattr(steps, "send", messages.extend)
    lose_worker(name="")
    for step in messages:
        steps.perform_step(step.pk)
    assert make.statuses(review)["BUFFER"] == "pass"


def test_the_page_says_which_file_and_phase_a_run_is_on(client, reviewer):
    review = make.opened(reviewer)
    start(review)
    Step.objects.filter(file__name="title.md").update(status="running")
    client.force_login(reviewer)
    page = client.get(f"{review.get_absolute_url()}progress/").text
    assert "Reading title.md" in page and "plan.md" not in page
