"""From evidence and rules to a status, and to a sentence that says why."""

import pytest

from checklists.spec.kinds import DocumentKind
from documents.reading.model import Form, Method
from reviews.pipeline.assemble import evidence_for
from reviews.pipeline.evidence import Stance, Value
from reviews.pipeline.findings import FileFacts, Status
from reviews.pipeline.text.citations import cite
from reviews.pipeline.validation import validate
from tests.reviews.pipeline.values.drafting import (
    checklist_of,
    document,
    evidence_in,
    facts_of,
    finding_for,
)

FIELD = "buffer_pool_percentage"
BUFFER = checklist_of({"kind": "range", "field": FIELD, "minimum": 20, "maximum": 100})
LEAKAGE = checklist_of(
    {
        "kind": "range",
        "field": "leakage_percentage",
        "maximum": 10,
        "unless_declared": ["de minimis"],
    }
)
START = checklist_of(
    {"kind": "date_distance", "field": "project_start_date", "other_field": "crediting_start_date"},
    {"kind": "agreement", "field": "project_start_date", "required": False},
)
VERSION = checklist_of(
    {"kind": "version", "field": "methodology_version", "current": "1.2", "severity": "warning"}
)
ID = checklist_of({"kind": "pattern", "field": "project_id", "pattern": r"C\d\d-\d{3}"})
PRESENCE = checklist_of(type="document_presence", accepted_evidence="A list of laws.")
CREDITING = "\nThe crediting period is 1 January 2022 to 31 December 2031."
PLAN = document("The farm keeps to the law.\n---\nThe buffer is 15%.\n---\nMore text.")
DAMAGED = FileFacts(document="", name="Scan.pdf", kind="other", failure="It is damaged.")


def said(stance=Stance.SUPPORTS, checklist=PRESENCE, page=1, source=PLAN, **more):
    words = range(len(source.reading.pages[page - 1].words))
    defaults = {"status": "found", "confidence": 0.9, "method": "local", "primary": True}
    citation = cite(source, page, words)
    record = {**defaults, "citation": citation, "stance": stance, **more}
    return evidence_for(checklist.requirements[0], **record)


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


@pytest.mark.parametrize(
    ("checklist", "text", "status", "words"),
    [
        (BUFFER, "The buffer is 20%.", "pass", "is 20%, and at least 20% is required"),
        (BUFFER, "The buffer is 19.9%.", "fail", "is 19.9%; at least 20% is required"),
        (
            BUFFER,
            "The buffer is 20%.\nThe buffer is 15%.",
            "fail",
            "20% (project plan.pdf, page 1) and 15%",
        ),
        (BUFFER, "The buffer is 20%.\nThe buffer is 25%.", "warning", "and 25%"),
        (BUFFER, "We will contribute at least 20% to the buffer.", "pass", "at least 20%"),
        (
            BUFFER,
            "We will contribute up to 20% to the buffer.",
            "needs_review",
            "only as at most 20%",
        ),
        (BUFFER, "The class requires a 20% buffer.", "needs_review", "quotes this figure"),
        (BUFFER, "A 20% buffer is required, and will be applied.", "pass", "20%"),
        (
            BUFFER,
            "The buffer is 20%.\n# Buffer\nA 20% buffer is required.",
            "needs_review",
            "does not give it",
        ),
        (
            BUFFER,
            "The buffer is 20%.\n# Buffer\nA smaller share.",
            "needs_review",
            "section “Buffer”",
        ),
        (BUFFER, "There is a buffer.", "fail", "No value was found"),
        (LEAKAGE, "Leakage is de minimis.", "pass", "de minimis"),
        (LEAKAGE, "Leakage is not de minimis.", "fail", "at most 10% is required"),
        (LEAKAGE, "Leakage is de minimis. Yields fell by 11%.", "fail", "is 11%"),
        (LEAKAGE, "Leakage is de minimis. Yields fell by 8-15%.", "needs_review", "at most 15%"),
        (LEAKAGE, "Leakage is estimated at less than 2%.", "pass", "at most 2%"),
        (LEAKAGE, "Yields fell by more than 10%.", "needs_review", "at least 10%"),
        (START, "The project started on 1 May 2022." + CREDITING, "pass", "120 days from"),
        (START, "The project started on 2 May 2022." + CREDITING, "fail", "121 days from"),
        (START, "The project started on 02/06/2022." + CREDITING, "needs_review", "or 6 February"),
        (START, "The project started on 30 February 2022." + CREDITING, "fail", "not a day"),
        (START, "The project started in January 2022." + CREDITING, "needs_review", "no day"),
        (START, "The project started on 1 May 2022.", "needs_review", "which was not found"),
        (VERSION, "Methodology version: 1.2.0", "pass", "the current one"),
        (VERSION, "Methodology version: 1.20", "warning", "the current one is 1.2"),
        (ID, "Project ID: C06-001", "pass", "has the form"),
        (ID, "Project ID: C6-1", "fail", "does not have the form"),
    ],
)
def test_rules(checklist, text, status, words):
    finding = finding_for(checklist, text)
    assert finding.status == status
    assert words in finding.message


@pytest.mark.parametrize(("day", "status"), [("1 March 2022", "pass"), ("1 June 2022", "fail")])
def test_dates_agree_across_documents_within_120_days(day, status):
    report = document(f"Project start date: {day}", DocumentKind.MONITORING_REPORT)
    finding = finding_for(START, "The project started on 1 January 2022." + CREDITING, report)
    assert finding.status == status
    assert len(finding.values["project_start_date"]) == 2


@pytest.mark.parametrize(
    ("text", "field", "plan", "passes"),
    [
        ("Contribute 20% of each issuance", FIELD, "The buffer is 15%.", False),
        ("Contribute 20% of each issuance", FIELD, "The buffer is 20%.", True),
        ("Contribute at least 20%", FIELD, "The buffer is 25%.", True),
        ("Contribute twenty per cent", FIELD, "The buffer is 15%.", False),
        ("Contribute twenty per cent", FIELD, "The buffer is 20%.", True),
        ("State the share", FIELD, "The buffer is 15%.", True),
        ("Show that leakage is >10%", "leakage_percentage", "Leakage is 18%.", False),
        ("Show that leakage is >10%", "leakage_percentage", "Leakage is 3%.", True),
        ("Show that leakage is >10%", "leakage_percentage", "Leakage is de minimis.", True),
    ],
)
def test_a_limit_in_the_text_of_a_requirement_without_rules_holds(text, field, plan, passes):
    finding = finding_for(checklist_of(fields=[field], requirement_text=text), plan)
    assert (finding.status is Status.PASS) is passes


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
    assert (finding.status, finding.citations) == (Status.FAIL, [])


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
    plan = document("The class requires a 20% buffer.")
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
        ("The land cover maps are appended.", DocumentKind.OTHER, "warning"),
        ("The land cover maps will be provided.", DocumentKind.OTHER, "fail"),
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


def test_a_figure_in_passing_that_differs_from_the_sections_own_goes_to_a_person():
    finding = finding_for(BUFFER, "A 5% buffer was discussed.\n# Buffer pool\nWe contribute 20%.")
    assert finding.status is Status.NEEDS_REVIEW
    assert [cited.value.value for cited in finding.values[FIELD]] == [20, 5]


def test_a_figure_in_a_file_that_is_not_the_projects_own_does_not_pass():
    stray = document("A buffer of 20% is held in the budget.", DocumentKind.OTHER)
    assert finding_for(BUFFER, stray).status is Status.NEEDS_REVIEW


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
    plan = document("Project plan\nThe project start date is 1 May 2022.")
    files = [facts_of(PLAN), facts_of(plan), facts_of(document(text, DocumentKind.RECORDS))]
    checklist = checklist_of(rule, type="document_presence")
    assert judged(said(), checklist=checklist, files=files).status == status


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("01/01/2032 to 31/12/2041.", "pass"),
        ("Ten years.", "pass"),
        ("It begins when crediting ends, from 01/01/2032 to 31/12/2041.", "pass"),
        ("Ten years after the crediting period (01/01/2022 to 31/12/2031).", "pass"),
        ("01/01/2022 to 31/12/2031.", "fail"),
        ("Ten years, concurrent with crediting.", "fail"),
        ("To be confirmed.", "fail"),
    ],
)
def test_permanence_must_follow_crediting(answer, status):
    checklist = checklist_of({"kind": "after_crediting", "field": "permanence_period_years"})
    plan = "Project plan\n# Crediting period\n01/01/2022 to 31/12/2031.\n# Permanence period\n"
    assert finding_for(checklist, plan + answer).status == status


@pytest.mark.parametrize(
    ("checklist", "text", "status"),
    [
        (
            LEAKAGE,
            "# Leakage\nLeakage is de minimis. Yields have dropped each year.",
            "needs_review",
        ),
        (LEAKAGE, "# Leakage\nLeakage is de minimis. Yields have not dropped.", "pass"),
        (BUFFER, "# Buffer pool\nThe buffer is 20%. The owner may opt out.", "needs_review"),
        (BUFFER, "# Buffer pool\nThe farmer is issued 90%.", "needs_review"),
        (BUFFER, "# Buffer pool\nThe standard rate is 20% of credits.\n__ %", "fail"),
        (BUFFER, "# Buffer pool\nThe farm makes the standard contribution of 20%.", "pass"),
    ],
)
def test_a_good_figure_does_not_pass_beside_words_that_undo_it(checklist, text, status):
    assert finding_for(checklist, text).status == status


def test_the_value_that_breaks_a_limit_is_shown_first():
    finding = finding_for(BUFFER, "# Buffer pool\nThe buffer is 20%, falling to 12% later.")
    assert [cited.value.value for cited in finding.values[FIELD]] == [12, 20]
