"""Whether a formula holds, with its working."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from checklists.spec.fields import FieldSpec, FieldType
from checklists.spec.formulas import (
    SIGN_WORDS,
    Comparison,
    Expression,
    Term,
    parse_formula,
    side_in_words,
    term_in_words,
    typeset,
)
from checklists.spec.rules import ColumnRule, FormulaRule
from reviews.pipeline.calculations.arithmetic import Calculator, Incalculable, holds
from reviews.pipeline.calculations.columns import column_field
from reviews.pipeline.calculations.records import Calculation, Input
from reviews.pipeline.evidence import Citation
from reviews.pipeline.findings import Status
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.outcome import CERTAIN, IN_DOUBT, Lack, Outcome, broken
from reviews.pipeline.validation.wording import listed, sentence, shown

_PLAIN = FieldSpec(name="figure", type=FieldType.NUMBER)


@dataclass(frozen=True)
class Figure:
    """What a term comes to."""

    value: float  # A date is its number of days, so that dates can be subtracted.
    input: Input
    field: FieldSpec = _PLAIN
    doubt: str = ""
    confidence: float = CERTAIN


def plain(value: float) -> str:
    return shown(_PLAIN, round(value, 4) + 0.0)  # The sum turns -0 into 0.


def check_formula(rule: FormulaRule, case: Case) -> Outcome:
    def figure_of(term: Term) -> Figure | None:
        return stated_figure(term, case)

    return best_of([compare(each, rule, case, figure_of) for each in parse_formula(rule.formula)])


def stated_figure(term: Term, case: Case, back: int = 0) -> Figure | None:
    field = case.checklist.field(term.field)
    name = term_title(term, case)
    if stated := case.stated(field.name, back + term.previous):
        best = stated[0]
        value = best.value.value
        source = Input(
            name=name,
            shown=best.shown(field),
            place=best.place,
            citations=[best.citation],
            corrected=best.value.corrected,
        )
        is_exact = best.vouched or not (best.value.bound or best.value.other_end is not None)
        doubt = best.doubt or ("" if is_exact else f"it is given only as {best.shown(field)}")
        return Figure(
            _as_number(value), source, field, doubt and f"for the {name}, {doubt}", best.confidence
        )
    approved = case.approved_value(field, back + term.previous)
    if approved is None or case.approved is None:
        return None
    source = Input(
        name=name, shown=shown(field, approved), place=f"Approved for {case.approved.label}"
    )
    return Figure(_as_number(approved), source, field)


def term_title(term: Term, case: Case) -> str:
    return term_in_words(term, lambda name: column_field(case.checklist, name).title)


def best_of(alternatives: Sequence[Outcome]) -> Outcome:
    """One that holds; or else one that may yet hold; or else the first."""
    order = (Status.PASS, Status.NEEDS_REVIEW)
    return min(
        alternatives, key=lambda o: order.index(o.status) if o.status in order else len(order)
    )


def compare(
    comparison: Comparison,
    rule: FormulaRule | ColumnRule,
    case: Case,
    figure_of: Callable[[Term], Figure | None],
) -> Outcome:
    figures = {term.text: found for term in comparison.terms if (found := figure_of(term))}
    left, right = (in_words(side, case) for side in (comparison.left, comparison.right))
    working = Calculation(
        formula=f"{left} {typeset(comparison.sign)} {right}",
        holds=None,
        inputs=[figure.input for figure in figures.values()],
    )
    if missing := [term_title(term, case) for term in comparison.terms if term.text not in figures]:
        cause = f"no value was found for the {listed(missing, 'or the')}"
        return _not_worked_out(working, cause, Lack.WORDS)
    try:
        values = {text: figure.value for text, figure in figures.items()}
        stated, result = (
            Calculator().value(s, values) for s in (comparison.left, comparison.right)
        )
    except Incalculable as error:
        return _not_worked_out(working, str(error), None)

    field = figures[comparison.left.text].field if comparison.left.text in figures else _PLAIN
    held = holds(stated, comparison.sign, result, rule)
    working = working.model_copy(
        update={
            "holds": held,
            "stated": _shown_as(field, stated),
            "result": _shown_as(field, result),
            "difference": plain(stated - result),
        }
    )
    verb = SIGN_WORDS[comparison.sign]
    demand = (
        f"which {verb.replace('be ', 'is ').replace('equal', 'equals')}"
        if held
        else f"but must {verb}"
    )
    message = (
        f"The {left} is {working.stated}, {demand} {_sum(comparison.right, figures, working, case)}"
    )
    if not held and comparison.sign == "=":
        message += f", a difference of {plain(abs(stated - result))}"
    message = sentence(message)
    doubts = [figure.doubt for figure in figures.values() if figure.doubt]
    status = Status.PASS if held else broken(rule)
    confidence = min(figure.confidence for figure in figures.values())
    if doubts:
        status, confidence = Status.NEEDS_REVIEW, IN_DOUBT
        message += " " + sentence(f"A person must confirm this: {listed(doubts)}")
    if not held and rule.meaning:
        message = f"{sentence(rule.meaning)} {message}"
    return Outcome(status, message, confidence, _quoted(working), calculations=(working,))


def in_words(side: Expression, case: Case) -> str:
    return side_in_words(side, lambda term: term_title(term, case))


def with_subject(outcome: Outcome, subject: str) -> Outcome:
    """Says which table or period it is of."""
    calculations = tuple(
        each.model_copy(update={"subject": subject}) for each in outcome.calculations
    )
    message = f"{outcome.message.removesuffix('.')} ({subject})."
    return replace(outcome, message=message, calculations=calculations)


def check_baselines(case: Case) -> Iterator[Outcome]:
    """A value carried over must be the one that was approved."""
    for field in case.fields:
        approved = case.approved_value(field)
        if approved is None or case.approved is None:
            continue
        agreed = f"{shown(field, approved)} was approved for {case.approved.label}"
        stated = case.stated(field.name)
        differing = [s for s in stated if shown(field, s.value.value) != shown(field, approved)]
        if differing:
            first = differing[0]
            message = (
                f"The {field.title} is given as {first.shown(field)} ({first.place}), but {agreed}."
            )
            status = Status.NEEDS_REVIEW if first.doubt else Status.WARNING
            yield Outcome(status, message, first.confidence, [s.citation for s in differing])
        else:
            message = f"The {field.title} is carried over: {agreed}."
            yield Outcome(Status.PASS, message, CERTAIN, [s.citation for s in stated[:1]])


def _as_number(value: float | str) -> float:
    return date.fromisoformat(value).toordinal() if isinstance(value, str) else value


def _shown_as(field: FieldSpec, value: float) -> str:
    if field.type is not FieldType.DATE:
        return shown(field, round(value, 4) + 0.0)
    is_day = 1 <= value <= date.max.toordinal()
    return shown(field, date.fromordinal(int(value)).isoformat()) if is_day else plain(value)


def _sum(side: Expression, figures: dict[str, Figure], working: Calculation, case: Case) -> str:
    """Such as "gain − emissions: 840 − 112 = 728 t"."""

    def figure(term: Term) -> str:
        found = figures[term.text]
        return found.input.shown if found.field.type is FieldType.DATE else plain(found.value)

    if not side.terms:
        return working.result
    if side.text in figures:
        return f"the {in_words(side, case)}, {working.result}"
    return f"{in_words(side, case)}: {side_in_words(side, figure)} = {working.result}"


def _not_worked_out(working: Calculation, cause: str, lacks: Lack | None) -> Outcome:
    message = f"“{working.formula}” could not be checked, as {cause}."
    working = working.model_copy(update={"note": sentence(cause)})
    return Outcome(
        Status.NEEDS_REVIEW, message, IN_DOUBT, _quoted(working), lacks, calculations=(working,)
    )


def _quoted(working: Calculation) -> list[Citation]:
    """A column of figures is opened from the working, and makes a poor quotation."""
    return [citation for each in working.inputs if not each.of_table for citation in each.citations]
