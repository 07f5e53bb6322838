"""Where a language model read a document, it leads, and the local engine is a second opinion.

The second opinion counts in three ways, each only where the local engine is sure:

- It read a value that the model overlooked. The value joins the model's evidence if it breaks a
  rule, so it can stop a pass and never make one (`leading_view`).
- It read another value than the model did. The row goes to a person (`disagreement`).
- It found a contradiction, and the model none. The row goes to a person (`objections_to_a_model`).

Its doubt, its approval and its finding nothing change nothing.
"""

from collections.abc import Iterator

from checklists.spec.fields import FieldSpec, FieldType
from reviews.pipeline.engines.registry import LOCAL, MODEL_ENGINES
from reviews.pipeline.evidence import Evidence, Stance
from reviews.pipeline.findings import Status
from reviews.pipeline.second_opinion import as_context, is_sure_contradiction, sure_values
from reviews.pipeline.validation.agreement import same_value
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.checks import check_words
from reviews.pipeline.validation.outcome import IN_DOUBT, Outcome
from reviews.pipeline.validation.wording import sentence


def leading_view(case: Case) -> Case:
    """The case that the rules are applied to.

    It has the leading evidence, any overlooked values if one of them breaks a rule, and the rest
    of the second opinion as mere context.
    """
    leading, second = _by_opinion(case)
    if not second:
        return case
    overlooked = [found for each in second if (found := _overlooked(each, leading))]
    if not _breaks_a_rule(case.with_evidence([*leading, *overlooked]), overlooked):
        overlooked = []
    return case.with_evidence([*leading, *overlooked, *map(as_context, second)])


def disagreement(case: Case) -> Outcome | None:
    """On a value that both engines read in one document. A reviewer's word has settled it."""
    leading, second = _by_opinion(case)
    if not second or any(found.vouched for found in case.evidence):
        return None
    sure = [found.model_copy(update={"values": sure_values(found)}) for found in second]
    local, model = case.with_evidence(sure), case.with_evidence(leading)
    return next(filter(None, (_on_value(field, local, model) for field in case.fields)), None)


def objections_to_a_model(case: Case) -> Iterator[Outcome]:
    """What keeps a model's answer from passing, beside the rules."""
    leading, second = _by_opinion(case)
    yield from _conflicts(leading)
    if any(found.vouched for found in leading):
        return
    for found in leading:
        # It counts even beside a value that keeps to the rules: it may be of a rival value.
        if found.method in MODEL_ENGINES and found.stance is Stance.UNCLEAR and found.primary:
            yield _for_a_person(found.reason or "The model was in doubt.", found)
    adverse = [found for found in second if is_sure_contradiction(found)]
    if adverse and not any(found.stance is Stance.CONTRADICTS for found in leading):
        message = "The two engines disagree. The model saw nothing adverse. Local engine:"
        yield _for_a_person(f"{message} {adverse[0].reason}", *adverse)


def _by_opinion(case: Case) -> tuple[list[Evidence], list[Evidence]]:
    """The leading evidence, and the second opinion."""
    led = {file.document for file in case.all_files if file.survey.read_by_model} | {
        found.citation.document
        for found in case.evidence
        if found.citation and found.method in MODEL_ENGINES
    }
    leading: list[Evidence] = []
    second: list[Evidence] = []
    for found in case.evidence:
        is_local = found.method == LOCAL and not found.vouched
        is_second = is_local and found.citation and found.citation.document in led
        (second if is_second else leading).append(found)
    return leading, second


def _overlooked(found: Evidence, leading: list[Evidence]) -> Evidence | None:
    """The local evidence, cut down to sure values of fields that the model left out there."""
    given = {
        value.field
        for other in leading
        if other.citation and found.citation and other.citation.document == found.citation.document
        for value in other.values
    }
    values = [value for value in sure_values(found) if value.field not in given]
    return as_context(found).model_copy(update={"values": values}) if values else None


def _breaks_a_rule(case: Case, evidence: list[Evidence]) -> bool:
    """Whether a failure or a warning cites any of this evidence."""
    return bool(evidence) and any(
        outcome.status in (Status.FAIL, Status.WARNING)
        and not outcome.lacks
        and any(found.citation in outcome.citations for found in evidence)
        for outcome in check_words(case)
    )


def _on_value(field: FieldSpec, local: Case, model: Case) -> Outcome | None:
    if field.type is FieldType.TEXT:
        return None  # Two readers put the same fact in different words.
    ours, theirs = local.stated(field.name), model.stated(field.name)
    for one in ours:
        rivals = [other for other in theirs if other.citation.document == one.citation.document]
        # A document names many parties, so one that both engines read is agreement enough.
        mine = [s for s in ours if s.file is one.file] if field.type is FieldType.NAME else [one]
        if rivals and not any(
            same_value(field, a.value.value, b.value.value) for a in mine for b in rivals
        ):
            other = rivals[0]
            message = (
                f"The {field.title} was read as {one.shown(field)} by the local engine "
                f"({one.place}) and as {other.shown(field)} by the language model "
                f"({other.place}); a person must say which is right."
            )
            return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, [one.citation, other.citation])
    return None


def _conflicts(evidence: list[Evidence]) -> Iterator[Outcome]:
    """A reviewer ends one by rejecting either of its quotes."""
    by_fingerprint = {found.fingerprint: found for found in evidence}
    for found in evidence:
        if found.conflict and (other := by_fingerprint.get(found.conflict.other)):
            yield _for_a_person(f"Two passages conflict. {found.conflict.reason}", found, other)


def _for_a_person(reason: str, *evidence: Evidence) -> Outcome:
    cited = [found.citation for found in evidence if found.citation]
    return Outcome(Status.NEEDS_REVIEW, sentence(reason), IN_DOUBT, cited)
