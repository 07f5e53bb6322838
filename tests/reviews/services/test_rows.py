"""Decisions, and a reviewer's marks on evidence, values and mappings."""

import pytest

from audit.models import AuditEvent
from reviews.errors import Conflict, Invalid, Refused
from reviews.runner import inline_runner
from reviews.selectors.runs import changes_in
from reviews.services import cases, decisions, evidence, files
from tests import factories as make


def edit(review, code):
    row = review.rows.get(code=code)
    return {"row": row, "actor": review.reviewer, "revision": row.revision}


def valued(review, code):
    return next(e for e in review.rows.get(code=code).finding.evidence.all() if e.record.values)


def stale(review):
    return set(review.rows.filter(stale=True).values_list("code", flat=True))


@pytest.fixture
def review(reviewer):
    return make.reviewed(reviewer, files={"plan.md": make.plan("15%"), "title.md": make.title()})


@pytest.mark.parametrize(
    ("code", "outcome"),
    [("BUFFER", "approved"), ("BUFFER", "not_applicable"), ("MONITORING", "not_approved")],
)
def test_overruling_a_finding_needs_a_comment(review, code, outcome):
    with pytest.raises(Invalid, match="needs a comment"):
        decisions.decide(**edit(review, code), outcome=outcome, comment=" \n")
    assert decisions.decide(**edit(review, code), outcome=outcome, comment="Why").overrules


def test_agreeing_with_a_finding_needs_none(review):
    assert not decisions.decide(**edit(review, "BUFFER"), outcome="not_approved").overrules


def test_the_second_of_two_people_on_one_row_gets_a_conflict(review, admin):
    seen = edit(review, "MONITORING")
    make.decide(review, admin, "MONITORING", "not_approved")
    with pytest.raises(Conflict, match="changed while you were working"):
        decisions.decide(**seen, outcome="approved")
    assert review.rows.get(code="MONITORING").decision.by == admin


def test_only_the_reviewer_or_an_admin_decides(review, approver, manager):
    for outsider in (approver, manager, make.user("stranger")):
        with pytest.raises(Refused, match="Only its reviewer or an admin"):
            make.decide(review, outsider, "BUFFER")


def test_confirming_clean_passes_leaves_every_other_row(review, reviewer):
    confirmed = decisions.confirm_clean_passes(review=review, actor=reviewer)
    assert {decision.code for decision in confirmed} == {"MONITORING", "TENURE"}
    make.add(review, {"more.md": b"More to read."})
    with pytest.raises(Conflict, match="Run the review again"):
        decisions.confirm_clean_passes(review=review, actor=reviewer)


def test_a_new_round_keeps_untouched_decisions_and_makes_the_others_stale(review, reviewer):
    for code in make.statuses(review):
        make.decide(review, reviewer, code)
    make.add(review, {"plan.md": make.plan("25%")})
    make.run(review)
    assert stale(review) == {"BUFFER"}
    assert not review.rows.filter(decision=None).exists()
    [(before, after)] = changes_in(review.rounds.latest()).findings
    assert (before.status, after.status) == ("fail", "pass")


def test_a_newer_checklist_keeps_the_decisions_on_unchanged_requirements(review, reviewer):
    for code in make.statuses(review):
        make.decide(review, reviewer, code)
    buffer, monitoring, tenure, _ = make.CHECKLIST["requirements"]
    reworded = monitoring | {"requirement_text": "The plan says how soil is sampled, and by whom."}
    older, newer = review.version, make.version(requirements=[buffer, reworded, tenure])
    cases.move_to_version(review=review, actor=reviewer, version=newer)
    inline_runner.work_off()
    assert list(make.statuses(review)) == ["BUFFER", "MONITORING", "TENURE"]
    assert stale(review) == {"MONITORING"}
    with pytest.raises(Invalid):
        cases.move_to_version(review=review, actor=reviewer, version=older)


def test_a_corrected_value_is_validated_audited_and_survives_a_rerun(review):
    correction = {
        "evidence": valued(review, "BUFFER"),
        "field": "buffer_pool_percentage",
        "index": 0,
    }
    with pytest.raises(Invalid):
        evidence.correct_value(**edit(review, "BUFFER"), **correction, text="lots")
    evidence.correct_value(**edit(review, "BUFFER"), **correction, text="25 %")
    assert make.statuses(review)["BUFFER"] == "pass"
    event = AuditEvent.objects.get(action="value.corrected")
    assert [*event.before.values(), *event.after.values()] == [[15], [25]]
    make.run(review)
    assert make.statuses(review)["BUFFER"] == "pass"

    evidence.undo_corrections(**edit(review, "BUFFER"), evidence=valued(review, "BUFFER"))
    assert make.statuses(review)["BUFFER"] == "fail"


def test_rejected_evidence_stays_in_view_and_counts_for_nothing(review, reviewer):
    make.decide(review, reviewer, "MONITORING")
    for each in review.rows.get(code="MONITORING").finding.evidence.exclude(document=None):
        evidence.judge_evidence(**edit(review, "MONITORING"), evidence=each, verdict="rejected")
    make.run(review)
    finding = review.rows.get(code="MONITORING").finding
    assert finding.status != "pass"
    assert finding.evidence.filter(verdict="rejected").exists()
    assert stale(review) == {"MONITORING"}


def test_selected_words_become_evidence_until_their_file_is_replaced(reviewer):
    review = make.reviewed(reviewer, files={"note.md": b"We hold back 30% for mishaps."})
    assert make.statuses(review)["BUFFER"] != "pass"
    selection = {"file": review.files.get(), "page": 1}
    with pytest.raises(Invalid, match="Select some words"):
        evidence.add_evidence(**edit(review, "BUFFER"), **selection, words=[99])
    evidence.add_evidence(**edit(review, "BUFFER"), **selection, words=range(6))
    make.run(review)
    finding = review.rows.get(code="BUFFER").finding.record
    assert (finding.status, finding.citations[0].quote) == ("pass", "We hold back 30% for mishaps.")

    make.add(review, {"note.md": b"Nothing here."})
    make.run(review)
    assert make.statuses(review)["BUFFER"] != "pass"


def test_another_reviews_file_cannot_be_cited(review):
    foreign = make.reviewed(files={"other.md": make.plan("50%")}).files.get()
    with pytest.raises(Invalid, match="not among the files"):
        evidence.add_evidence(**edit(review, "BUFFER"), file=foreign, page=1, words=[0])


def test_a_reviewers_mappings_survive_reruns(review, reviewer):
    plan, title = review.files.all()
    evidence.set_mapping(review=review, actor=reviewer, code="MONITORING", file=plan, mapped=False)
    evidence.set_mapping(review=review, actor=reviewer, code="MONITORING", file=title, mapped=True)
    inline_runner.work_off()
    [mapping] = make.run(review).mappings.filter(code="MONITORING")
    assert (mapping.file, mapping.by_reviewer) == (title, True)
    assert make.statuses(review)["MONITORING"] != "pass"


def test_a_decision_on_a_map_goes_stale_when_only_its_drawing_changes(reviewer):
    mapped = make.CHECKLIST["requirements"][1] | {
        "rules": [{"kind": "document", "any_of": ["map"]}]
    }
    review = make.opened(reviewer, files={}, checklist=make.version(requirements=[mapped]))
    for drawing in (b"\n", b"\n\n"):  # Other bytes, and the same words.
        [arrival] = make.add(review, {"map.md": b"Sampling points of Invented Meadow" + drawing})
        files.set_kind(file=arrival.file, actor=reviewer, kind="map")
        make.run(review)
        if not review.decisions.exists():
            make.decide(review, reviewer, "MONITORING")
    assert stale(review) == {"MONITORING"}


def test_confirming_inferred_fields_makes_no_decision_stale(reviewer):
    buffer = make.CHECKLIST["requirements"][0]
    inferred = make.version(requirements=[buffer | {"fields_inferred": True}])
    review = make.reviewed(reviewer, checklist=inferred)
    make.decide(review, reviewer, "BUFFER")
    cases.move_to_version(review=review, actor=reviewer, version=make.version())
    inline_runner.work_off()
    assert not stale(review)
