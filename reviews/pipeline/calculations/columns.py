"""Finds, in a file's tables, the columns that the checklist's rules name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from checklists.spec import parts
from checklists.spec.checklist import ChecklistSpec
from checklists.spec.fields import FieldSpec, FieldType
from checklists.spec.formulas import terms_of
from checklists.spec.rules import ColumnRule
from documents.reading.model import Cell, Reading
from reviews.pipeline.calculations.heading_units import (
    factor_between,
    misfit,
    quantity_in,
    split_unit,
)
from reviews.pipeline.calculations.headings import GUESS, Closeness, likeness, names_of
from reviews.pipeline.calculations.records import CitedFigure, Column, DataTable, RowPlace
from reviews.pipeline.calculations.table_rows import (
    ROWS_SAMPLED,
    Row,
    TableRows,
    number_in,
    rows_of,
)
from reviews.pipeline.evidence import Citation
from reviews.pipeline.text.citations import cite_reading
from reviews.pipeline.values.quantities import unit_of
from reviews.pipeline.values.units import Unit

FEWEST_ROWS = 2


@dataclass(frozen=True)
class _Match:
    score: float
    name: str
    at: int
    factor: float
    unit: Unit | None  # Of the column's numbers, once they are multiplied by the factor.

    def number(self, rows: TableRows, cell: Cell, bare: float | None) -> float | None:
        if bare is not None:
            return bare * self.factor
        return quantity_in(cell.text, self.unit, decimal_comma=rows.decimal_comma)


def column_field(checklist: ChecklistSpec, name: str) -> FieldSpec:
    """A column needs no definition. One of its name gives it a unit and other names."""
    try:
        return checklist.field(name)
    except KeyError:
        return FieldSpec.model_construct(name=name, type=FieldType.NUMBER)


def read_tables(
    document: str, reading: Reading, checklist: ChecklistSpec, closeness: Closeness
) -> list[DataTable]:
    rules = [rule for requirement in checklist.requirements for rule in requirement.rules]
    fields = {n: column_field(checklist, n) for rule in rules for n in parts.columns_of(rule)}
    calculated = {
        name
        for rule in rules
        if isinstance(rule, ColumnRule)
        for term in terms_of(rule.formula)
        if term.aggregate != "count"
        for name in term.columns
    }
    tables = []
    for table in reading.tables if fields else []:
        if len(table.rows) <= FEWEST_ROWS:
            continue
        rows = rows_of(table)
        if len(rows.data) >= FEWEST_ROWS:
            matches = _one_to_one(_matches(rows, list(fields.values()), calculated, closeness))
            if matches:
                tables.append(_data_table(document, reading, rows, matches))
    return tables


def _matches(
    rows: TableRows, fields: Sequence[FieldSpec], calculated: set[str], closeness: Closeness
) -> Iterator[_Match]:
    for at, cells in enumerate(rows.headings):
        filled = [cell for row in rows.data if (cell := row[at]) and cell.text][:ROWS_SAMPLED]
        if not cells or not filled:
            continue
        bare = [(cell, rows.number(cell)) for cell in filled]
        heading, unit = split_unit(" ".join(cell.text for cell in cells))
        for field in fields:
            factor = factor_between(unit, field)
            if factor is None:
                continue
            own = unit_of(field)
            match = _Match(0, field.name, at, factor, own if own.measure else unit)
            figures = (match.number(rows, cell, number) is not None for cell, number in bare)
            if field.name in calculated and 2 * sum(figures) < len(filled):
                continue
            if score := likeness(heading, names_of(field), closeness):
                yield replace(match, score=score - misfit(unit, field))


def _one_to_one(matches: Iterator[_Match]) -> list[_Match]:
    """A column that is sure to be one thing is not guessed to be another."""
    chosen: dict[str, _Match] = {}
    taken: set[int] = set()
    for match in sorted(matches, key=lambda match: -match.score):
        is_sure = match.score > GUESS
        if match.name not in chosen and (is_sure or match.at not in taken):
            chosen[match.name] = match
        if is_sure or chosen.get(match.name) is match:
            taken.add(match.at)
    return sorted(chosen.values(), key=lambda match: match.at)


def _data_table(
    document: str, reading: Reading, rows: TableRows, matches: list[_Match]
) -> DataTable:
    def cite(cells: Sequence[Cell]) -> Citation:
        words = [word for cell in cells if cell.page == cells[0].page for word in cell.words]
        return cite_reading(document, reading, cells[0].page, words)

    def column(match: _Match) -> Column:
        cells = [row[match.at] for row in rows.data]
        first = next(cell for cell in cells if cell and cell.text)
        totals = [
            (number, cell)
            for row in rows.totals
            if (cell := row[match.at])
            and (number := match.number(rows, cell, rows.number(cell))) is not None
        ]
        # The total is larger than the subtotals, the mean and the count that stand with it.
        total = max(totals, key=lambda each: abs(each[0]), default=None)
        return Column(
            heading=cite(rows.headings[match.at]),
            guessed=match.score <= GUESS,
            texts=[cell.text if cell else "" for cell in cells],
            numbers=[
                match.number(rows, cell, _unrounded(reading, rows, cell)) if cell else None
                for cell in cells
            ],
            words=[cell.words if cell else [] for cell in cells],
            left=first.box.x0,
            right=first.box.x1,
            letter=re.sub(r"\d", "", _cell_name(reading, first)),
            total=total and CitedFigure(value=total[0], citation=cite([total[1]])),
        )

    return DataTable(
        heading=cite(
            [cell for at in sorted({m.at for m in matches}) for cell in rows.headings[at]]
        ),
        columns={match.name: column(match) for match in matches},
        rows=[_place(reading, row, number) for number, row in enumerate(rows.data, 1)],
        rows_left_out=rows.left_out,
    )


def _unrounded(reading: Reading, rows: TableRows, cell: Cell) -> float | None:
    """From the cell's word, which has no footnote mark and may hold more decimals than it shows."""
    if len(cell.words) == 1:
        word = reading.pages[cell.page - 1].words[cell.words[0]]
        if word.stored:
            return number_in(word.stored, decimal_comma=False)
        return number_in(word.text, decimal_comma=rows.decimal_comma)
    return rows.number(cell)


def _cell_name(reading: Reading, cell: Cell) -> str:
    return reading.pages[cell.page - 1].words[cell.words[0]].cell if cell.words else ""


def _place(reading: Reading, row: Row, number: int) -> RowPlace:
    cell = next(cell for cell in row if cell and cell.text)
    on_sheet = re.sub(r"\D", "", _cell_name(reading, cell))
    return RowPlace(cell.page, int(on_sheet or number), cell.box.y0, cell.box.y1)
