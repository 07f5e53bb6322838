"""What becomes of a reviewer's marks in a new edition of a file, or version of the checklist."""

import pytest

from audit.models import AuditEvent
from reviews.runner import inline_runner
from reviews.services import cases, evidence, files, runs
from reviews.services.exports import export_report
from tests import factories as make
from tests.reviews.services.test_rows import edit, stale, valued

BUFFER, MONITORING, *OTHERS = make.CHECKLIST["requirements"]
NOTE = b"Our staff visit each spring. The farmer digs the holes."


def reject_all(review, code):
    for each in review.rows.get(code=code).finding.evidence.exclude(document=None):
        evidence.judge_evidence(**edit(review, code), evidence=each, verdict="rejected")


def correct_buffer(review, text):
    where = {"evidence": valued(review, "BUFFER"), "field": "buffer_pool_percentage", "index": 0}
    evidence.correct_value(**edit(review, "BUFFER"), **where, text=text)


def new_edition(review, content, name="plan.md"):
    make.add(review, {name: content})
    make.run(review)


def longer(plan):
    return plan.replace(b"## 1 Land", b"An opening remark moves all later words.\n\n## 1 Land")


def move(review, *requirements, **changes):
    newer = make.version(requirements=list(requirements), **changes)
    cases.move_to_version(review=review, actor=review.reviewer, version=newer)
    inline_runner.work_off()


@pytest.fixture
def review(reviewer):
    return make.reviewed(reviewer)


@pytest.fixture
def cited(reviewer):
    """Passes only on the words that its reviewer selected."""
    review = make.reviewed(reviewer, files={"note.md": NOTE})
    selection = {"file": review.files.get(), "page": 1, "words": range(1, 5)}
    evidence.add_evidence(**edit(review, "MONITORING"), **selection)
    assert make.statuses(review)["MONITORING"] == "pass"
    return review


def test_a_new_edition_keeps_its_kind_and_added_mappings_but_is_read_where_it_was_removed(review):
    chosen = {"file": review.files.get(name="plan.md"), "actor": review.reviewer}
    files.set_kind(**chosen, kind="baseline_report")
    evidence.set_mapping(review=review, **chosen, code="NEIGHBOURS", mapped=True)
    evidence.set_mapping(review=review, **chosen, code="BUFFER", mapped=False)
    inline_runner.work_off()
    new_edition(review, longer(make.plan()))
    new = review.files.get(name="plan.md", replaced_in=None)
    mappings = dict(new.mappings.values_list("code", "by_reviewer"))
    assert (new.kind, mappings["NEIGHBOURS"], mappings["BUFFER"]) == (
        "baseline_report",
        True,
        False,
    )


@pytest.mark.parametrize("name", ["plan.md", "plan, second edition.md"])
def test_rejected_words_do_not_pass_by_being_sent_again(review, name):
    reject_all(review, "MONITORING")
    new_edition(review, longer(make.plan()), name)
    assert make.statuses(review)["MONITORING"] != "pass"


def test_a_carried_mark_that_is_taken_off_stays_off(review):
    reject_all(review, "MONITORING")
    new_edition(review, longer(make.plan()))
    for each in review.rows.get(code="MONITORING").finding.evidence.filter(verdict="rejected"):
        evidence.judge_evidence(**edit(review, "MONITORING"), evidence=each, verdict="")
    new_edition(review, longer(longer(make.plan())))
    assert make.statuses(review)["MONITORING"] == "pass"


def test_a_correction_follows_its_words_until_they_change(review):
    correct_buffer(review, "2%")
    new_edition(review, longer(make.plan()))
    assert make.statuses(review)["BUFFER"] == "fail"
    new_edition(review, make.plan("25%"))
    assert make.statuses(review)["BUFFER"] == "pass"


def test_a_decision_on_selected_words_carries_over_to_a_new_edition(cited, reviewer):
    make.decide(cited, reviewer, "MONITORING")
    new_edition(cited, b"Dear registry, thank you. " + NOTE, "note.md")
    assert (make.statuses(cited)["MONITORING"], stale(cited)) == ("pass", set())
    assert AuditEvent.objects.filter(action="evidence.carried").count() == 1


def test_selected_words_do_not_follow_into_a_sentence_that_says_otherwise(cited):
    new_edition(cited, NOTE.replace(b"Our", b"No"), "note.md")
    assert make.statuses(cited)["MONITORING"] != "pass"


def test_a_mark_does_not_spread_to_another_document(cited):
    make.add(cited, {"neighbour.md": NOTE + b" This is another farm."})
    files.set_aside(file=cited.files.get(name="note.md"), actor=cited.reviewer, reason="Withdrawn.")
    make.run(cited)
    assert make.statuses(cited)["MONITORING"] != "pass"


def test_words_accepted_for_one_question_do_not_answer_another(cited, admin):
    other = MONITORING | {"requirement_text": "An accredited laboratory analyses samples."}
    trial = runs.start_trial(review=cited, version=make.version(requirements=[other]), actor=admin)
    inline_runner.work_off()
    assert trial.findings.get().status != "pass"
    assert cited.marks.exists()
    move(cited, other)
    assert make.statuses(cited)["MONITORING"] != "pass"
    assert AuditEvent.objects.filter(action="evidence.lapsed").count() == 1


def test_a_correction_outlasts_a_change_of_limit(review):
    correct_buffer(review, "2%")
    rule = BUFFER["rules"][0] | {"minimum": 10}
    move(review, BUFFER | {"requirement_text": "The buffer pool gets 10%.", "rules": [rule]})
    assert make.statuses(review)["BUFFER"] == "fail"


def test_a_row_opens_after_its_corrected_field_has_left_the_checklist(client, reviewer):
    points = {"name": "points", "type": "number", "labels": ["Points"]}
    counted = MONITORING | {"validation_type": "structured_field", "fields": ["points"]}
    checklist = make.version(requirements=[counted], field_definitions=[points])
    review = make.reviewed(reviewer, files={"note.md": b"Points: 40"}, checklist=checklist)
    where = {"evidence": valued(review, "MONITORING"), "field": "points", "index": 0}
    evidence.correct_value(**edit(review, "MONITORING"), **where, text="41")
    move(review, MONITORING)
    client.force_login(reviewer)
    assert client.get(review.get_absolute_url(), {"row": "MONITORING"}).status_code == 200


def test_the_report_says_where_a_finding_rests_on_a_reviewers_marks(review, reviewer):
    correct_buffer(review, "25%")
    reject_all(review, "MONITORING")
    title = review.files.get(name="title.md")
    evidence.set_mapping(review=review, actor=reviewer, code="TENURE", file=title, mapped=False)
    report = export_report(review=review, actor=reviewer, format="md").content.read().decode()
    assert "Corrected the buffer pool percentage to 25%, in: “The farm will" in report
    assert "Rejected as evidence: “Soil carbon is sampled" in report
    assert "Took off the mapping: title.md" in report
