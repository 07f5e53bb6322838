"""Which of a submission's tables a rule is about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from reviews.pipeline.calculations.periods import REPORTS, has_periods
from reviews.pipeline.calculations.records import CitedFigure, DataTable
from reviews.pipeline.evidence import Citation
from reviews.pipeline.findings import FileFacts, Status
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.outcome import IN_DOUBT, Outcome
from reviews.pipeline.validation.wording import listed

MOST_FAULTS_KEPT = 50  # In the working. The finding counts them all.
MOST_FAULTS_SAID = 4
# Beyond these, rows are of something finer than the key, such as each core of a sample.
MOST_ROWS_A_KEY = 2.5
MOST_KEYS_WITH_DIFFERENT_ROWS = 0.25
DECIMALS_OF_A_COPY = 4


def key_of(text: str) -> str:
    """Case and spacing tell no two ids apart, nor do the decimals that a sheet gives a number."""
    return re.sub(r"\.0+$", "", "".join(text.casefold().split()))


@dataclass(frozen=True)
class Rows:
    """One table, perhaps sent in several parts, as a laboratory's batches are."""

    parts: tuple[tuple[FileFacts, DataTable], ...]

    @property
    def file(self) -> FileFacts:
        return self.parts[0][0]

    @property
    def headings(self) -> list[Citation]:
        return [table.heading for _, table in self.parts]

    @cached_property
    def place(self) -> str:
        return listed(_place(file, table) for file, table in self.parts)

    @property
    def left_out(self) -> int:
        return sum(table.rows_left_out for _, table in self.parts)

    def __len__(self) -> int:
        return sum(len(table.rows) for _, table in self.parts)

    def has(self, names: Iterable[str]) -> bool:
        return all(name in self.parts[0][1].columns for name in names)

    def guessed(self, names: Iterable[str]) -> list[str]:
        """The headings that were only guessed to be these columns."""
        columns = self.parts[0][1].columns
        return [columns[name].heading.quote for name in names if columns[name].guessed]

    def heading_of(self, name: str) -> str:
        return self.parts[0][1].columns[name].heading.quote

    def texts(self, name: str) -> list[str]:
        return [text for _, table in self.parts for text in table.columns[name].texts]

    def numbers(self, name: str) -> list[float | None]:
        return [number for _, table in self.parts for number in table.columns[name].numbers]

    def totals(self, name: str) -> list[CitedFigure | None]:
        return [table.columns[name].total for _, table in self.parts]

    def cite_column(self, name: str) -> list[Citation]:
        return [table.cite_column(name) for _, table in self.parts]

    def cite_row(self, row: int, names: Iterable[str]) -> Citation:
        table, at = self._locate(row)
        return table.cite_row(at, [name for name in names if name in table.columns])

    def row_name(self, row: int, key: str) -> str:
        table, at = self._locate(row)
        named = table.columns[key].texts[at] if key in table.columns else ""
        return named or f"row {table.rows[at].number}"

    def _locate(self, row: int) -> tuple[DataTable, int]:
        for _, table in self.parts:
            if row < len(table.rows):
                return table, row
            row -= len(table.rows)
        raise IndexError(row)


def tables_with(names: Sequence[str], case: Case, back: int | None, *, key: str = "") -> list[Rows]:
    """The tables of a period that have these columns, those of its report first."""
    files = [file for file in reversed(case.files.values()) if _is_of(file, back, case)]
    found: list[Rows] = []
    for file in sorted(files, key=lambda file: file.kind not in REPORTS):
        tables = [Rows(((file, table),)) for table in file.measurements.tables]
        found += _without_repeats([rows for rows in tables if rows.has(names)])
    return _parts_together(found, key) if key else found


def is_keyed_by(rows: Rows, key: str, names: Sequence[str]) -> bool:
    """Whether it has one row for each key. A few doubled rows are faults, and not its design."""
    seen: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    columns = [rows.texts(name) for name in (key, *names) if rows.has([name])]
    for cells in zip(*columns, strict=True):
        seen[key_of(cells[0])].add(cells)
    varying = sum(len(different) > 1 for different in seen.values())
    is_finer = varying > max(1, MOST_KEYS_WITH_DIFFERENT_ROWS * len(seen))
    return not is_finer and len(rows) <= MOST_ROWS_A_KEY * len(seen)


def of_unknown_period(names: Sequence[str], case: Case) -> Iterator[Outcome]:
    if case.has_periods and (untold := tables_with(names, case, None)):
        message = (
            f"The period of {listed(rows.file.name for rows in untold)} could not be told, "
            "so a person must check it."
        )
        cited = [heading for rows in untold for heading in rows.headings]
        yield Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, cited)


def periods_checked(periods: str, case: Case) -> list[int]:
    return [0, 1] if periods == "both_periods" and case.has_periods else [0]


def subject_of(rows: Rows, case: Case) -> str:
    period = rows.file.period
    return f"{period.label}: {rows.place}" if period and period.back else rows.place


def _is_of(file: FileFacts, back: int | None, case: Case) -> bool:
    if not case.has_periods:
        return back == 0
    return has_periods(file) and file.periods_back == back


def _place(file: FileFacts, table: DataTable) -> str:
    name = file.name.rpartition("/")[2]
    if table.heading.sheet:
        return f"{name}, sheet {table.heading.sheet}"
    return name if table.heading.cells else f"{name}, page {table.heading.page}"


def _without_repeats(tables: list[Rows]) -> list[Rows]:
    """A workbook often holds one table twice, sorted another way."""
    if len(tables) < 2:
        return tables

    def content(rows: Rows) -> tuple[tuple[str, ...], ...]:
        columns = (
            [
                text if number is None else f"{number:.{DECIMALS_OF_A_COPY}f}"
                for text, number in zip(rows.texts(name), rows.numbers(name), strict=True)
            ]
            for name in sorted(rows.parts[0][1].columns)
        )
        return tuple(sorted(zip(*columns, strict=True)))

    return list({content(rows): rows for rows in reversed(tables)}.values())[::-1]


def _parts_together(tables: list[Rows], key: str) -> list[Rows]:
    """Tables under the same headings that have no key in common are parts of one."""
    wholes: list[tuple[Rows, set[str]]] = []
    for rows in tables:
        keys = {key_of(text) for text in rows.texts(key) if text}
        for at, (whole, held) in enumerate(wholes):
            if whole.headings[0].quote == rows.headings[0].quote and held.isdisjoint(keys):
                wholes[at] = Rows(whole.parts + rows.parts), held | keys
                break
        else:
            wholes.append((rows, keys))
    return [whole for whole, _ in wholes]
