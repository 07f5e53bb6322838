"""Outcomes that several kinds of rule arrive at."""

from checklists.spec.fields import FieldSpec
from checklists.spec.rules import (
    BaseRule,
)
from reviews.pipeline.findings import Status
from reviews.pipeline.validation.case import Stated
from reviews.pipeline.validation.outcome import (
    IN_DOUBT,
    NOT_FOUND,
    Lack,
    Outcome,
    broken,
)


def not_stated(field: FieldSpec, status: Status, wanted: str = "it should be stated") -> Outcome:
    return Outcome(
        status, f"No value was found for the {field.title}; {wanted}.", NOT_FOUND, lacks=Lack.WORDS
    )


def verdict(rule: BaseRule, stated: list[Stated], wrong: list[Stated], message: str) -> Outcome:
    """A doubtful value breaks no rule for certain."""
    if not wrong:
        return Outcome(Status.PASS, message, stated[0].confidence, [stated[0].citation])
    sure = [s for s in wrong if not s.doubt]
    if not sure:
        return in_doubt(message, wrong)
    return Outcome(broken(rule), message, sure[0].confidence, [s.citation for s in wrong])


def in_doubt(message: str, stated: list[Stated]) -> Outcome:
    return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, [s.citation for s in stated])
