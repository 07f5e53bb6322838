"""Whether a formula holds for a table's columns, or for each of its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from checklists.spec.formulas import (
    Comparison,
    Expression,
    Term,
    column_name,
    parse_formula,
    side_in_words,
    typeset,
)
from checklists.spec.rules import ColumnRule
from reviews.pipeline.calculations.arithmetic import AGGREGATES, Calculator, Incalculable, holds
from reviews.pipeline.calculations.columns import column_field
from reviews.pipeline.calculations.records import Calculation, Input, RowFault
from reviews.pipeline.findings import Status
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.formulas import (
    Figure,
    best_of,
    compare,
    in_words,
    plain,
    stated_figure,
    term_title,
    with_subject,
)
from reviews.pipeline.validation.outcome import (
    COUNTED,
    IN_DOUBT,
    Lack,
    Outcome,
    broken,
    worst_first,
)
from reviews.pipeline.validation.tables import (
    MOST_FAULTS_KEPT,
    MOST_FAULTS_SAID,
    Rows,
    is_keyed_by,
    of_unknown_period,
    periods_checked,
    subject_of,
    tables_with,
)
from reviews.pipeline.validation.wording import listed, sentence


def check_columns(rule: ColumnRule, case: Case) -> Iterator[Outcome]:
    comparisons = parse_formula(rule.formula)
    outcomes: list[Outcome] = []
    for back in periods_checked(rule.periods, case):
        tables = {
            id(rows.headings[0]): rows
            for comparison in comparisons
            for rows in _tables_for(_columns(comparison), comparison, rule, case, back)
        }
        outcomes += [_check_table(rows, comparisons, rule, case, back) for rows in tables.values()]
        if rule.required and not tables and not back:
            yield _no_table(comparisons[0], case)
    yield from of_unknown_period(_columns(comparisons[0]), case)
    if outcomes:
        yield together(outcomes)


def together(outcomes: Sequence[Outcome]) -> Outcome:
    """The worst speaks for the rule, and the working of all is kept."""
    worst, *rest = worst_first(outcomes)
    alike = sum(outcome.status is worst.status for outcome in rest)
    verb = "passes" if worst.status is Status.PASS else "is flagged"
    more = f" One more table {verb}." if alike == 1 else ""
    if alike > 1:
        more = f" {alike} more tables {'pass' if worst.status is Status.PASS else 'are flagged'}."
    return replace(
        worst,
        message=worst.message + more,
        citations=[citation for outcome in (worst, *rest) for citation in outcome.citations],
        calculations=tuple(each for outcome in (worst, *rest) for each in outcome.calculations),
    )


def with_guesses(outcome: Outcome, guessed: Sequence[str]) -> Outcome:
    """A column that may be another one fails nobody."""
    if not guessed:
        return outcome
    note = f"Taken by meaning, and not by name: {listed(f'“{each}”' for each in guessed)}."
    calculations = tuple(
        each.model_copy(update={"note": f"{each.note} {note}".strip()})
        for each in outcome.calculations
    )
    status = Status.WARNING if outcome.status is Status.FAIL else outcome.status
    return replace(outcome, status=status, calculations=calculations)


def _columns(comparison: Comparison) -> list[str]:
    named = (name for term in comparison.terms if not term.previous for name in term.columns)
    return list(dict.fromkeys(named))


def _tables_for(
    names: Sequence[str], comparison: Comparison, rule: ColumnRule, case: Case, back: int
) -> list[Rows]:
    """A sum is right only over a table with one row for each key. Any row can be checked."""
    key = column_name(rule.key)
    if not key:
        return tables_with(names, case, back)
    if not any(term.aggregate for term in comparison.terms):
        # A table that lacks the key, and whose columns are only guessed, is of something else.
        found = tables_with(names, case, back)
        return [rows for rows in found if rows.has([key]) or not rows.guessed(names)]
    found = tables_with([key, *names], case, back, key=key)
    return [rows for rows in found if is_keyed_by(rows, key, names)]


def _no_table(comparison: Comparison, case: Case) -> Outcome:
    titles = [column_field(case.checklist, name).title for name in _columns(comparison)]
    of_period = " of this period" if case.has_periods else ""
    message = f"No table{of_period} was found with a column for the {listed(titles, 'and the')}."
    return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, lacks=Lack.FILE)


def _check_table(
    rows: Rows, comparisons: Sequence[Comparison], rule: ColumnRule, case: Case, back: int
) -> Outcome:
    usable = [comparison for comparison in comparisons if rows.has(_columns(comparison))]

    def figure_of(term: Term) -> Figure | None:
        if term.field:
            return stated_figure(term, case, back)
        if not term.previous:
            return _aggregate(term, rows, rule, case)
        earlier = _tables_for(term.columns, usable[0], rule, case, back + 1)
        return _aggregate(term, earlier[0], rule, case) if earlier else None

    if any(term.is_cell for comparison in usable for term in comparison.terms):
        terms = {term.text: term for each in usable for term in each.terms if not term.is_cell}
        figures = {text: figure_of(term) for text, term in terms.items()}
        if missing := [
            term_title(terms[text], case) for text, found in figures.items() if not found
        ]:
            message = f"No value was found for the {listed(missing)}, so no row could be checked."
            outcome = Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, lacks=Lack.WORDS)
        else:
            known = {text: found for text, found in figures.items() if found}
            outcome = _check_rows(rows, usable, known, rule, case)
    else:
        outcome = best_of([compare(each, rule, case, figure_of) for each in usable])
    counts = {"rows_checked": len(rows), "rows_left_out": rows.left_out}
    outcome = replace(
        outcome,
        citations=[*outcome.citations, *rows.headings],
        calculations=tuple(each.model_copy(update=counts) for each in outcome.calculations),
    )
    guessed = rows.guessed(dict.fromkeys(name for each in usable for name in _columns(each)))
    return with_guesses(with_subject(outcome, subject_of(rows, case)), guessed)


def _cell_values(side: Expression | Comparison, rows: Rows) -> Iterator[dict[str, float] | None]:
    """For each row, the figures that the cell terms stand for. None where one is lacking."""
    cells = {term.text: rows.numbers(term.columns[0]) for term in side.terms if term.is_cell}
    for numbers in zip(*cells.values(), strict=True):
        yield None if None in numbers else dict(zip(cells, numbers, strict=True))


def _aggregate(term: Term, rows: Rows, rule: ColumnRule, case: Case) -> Figure | None:
    cited = [citation for name in term.columns for citation in rows.cite_column(name)]
    doubt = ""
    if term.aggregate == "count":
        value = float(sum(map(bool, rows.texts(term.columns[0]))))
    elif term.aggregate == "total":
        totals = [total for total in rows.totals(term.columns[0]) if total]
        if len(totals) < len(rows.parts):
            return None
        value, cited = sum(t.value for t in totals), [total.citation for total in totals]
    else:
        assert term.of_row  # Every aggregate has one.
        calculator, values, lacking = Calculator(), [], []
        for row, inputs in enumerate(_cell_values(term.of_row, rows)):
            try:
                if inputs is None:
                    raise Incalculable
                values.append(calculator.value(term.of_row, inputs))
            except Incalculable:
                lacking.append(rows.row_name(row, column_name(rule.key)))
        if not values:
            return None
        value = AGGREGATES[term.aggregate](values)
        doubt = f"no figure could be had for {listed(lacking)}" if lacking else ""
    source = Input(
        name=term_title(term, case),
        shown=plain(value),
        place=subject_of(rows, case),
        citations=cited,
        of_table=True,
    )
    return Figure(value, source, doubt=doubt, confidence=COUNTED)


def _check_rows(
    rows: Rows,
    comparisons: Sequence[Comparison],
    figures: dict[str, Figure],
    rule: ColumnRule,
    case: Case,
) -> Outcome:
    names = list(dict.fromkeys(name for each in comparisons for name in _columns(each)))
    calculator = Calculator()
    constants = {text: figure.value for text, figure in figures.items()}

    def problem(comparison: Comparison, cells: dict[str, float] | None) -> str | None:
        """Empty where it holds, and None where it cannot be worked out."""
        if cells is None:
            return None
        inputs = constants | cells
        try:
            left = calculator.value(comparison.left, inputs)
            right = calculator.value(comparison.right, inputs)
        except Incalculable:
            return None
        if holds(left, comparison.sign, right, rule):
            return ""
        worked = side_in_words(comparison.right, lambda term: plain(inputs[term.text]))
        result = worked if worked == plain(right) else f"{worked} = {plain(right)}"
        return f"{plain(left)} against {result}"

    wrong: dict[int, str] = {}
    lacking: dict[int, str] = {}
    per_row = zip(*(_cell_values(each, rows) for each in comparisons), strict=False)
    for row, cells in enumerate(per_row):
        problems = list(map(problem, comparisons, cells))
        if "" in problems:
            continue
        if None in problems:
            lacking[row] = "a figure is lacking, or divides by zero"
        else:
            wrong[row] = str(problems[0])

    key = column_name(rule.key)
    faults = [
        RowFault(
            row=rows.row_name(row, key), problem=text, citations=[rows.cite_row(row, [key, *names])]
        )
        for row, text in islice((wrong | lacking).items(), MOST_FAULTS_KEPT)
    ]
    formula = " or ".join(
        f"{in_words(each.left, case)} {typeset(each.sign)} {in_words(each.right, case)}"
        for each in comparisons
    )
    columns = [
        Input(
            name=column_field(case.checklist, name).title,
            shown=f"Column “{rows.heading_of(name)}”",
            place=rows.place,
            citations=rows.cite_column(name),
            of_table=True,
        )
        for name in names
    ]
    working = Calculation(
        formula=formula,
        holds=False if wrong else None if lacking else True,
        inputs=[*columns, *(figure.input for figure in figures.values())],
        fault_count=len(wrong) + len(lacking),
        faults=faults,
    )
    said = faults[: min(len(wrong or lacking), MOST_FAULTS_SAID)]
    examples = "; ".join(f"{fault.row}: {fault.problem}" for fault in said)
    cited = [citation for fault in said for citation in fault.citations]
    cited += [
        c
        for figure in figures.values()
        if not figure.input.of_table
        for c in figure.input.citations
    ]
    if not faults:
        status, message = Status.PASS, f"In all {len(rows):,} rows, {formula}."
    else:
        status = broken(rule) if wrong else Status.NEEDS_REVIEW
        verdict = "does not hold" if wrong else "could not be checked"
        count = f"{len(wrong or lacking):,} of {len(rows):,} rows"
        message = f"“{formula}” {verdict} in {count}: {examples}."
        message = f"{sentence(rule.meaning)} {message}" if wrong and rule.meaning else message
    if any(figure.doubt for figure in figures.values()):
        status = Status.NEEDS_REVIEW
    confidence = IN_DOUBT if status is Status.NEEDS_REVIEW else COUNTED
    return Outcome(status, message, confidence, cited, calculations=(working,))
