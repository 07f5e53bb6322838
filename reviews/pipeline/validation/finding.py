"""From a requirement's evidence and rules to its finding."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checklists.spec.checklist import ChecklistSpec, RequirementSpec, ValidationType
from checklists.spec.fields import FieldSpec, FieldType
from checklists.spec.rules import AgreementRule, DocumentRule, Rule
from reviews.pipeline.evidence import Citation, Evidence, ManualEvidence, Stance
from reviews.pipeline.findings import CitedValue, FileFacts, Finding, Status
from reviews.pipeline.implied_rules import fields_of, rules_of
from reviews.pipeline.validation import answers, unread
from reviews.pipeline.validation.agreement import check_agreement, same_value
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.outcome import CERTAIN, IN_DOUBT, Lack, Outcome, worst_first
from reviews.pipeline.validation.rules import apply_rule, not_stated
from reviews.pipeline.validation.wording import listed, sentence

SENTENCES_SHOWN = 3
ENGINES = {"local": "the local engine", "claude": "Claude"}
_VALUED = (ValidationType.STRUCTURED_FIELD, ValidationType.CROSS_DOCUMENT)


def validate(
    requirement: RequirementSpec,
    checklist: ChecklistSpec,
    evidence: Sequence[Evidence],
    files: Sequence[FileFacts],
    unchecked: Sequence[str] = (),
) -> Finding:
    """`unchecked` gives the cause of each failed step that should have brought evidence."""
    case = Case(requirement, checklist, evidence, files)
    if requirement.validation_type is ValidationType.MANUAL:
        outcomes = [_ask_a_person(case, unchecked)]
    else:
        outcomes = _engines_disagree(case) or _with_gaps(case, _outcomes(case), unchecked)
    outcomes = worst_first(outcomes)
    status = outcomes[0].status
    deciding = [outcome.confidence for outcome in outcomes if outcome.status is status]
    values = {
        field.name: [CitedValue(value=s.value, citation=s.citation) for s in stated]
        for field in fields_of(requirement, checklist)
        if (stated := case.stated(field.name))
    }
    return Finding(
        requirement_id=requirement.requirement_id,
        status=status,
        message=_message(outcomes, values),
        # One broken rule is enough to fail, but a pass needs all of them to be right.
        confidence=min(deciding) if status is Status.PASS else max(deciding),
        citations=_citations(case, outcomes),
        values=values,
    )


def _outcomes(case: Case) -> list[Outcome]:
    requirement = case.requirement
    rules, fields = rules_of(requirement, case.checklist), fields_of(requirement, case.checklist)
    # What was compared leads the finding; that a file is there, or is not, follows.
    in_order = sorted(rules, key=lambda rule: isinstance(rule, DocumentRule))
    checked = [outcome for rule in in_order for outcome in apply_rule(rule, case)]
    checked += [outcome for field in fields for outcome in _check_field(field, rules, case)]
    valued = requirement.validation_type in _VALUED
    values_read = valued and bool(fields) and any(o.citations and not o.lacks for o in checked)
    objections = list(answers.objections(case, values_read=values_read))
    if valued and not fields:
        message = (
            "The checklist names no value to read for this requirement, so a person must check it."
        )
        return [*objections, *checked, Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT)]
    if valued and checked:
        return objections + checked
    # That nothing answers the requirement goes without saying beside the reason why.
    answer = [] if objections else [answers.presence(case)]
    if valued and answer and answer[0].status is Status.PASS:
        message = "No value was found that a rule could check, so a person must look."
        answer = [
            replace(answer[0], status=Status.NEEDS_REVIEW, message=message, confidence=IN_DOUBT)
        ]
    with_rules_first = bool(fields)
    return objections + (checked + answer if with_rules_first else answer + checked)


def _check_field(field: FieldSpec, rules: Sequence[Rule], case: Case) -> Iterator[Outcome]:
    """What holds for any field, with or without a rule: it is stated, once, and beyond doubt."""
    stated = case.stated(field.name)
    own = [
        r for r in rules if field.name in (getattr(r, "field", ""), getattr(r, "other_field", ""))
    ]
    is_the_answer = case.requirement.validation_type is ValidationType.STRUCTURED_FIELD
    if is_the_answer and all(isinstance(rule, AgreementRule) for rule in own):
        if not stated:
            yield not_stated(field, Status.FAIL)
        else:
            message = (
                f"The {field.title} is stated as {stated[0].shown(field)} ({stated[0].place})."
            )
            yield Outcome(Status.PASS, message, stated[0].confidence, [stated[0].citation])
    if stated and stated[0].doubt:
        message = f"The {field.title} must be confirmed: {stated[0].doubt}."
        yield Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, [stated[0].citation])
    if (
        field.name != "tenure_type"
        and field.type is not FieldType.NAME
        and not any(isinstance(rule, AgreementRule) for rule in own)
    ):
        agreement = check_agreement(
            AgreementRule(field=field.name, required=False, severity="warning"), case
        )
        if agreement and agreement.status is not Status.PASS:
            yield agreement


def _with_gaps(case: Case, outcomes: list[Outcome], unchecked: Sequence[str]) -> list[Outcome]:
    if not case.requirement.mandatory:
        outcomes = [
            replace(o, status=Status.WARNING) if o.lacks and o.status is Status.FAIL else o
            for o in outcomes
        ]
    if unchecked:
        # A rule that is broken stays broken, whatever else might have been found.
        cause = Outcome(Status.NOT_CHECKED, " ".join(map(sentence, dict.fromkeys(unchecked))), 0)
        return [cause, *(outcome for outcome in outcomes if not outcome.lacks)]
    outcomes = [unread.unless_unread(outcome, case) for outcome in outcomes]
    gaps = unread.unread_titles(case) if "owner_name" in case.requirement.fields else []
    if all(outcome.status is Status.PASS for outcome in outcomes):
        gaps += unread.unread_plan(case)
    return [*outcomes, unread.not_checked(gaps)] if gaps else outcomes


def _ask_a_person(case: Case, unchecked: Sequence[str]) -> Outcome:
    manual = [found for found in case.evidence if isinstance(found, ManualEvidence)]
    question = case.requirement.criteria.question or next(
        (m.question for m in manual if m.question), ""
    )
    suggested = next((found.suggested_answer for found in manual if found.suggested_answer), "")
    parts = [
        f"A person must decide: {question or case.requirement.requirement_text}",
        f"Suggested answer: {suggested}" if suggested else "",
        *unchecked,
    ]
    return Outcome(Status.NEEDS_REVIEW, " ".join(sentence(part) for part in parts if part), CERTAIN)


def _engines_disagree(case: Case) -> list[Outcome]:
    """Two engines that read a deciding value differently, or of which only one would pass."""
    if not {found.method for found in case.evidence if found.citation} >= ENGINES.keys():
        return []
    if any(
        found.accepted or any(value.corrected for value in found.values) for found in case.evidence
    ):
        return []
    views = {name: case.only(method) for method, name in ENGINES.items()}
    for field in fields_of(case.requirement, case.checklist):
        if outcome := _values_disagree(field, views):
            return [outcome]
    # An engine that found nothing has no opinion.
    opinions = {name: worst_first(_opinions(view)) for name, view in views.items()}
    verdicts = {name: outcomes[0] for name, outcomes in opinions.items() if outcomes}
    if len({verdict.status is Status.PASS for verdict in verdicts.values()}) < 2:
        return []
    said = " ".join(f"By {name}: {verdict.message}" for name, verdict in verdicts.items())
    cited = [
        citation for verdict in worst_first(verdicts.values()) for citation in verdict.citations
    ]
    return [Outcome(Status.NEEDS_REVIEW, f"The two engines disagree. {said}", IN_DOUBT, cited)]


def _opinions(view: Case) -> list[Outcome]:
    from_files = [
        o
        for rule in rules_of(view.requirement, view.checklist)
        if isinstance(rule, DocumentRule)
        for o in apply_rule(rule, view)
    ]
    return [o for o in _outcomes(view) if o not in from_files and o.lacks is not Lack.WORDS]


def _values_disagree(field: FieldSpec, views: dict[str, Case]) -> Outcome | None:
    if field.type is FieldType.TEXT:
        return None  # Two readers put the same fact in different words.
    stated = {name: view.stated(field.name) for name, view in views.items()}
    ours, theirs = stated.values()
    for document in {s.citation.document for s in ours} & {s.citation.document for s in theirs}:
        read = {
            name: [s for s in each if s.citation.document == document]
            for name, each in stated.items()
        }
        one, other = read.values()
        if not any(same_value(field, a.value.value, b.value.value) for a in one for b in other):
            said = listed(
                f"{each[0].shown(field)} by {name} ({each[0].place})" for name, each in read.items()
            )
            message = f"The {field.title} was read as {said}; a person must say which is right."
            return Outcome(
                Status.NEEDS_REVIEW, message, IN_DOUBT, [one[0].citation, other[0].citation]
            )
    return None


def _message(outcomes: Sequence[Outcome], values: dict[str, list[CitedValue]]) -> str:
    open_points = [outcome for outcome in outcomes if outcome.status is not Status.PASS]
    said = list(dict.fromkeys(outcome.message for outcome in open_points or outcomes))
    notes = [cited.value.note for each in values.values() for cited in each if cited.value.note]
    return " ".join([*said[:SENTENCES_SHOWN], *dict.fromkeys(notes)])


def _citations(case: Case, outcomes: Sequence[Outcome]) -> list[Citation]:
    """The words that decide, then the rest of the evidence. Mere context only if there is no other."""
    located = [(found, found.citation) for found in case.evidence if found.citation]
    telling = [
        citation
        for found, citation in located
        if found.stance is not Stance.CONTEXT or found.accepted
    ]
    cited = [citation for outcome in outcomes for citation in outcome.citations] + telling
    if not telling or case.requirement.validation_type is ValidationType.MANUAL:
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
