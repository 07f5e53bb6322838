"""From a requirement's evidence and rules to its finding."""

from collections.abc import Sequence
from dataclasses import replace

from checklists.spec.checklist import ChecklistSpec, RequirementSpec, ValidationType
from reviews.pipeline.calculations.records import ApprovedPeriod
from reviews.pipeline.evidence import Citation, Evidence, ManualEvidence, Stance
from reviews.pipeline.findings import CitedValue, FileFacts, Finding, Status
from reviews.pipeline.validation.boundaries import check_layers
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.checks import check_files, check_words
from reviews.pipeline.validation.editions import check_rival_editions
from reviews.pipeline.validation.engines import disagreement, leading_view, objections_to_a_model
from reviews.pipeline.validation.languages import with_languages
from reviews.pipeline.validation.outcome import CERTAIN, Lack, Outcome, worst_first
from reviews.pipeline.validation.parts import judge_parts
from reviews.pipeline.validation.ranges import breaking_first
from reviews.pipeline.validation.unread import with_gaps
from reviews.pipeline.validation.wording import sentence

SENTENCES_SHOWN = 3


def validate(
    requirement: RequirementSpec,
    checklist: ChecklistSpec,
    evidence: Sequence[Evidence],
    files: Sequence[FileFacts],
    unchecked: Sequence[str] = (),
    approved: ApprovedPeriod | None = None,
) -> Finding:
    """`unchecked` gives the cause of each failed step that should have brought evidence."""
    whole = Case(requirement, checklist, evidence, files, approved)
    case = leading_view(whole)
    open_choices = [*check_layers(case), *check_rival_editions(case)]
    outcomes = [*open_choices, *with_languages(_outcomes(case, whole), case)]
    outcomes = worst_first(with_gaps(outcomes, case, unchecked))
    status = outcomes[0].status
    deciding = [outcome.confidence for outcome in outcomes if outcome.status is status]
    values = {
        field.name: [
            CitedValue(value=s.value, citation=s.citation) for s in breaking_first(stated, case)
        ]
        for field in case.fields
        if (stated := case.stated(field.name))
    }
    return Finding(
        requirement_id=requirement.requirement_id,
        status=status,
        message=_message(requirement, outcomes, values),
        # One broken rule is enough to fail, but a pass needs all of them to be right.
        confidence=min(deciding) if status is Status.PASS else max(deciding),
        citations=_citations(case, outcomes),
        values=values,
        calculations=[each for outcome in outcomes for each in outcome.calculations],
        parts=judge_parts(case),
    )


def _outcomes(case: Case, whole: Case) -> list[Outcome]:
    if case.requirement.validation_type is ValidationType.MANUAL:
        return [_ask_a_person(case)]
    disputed = disagreement(whole)
    outcomes = ([disputed] if disputed else check_words(case)) + check_files(case)
    outcomes += objections_to_a_model(whole)
    if case.requirement.mandatory:
        return outcomes
    return [
        replace(o, status=Status.WARNING) if o.lacks and o.status is Status.FAIL else o
        for o in outcomes
    ]


def _ask_a_person(case: Case) -> Outcome:
    requirement = case.requirement
    manual = [found for found in case.evidence if isinstance(found, ManualEvidence)]
    questions = [requirement.criteria.question, *(found.question for found in manual)]
    question = next(filter(None, questions), requirement.requirement_text)
    message = sentence(f"A person must decide: {question}")
    if suggested := next(filter(None, (found.suggested_answer for found in manual)), ""):
        message += " " + sentence(f"Suggested answer: {suggested}")
    lacks = None if any(found.citation for found in case.evidence) else Lack.WORDS
    return Outcome(Status.NEEDS_REVIEW, message, CERTAIN, lacks=lacks)


def _message(
    requirement: RequirementSpec, outcomes: Sequence[Outcome], values: dict[str, list[CitedValue]]
) -> str:
    open_points = [outcome for outcome in outcomes if outcome.status is not Status.PASS]
    said = list(dict.fromkeys(outcome.message for outcome in open_points or outcomes))
    notes = [cited.value.note for each in values.values() for cited in each if cited.value.note]
    if requirement.accepted_evidence.strip() and any(o.unanswered for o in open_points):
        notes.append(sentence(f"The checklist asks for this: {requirement.accepted_evidence}"))
    return " ".join([*said[:SENTENCES_SHOWN], *dict.fromkeys(notes)])


def _citations(case: Case, outcomes: Sequence[Outcome]) -> list[Citation]:
    """The words that decide, then the rest. Mere context only for a person to decide by."""
    located = [(found, found.citation) for found in case.evidence if found.citation]
    telling = [
        citation
        for found, citation in located
        if found.stance is not Stance.CONTEXT or found.accepted
    ]
    cited = [citation for outcome in outcomes for citation in outcome.citations]
    if not outcomes[0].citations:  # Where a value is missing, show where it should have been.
        cited[:0] = [c for found, c in located if found.primary and not found.values][:1]
    cited += telling
    if not telling or outcomes[0].status is Status.NEEDS_REVIEW:
        cited += [citation for _, citation in located]
    kept: list[Citation] = []
    for citation in cited:
        if not any(_covers(other, citation) for other in kept):
            kept.append(citation)
    return kept


def _covers(one: Citation, other: Citation) -> bool:
    return (one.document, one.page) == (other.document, other.page) and set(one.words) >= set(
        other.words
    )
