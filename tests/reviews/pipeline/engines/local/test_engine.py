"""What holds with no model at all."""

import pytest

from checklists.spec.checklist import RequirementSpec
from checklists.spec.criteria import Criteria, common_criteria
from checklists.spec.kinds import DocumentKind
from reviews.pipeline.engines.base import Mapping
from reviews.pipeline.engines.local import LocalEngine
from tests.reviews.pipeline.engines.local.plans import (
    checklist_of,
    evidence_of,
    finding_of,
    requirement,
    source_of,
)
from tests.reviews.pipeline.values.drafting import Memo

CONSULTATION, OTHER_REGISTRIES, DEVIATIONS = map(requirement, (21, 15, 16))
HEADING = "# Local stakeholder consultation\n? Describe how local stakeholders were consulted.\n"
CONSULTED = "Local stakeholders were consulted at a meeting in May."
WATER = RequirementSpec(
    requirement_id="W1",
    category="Water management",
    requirement_text="The farm keeps a water management plan.",
    validation_type="document_presence",
)


def test_an_answer_is_quoted_whole_and_its_instruction_never(by_words):
    finding = finding_of(by_words, CONSULTATION, source_of(f"{HEADING}It rained. {CONSULTED}"))

    assert finding.status == "pass"
    assert [cited.quote for cited in finding.citations] == [CONSULTED]


def test_a_sentence_that_runs_over_a_page_is_cited_on_both(by_words):
    plan = source_of(f"{HEADING}Local stakeholders were\n---\nconsulted at a meeting in May.")

    evidence = evidence_of(by_words, CONSULTATION, plan)

    assert [(e.stance, e.citation.page) for e in evidence] == [("supports", 1), ("supports", 2)]


def test_text_elsewhere_does_not_rescue_the_empty_section(by_words):
    plan = source_of(f"# Summary\n{CONSULTED}\n{HEADING}# Monitoring\nCores are taken.")
    report = source_of(HEADING + CONSULTED, DocumentKind.MONITORING_REPORT)

    finding = finding_of(by_words, CONSULTATION, report, plan)

    assert finding.status == "fail"
    assert "leaves the template's instruction unanswered" in finding.message


@pytest.mark.parametrize(
    "answer, status",
    [
        ("The farm keeps a water management plan, revised each spring.", "pass"),
        ("", "fail"),
        ("TBD", "fail"),
        ("A water management plan is being drafted.", "fail"),
        ("☐ A water plan is kept ☐ None is kept", "fail"),
        ("Plan | -\nAuthor | -", "fail"),
        ("N/A", "needs_review"),
        ("None.", "needs_review"),
        ("No water management plan has been prepared.", "needs_review"),
        ("The farm keeps a water management plan. Its licence lapsed in May.", "needs_review"),
        ("Eggs are sold at the gate.", "needs_review"),
    ],
)
def test_general_defects_are_caught_without_any_criteria(by_words, answer, status):
    text = "# Water management\n" + answer

    assert finding_of(by_words, WATER, source_of(text)).status == status


def test_an_admins_alert_sends_an_answer_to_a_person(by_words):
    plan = source_of("# Water management\nThe farm keeps a water management plan for its borehole.")
    strict = WATER.model_copy(update={"criteria": Criteria(alerts=["borehole"])})

    assert finding_of(by_words, WATER, plan).status == "pass"
    assert finding_of(by_words, strict, plan).status == "needs_review"


@pytest.mark.parametrize(
    "answer, passes",
    [("None.", True), ("☐ Yes ☒ No", True), ("☒ Yes ☐ No", False), ("☐ Yes ☐ No", False)],
)
def test_a_negative_is_a_full_disclosure(by_words, answer, passes):
    plan = source_of(
        "# Registration with other registries\n"
        f"? Has the project been registered with any other programme?\n{answer}"
    )

    assert (finding_of(by_words, OTHER_REGISTRIES, plan).status == "pass") is passes


def test_a_manual_requirement_gets_a_question_and_a_suggestion(by_words):
    [record] = evidence_of(by_words, DEVIATIONS, source_of("# Deviations\nNone."))

    assert record.question == DEVIATIONS.criteria.question
    assert record.suggested_answer == "It seems to be met: the document says “None.”"


@pytest.mark.parametrize(
    "kind, status", [(DocumentKind.FINISHED_REVIEW, "fail"), (DocumentKind.OTHER, "needs_review")]
)
def test_a_finished_review_or_a_strange_document_passes_nothing(by_words, kind, status):
    assert finding_of(by_words, CONSULTATION, source_of(HEADING + CONSULTED, kind)).status == status


def test_silence_is_recorded_as_not_found(by_words):
    [record] = evidence_of(by_words, CONSULTATION, source_of("# Machinery\nTwo tractors are kept."))

    assert (record.status, record.citation) == ("not_found", None)


def test_a_value_with_one_source_is_partial(by_words):
    plan = source_of("# Land ownership\nThe land is owned by Ida Thornbury.")

    assert {e.status for e in evidence_of(by_words, requirement(2), plan) if e.values} == {
        "partial"
    }


def test_a_reviewers_choice_of_section_is_followed(by_words):
    plan = source_of(f"{HEADING}# Annex\n{CONSULTED}")
    chosen = Mapping(
        requirement_id=CONSULTATION.requirement_id,
        score=1,
        reason="",
        sections=[1],
        by_reviewer=True,
    )

    [record] = by_words.extract(plan, checklist_of(CONSULTATION), [chosen]).evidence

    assert (record.stance, record.citation.section) == ("supports", "Annex")


def test_a_model_that_does_not_load_is_named_and_the_work_goes_on(tmp_path):
    engine = LocalEngine(Memo(), model=str(tmp_path))

    result = engine.map(source_of(HEADING + CONSULTED), checklist_of(CONSULTATION))

    assert result.mappings[0].sections == [0]
    assert "by their words alone" in result.notes[0]
    assert str(tmp_path) in result.notes[0]
    assert engine.version.endswith("words")


def test_common_criteria_follow_the_subject_that_is_named_first():
    assert common_criteria("", "Public comment on the stakeholder consultation").topics[0] == (
        "Public comment"
    )
    assert common_criteria("Water", "The farm keeps a water plan.") == Criteria()
