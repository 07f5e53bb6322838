"""Whether a period follows the crediting period, or only runs beside it."""

from collections.abc import Iterator
from datetime import date

from checklists.spec.rules import AfterCreditingRule
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.outcome import NOT_FOUND, Outcome, broken


def check_after_crediting(rule: AfterCreditingRule, case: Case) -> Iterator[Outcome]:
    """A bare length says nothing of when the period runs, and so breaks nothing."""
    field, crediting_end = case.checklist.field(rule.field), case.crediting_end
    for stated in case.stated(rule.field):
        if stated.vouched or not stated.value.first_day or not crediting_end:
            continue
        # Years alone are compared, so the order of day and month does not matter.
        if date.fromisoformat(stated.value.first_day).year < crediting_end.year:
            message = (
                f"The {field.title} runs during the crediting period ({stated.place}); it should "
                "begin when crediting ends."
            )
            yield Outcome(broken(rule), message, NOT_FOUND, [stated.citation])
