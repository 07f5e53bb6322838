"""Outcomes that several kinds of rule arrive at."""

from checklists.spec.fields import FieldSpec
from checklists.spec.rules import (
    BaseRule,
)
from reviews.pipeline.findings import Status
from reviews.pipeline.validation.case import Case, Stated
from reviews.pipeline.validation.outcome import (
    IN_DOUBT,
    NOT_FOUND,
    Lack,
    Outcome,
    broken,
)


def not_stated(
    field: FieldSpec, status: Status, case: Case, wanted: str = "it should be stated"
) -> Outcome:
    """Not finding a value fails a row only where nothing is even near its subject."""
    message = f"No value was found for the {field.title}; {wanted}."
    if any(found.citation for found in case.evidence):
        return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, lacks=Lack.WORDS)
    return Outcome(status, message, NOT_FOUND, lacks=Lack.WORDS)


def verdict(rule: BaseRule, stated: list[Stated], wrong: list[Stated], message: str) -> Outcome:
    """A doubtful value breaks no rule for certain."""
    if not wrong:
        return Outcome(Status.PASS, message, stated[0].confidence, [stated[0].citation])
    # Nor does one of two rivals, of which the other keeps to the rule.
    is_rivalled = any(s not in wrong and not s.doubt and s.file is wrong[0].file for s in stated)
    sure = [s for s in wrong if s.vouched or not (s.doubt or is_rivalled)]
    if not sure:
        return in_doubt(message, [*wrong, *(s for s in stated if s not in wrong)])
    return Outcome(broken(rule), message, sure[0].confidence, [s.citation for s in wrong])


def in_doubt(message: str, stated: list[Stated]) -> Outcome:
    return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, [s.citation for s in stated])
