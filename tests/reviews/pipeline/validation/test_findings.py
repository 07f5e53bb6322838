"""From evidence to a status, and to a sentence that says why."""

import pytest

from checklists.spec.kinds import DocumentKind
from documents.reading.model import Form, Method
from reviews.pipeline.evidence import Stance, Value
from reviews.pipeline.findings import Status
from reviews.pipeline.validation import validate
from tests.reviews.pipeline import drafting
from tests.reviews.pipeline.drafting import (
    DAMAGED,
    checklist_of,
    document,
    evidence_in,
    facts_of,
    finding_for,
)

FIELD = "buffer_pool_percentage"
BUFFER = checklist_of({"kind": "range", "field": FIELD, "minimum": 20, "maximum": 100})
PRESENCE = checklist_of(type="document_presence", accepted_evidence="A list of laws.")
PLAN = document("The farm keeps to the law.\n---\nThe buffer is 15%.\n---\nMore text.")


def said(stance=Stance.SUPPORTS, checklist=PRESENCE, **more):
    return drafting.said(checklist, PLAN, stance, **more)


def read_as(percent, corrected=False, **more):
    value = Value(field=FIELD, value=percent, raw=f"{percent}%", corrected=corrected)
    return said(checklist=BUFFER, page=2, values=[value], **more)


def judged(*evidence, checklist=PRESENCE, files=None, unchecked=()):
    files = [facts_of(PLAN)] if files is None else files
    return validate(checklist.requirements[0], checklist, evidence, files, unchecked)


def with_unread(page):
    facts = facts_of(PLAN)
    survey = facts.survey.model_copy(update={"unread_pages": [page]})
    return [facts.model_copy(update={"survey": survey})]


@pytest.mark.parametrize("type", ["structured_field", "cross_document"])
def test_no_checks_run_is_not_a_pass(type):
    checklist = checklist_of(type=type)
    assert judged(said(checklist=checklist), checklist=checklist).status is Status.NEEDS_REVIEW


def test_a_manual_requirement_always_goes_to_a_person():
    checklist = checklist_of(type="manual", criteria={"question": "Is it sound?"})
    finding = judged(said(checklist=checklist, suggested_answer="Yes"), checklist=checklist)
    assert finding.status is Status.NEEDS_REVIEW
    assert finding.message == "A person must decide: Is it sound? Suggested answer: Yes."


@pytest.mark.parametrize(
    ("evidence", "status"),
    [
        ([said()], "pass"),
        ([], "fail"),
        ([said(citation=None)], "fail"),
        ([said(confidence=0.4)], "needs_review"),
        ([said(status="partial")], "warning"),
        ([said(Stance.CONTEXT)], "needs_review"),
        ([said(Stance.UNCLEAR)], "needs_review"),
        ([said(), said(Stance.CONTRADICTS, page=3, primary=False)], "fail"),
        ([said(), said(Stance.CONTRADICTS, page=3, confidence=0.6)], "needs_review"),
        ([said(Stance.UNANSWERED), said(page=3, primary=False)], "fail"),
        ([said(Stance.UNANSWERED), said(page=3)], "needs_review"),
        ([said(Stance.UNANSWERED), said(page=3, accepted=True, confidence=0.1)], "pass"),
        ([said(Stance.CONTRADICTS), said(page=3, accepted=True)], "needs_review"),
        ([said(Stance.CONTRADICTS, accepted=True, confidence=0.1), said(page=3)], "fail"),
        ([said(), said(method="claude")], "pass"),
        ([said(Stance.CONTRADICTS), said(method="claude")], "needs_review"),
        ([said(), said(Stance.UNANSWERED, method="claude")], "fail"),
        ([said(), said(Stance.CONTEXT, method="openai")], "needs_review"),
        ([said(Stance.CONTRADICTS, confidence=0.7), said(method="claude")], "pass"),
        ([said(Stance.UNANSWERED), said(method="claude")], "pass"),
        ([said(Stance.UNCLEAR), said(method="claude")], "pass"),
        ([said(Stance.CONTEXT, primary=False), said(method="claude")], "pass"),
    ],
)
def test_stances_become_statuses(evidence, status):
    assert judged(*evidence).status == status


def test_the_words_that_decide_are_cited_first_and_the_message_says_what_is_wanted():
    finding = judged(said(), said(Stance.CONTRADICTS, page=3, reason="It admits a breach."))
    assert [citation.page for citation in finding.citations] == [3, 1]
    assert finding.message == "It admits a breach. The checklist asks for this: A list of laws."


def test_a_finished_review_is_not_evidence():
    review = facts_of(PLAN).model_copy(update={"kind": DocumentKind.FINISHED_REVIEW})
    finding = judged(said(), files=[review])
    assert (finding.status, finding.citations) == (Status.NEEDS_REVIEW, [])


def test_an_optional_requirement_with_no_answer_is_only_a_warning():
    optional = checklist_of(type="document_presence", mandatory=False)
    assert judged(checklist=optional).status is Status.WARNING


def test_engines_that_read_a_value_differently_both_show():
    finding = judged(read_as(15), read_as(20, method="claude"), checklist=BUFFER)
    assert finding.status is Status.NEEDS_REVIEW
    assert "15% by the local engine" in finding.message
    assert "20% by the language model" in finding.message


def test_engines_that_agree_on_a_broken_rule_fail_it():
    assert judged(read_as(15), read_as(15, method="claude"), checklist=BUFFER).status == "fail"


def test_a_corrected_value_settles_what_the_engines_read_in_the_same_words():
    finding = judged(read_as(15, method="claude"), read_as(20, corrected=True), checklist=BUFFER)
    assert (finding.status, finding.confidence) == (Status.PASS, 1)
    assert [cited.value.value for cited in finding.values[FIELD]] == [20]


def test_accepting_evidence_settles_the_doubt_about_its_value():
    plan = document("The buffer pool contribution is {{20%}}.")
    assert finding_for(BUFFER, plan).status is Status.NEEDS_REVIEW
    accepted = [e.model_copy(update={"accepted": True}) for e in evidence_in(plan, BUFFER)]
    assert judged(*accepted, checklist=BUFFER, files=[facts_of(plan)]).status is Status.PASS


@pytest.mark.parametrize(
    ("evidence", "checklist", "files", "status"),
    [
        ([], PRESENCE, [facts_of(PLAN), DAMAGED], "not_checked"),
        ([], BUFFER, with_unread(3), "not_checked"),
        ([], PRESENCE, [DAMAGED], "not_checked"),
        ([said()], PRESENCE, [facts_of(PLAN), DAMAGED], "pass"),
        ([said()], PRESENCE, with_unread(3), "pass"),
        ([said(primary=False)], PRESENCE, with_unread(3), "not_checked"),
        ([read_as(15)], BUFFER, [facts_of(PLAN), DAMAGED], "fail"),
        ([said(Stance.UNANSWERED)], PRESENCE, with_unread(2), "not_checked"),
        ([said(Stance.UNANSWERED)], PRESENCE, with_unread(3), "fail"),
    ],
)
def test_what_was_not_read_spoils_only_what_depended_on_it(evidence, checklist, files, status):
    finding = judged(*evidence, checklist=checklist, files=files)
    assert finding.status == status
    assert ("could not be read" in finding.message) is (status == "not_checked")


@pytest.mark.parametrize(
    ("evidence", "status"),
    [([], "not_checked"), ([read_as(20)], "not_checked"), ([read_as(5)], "fail")],
)
def test_a_failed_step_is_named_and_undoes_all_but_a_broken_rule(evidence, status):
    finding = judged(*evidence, checklist=BUFFER, unchecked=["The model timed out."])
    assert finding.status == status
    assert "The model timed out." in finding.message
    assert "found" not in finding.message


MAP = checklist_of({"kind": "document", "any_of": ["map"], "dated": True}, type="document_presence")


@pytest.mark.parametrize(
    ("text", "kind", "status"),
    [
        ("Land cover in 2012", DocumentKind.MAP, "pass"),
        ("Land cover", DocumentKind.MAP, "needs_review"),
        ("Title plan 2020. Title number AB12345", DocumentKind.MAP, "fail"),
        ("Land cover in 2012", DocumentKind.OTHER, "needs_review"),
        ("Land cover in 2012", DocumentKind.RECORDS, "fail"),
    ],
)
def test_a_required_kind_of_document(text, kind, status):
    other = document(text, kind, Form.PRINT)
    finding = judged(said(), checklist=MAP, files=[facts_of(PLAN), facts_of(other)])
    assert finding.status == status
    assert (other.document in [c.document for c in finding.citations]) is (status != "fail")


def test_a_required_document_may_be_the_file_that_could_not_be_read_but_not_a_page_of_the_plan():
    assert judged(said(), checklist=MAP, files=[facts_of(PLAN), DAMAGED]).status == "not_checked"
    assert judged(said(), checklist=MAP, files=with_unread(3)).status == "fail"


def test_a_failed_page_is_counted_by_the_survey():
    plan = document("One.\n---\n")
    plan.reading.pages[1].method = Method.FAILED
    assert finding_for(BUFFER, plan).message.endswith(
        "page 2 of project plan.pdf could not be read."
    )


@pytest.mark.parametrize(
    ("setting", "text", "status"),
    [
        ({"years_before_start": 10}, "Land cover in 2012", "pass"),
        ({"years_before_start": 10}, "Land cover in 2013", "warning"),
        ({"years_covered": 5}, "Wheat was grown from 2017 to 2021.", "pass"),
        ({"years_covered": 5}, "Wheat was grown in 2017 and 2021.", "warning"),
    ],
)
def test_a_required_document_must_go_back_far_enough(setting, text, status):
    rule = {"kind": "document", "any_of": ["records"], **setting}
    plan = document("Project plan\nThe project start date is [[1 May 2022]].")
    files = [facts_of(PLAN), facts_of(plan), facts_of(document(text, DocumentKind.RECORDS))]
    checklist = checklist_of(rule, type="document_presence")
    assert judged(said(), checklist=checklist, files=files).status == status
