"""A checklist as one sheet: a row for each requirement, under a header."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from checklists.errors import ChecklistError
from checklists.files.checking import checked
from checklists.files.grids import Grid
from checklists.files.notation import as_key, read_lines, typed_settings, write_line
from checklists.spec.base import Spec
from checklists.spec.checklist import ChecklistSpec, RequirementSpec
from checklists.spec.criteria import Criteria
from checklists.spec.fields import FieldSpec
from checklists.spec.kinds import KindSpec
from checklists.spec.parts import RULE_KINDS, holds_list
from checklists.spec.problems import Problem
from checklists.spec.rules import BaseRule
from checklists.spec.wording import as_text, label_of

REQUIREMENT_COLUMNS = [key for key in RequirementSpec.model_fields if key != "criteria"]
CRITERIA_COLUMNS = list(Criteria.model_fields)
CHECKLIST_COLUMNS = [key for key in ChecklistSpec.model_fields if key != "requirements"]
DEFINITIONS: dict[str, type[Spec]] = {"field_definitions": FieldSpec, "document_kinds": KindSpec}
NO_PACKS = "none"  # An empty cell leaves the packs as they are by default.
COLUMNS = [*REQUIREMENT_COLUMNS, *CRITERIA_COLUMNS, *CHECKLIST_COLUMNS]
NEEDED = ["requirement_id", "requirement_text", "validation_type"]
OTHER_HEADINGS = {
    "requirement_id": ["id", "req_id", "code", "ref", "reference"],
    "requirement_text": ["requirement", "text"],
    "accepted_evidence": ["evidence"],
    "mandatory": ["required"],
    "validation_type": ["type", "validation"],
    "fields": ["field"],
    "rules": ["rule"],
    "methodology_id": ["checklist_id"],
    "methodology_name": ["checklist_name"],
}
HEADINGS = {
    as_key(heading).replace("_", ""): key
    for key in COLUMNS
    for heading in (key, label_of(key), *OTHER_HEADINGS.get(key, []))
}
# Columns for people's own remarks. Any other unknown column may be a misspelt one of ours.
REMARKS = {"note", "notes", "comment", "comments", "remark", "remarks"}
HEADER_COLUMNS = 2  # A row with this many known headings is no title.


def sheet_rows(checklist: ChecklistSpec) -> list[list[str]]:
    """Any requirement's row can be deleted: the checklist's own keys have the last to themselves.

    Its id stands in every row, so that what is left of the sheet still says whose it is.
    """
    named = {"methodology_id": checklist.methodology_id}
    rows = [dict(each) | dict(each.criteria) | named for each in checklist.requirements]
    rows.append(dict(checklist) | {"packs": checklist.packs or NO_PACKS})
    return [
        [key.replace("_", " ").capitalize() for key in COLUMNS],
        *([_cell(row.get(key)) for key in COLUMNS] for row in rows),
    ]


def _cell(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(_cell, value))
    if isinstance(value, FieldSpec | KindSpec):
        return write_line(value, head="name")
    if isinstance(value, BaseRule):
        return write_line(value, head="kind")
    return as_text(value)


def read_sheet(grids: Iterable[Grid], stem: str) -> ChecklistSpec:
    sheets = [sheet for grid in grids if (sheet := _find_header(grid))]
    if not sheets:
        raise ChecklistError(
            "No header row was found. It names at least the columns "
            "Requirement id, Requirement text and Validation type."
        )
    whole = [sheet for sheet in sheets if set(NEEDED) <= set(sheet.keys)]
    if len(whole) > 1:
        names = " and ".join(f"“{sheet.grid.sheet}”" for sheet in whole)
        raise ChecklistError(f"Sheets {names} each hold requirements. Keep them on one sheet.")
    return (whole or sheets)[0].read(stem)


def key_of(heading: str) -> str | None:
    return HEADINGS.get(as_key(heading).replace("_", ""))


def _find_header(grid: Grid) -> "_Sheet | None":
    counts = [len({key_of(cell) for cell in row} - {None}) for row in grid.rows]
    if max(counts, default=0) < HEADER_COLUMNS:
        return None
    index = counts.index(max(counts))
    return _Sheet(grid, index + 1, [key_of(cell) for cell in grid.rows[index]])


@dataclass
class _Sheet:
    """Reads the rows under a header, and remembers where each part came from."""

    grid: Grid
    header_row: int
    keys: list[str | None]
    content: dict[str, Any] = field(default_factory=lambda: {"requirements": []})
    row_of: dict[tuple[str | int, ...], int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def read(self, stem: str) -> ChecklistSpec:
        if self.grid.fault:
            raise ChecklistError(self.grid.fault)
        body = [
            (number, row)
            for number, row in enumerate(self.grid.rows, 1)
            if number > self.header_row and list(map(key_of, row)) != self.keys
        ]
        if problems := self._column_problems(body):
            raise ChecklistError(*problems)
        for number, row in body:
            cells = {key: text for key, text in zip(self.keys, row, strict=False) if key and text}
            self._read_row(number, cells)
        return checked(self.content, stem=stem, locate=self._locate, found=self.problems)

    def _column_problems(self, body: list[tuple[int, list[str]]]) -> list[str]:
        header = self.grid.rows[self.header_row - 1]
        problems = [
            f"{self._place(self.header_row)}: The column “{key.replace('_', ' ')}” is missing."
            for key in NEEDED
            if key not in self.keys
        ]
        problems += [
            f"{self._place(self.header_row, column)}: An earlier column holds the same thing."
            for column, key in enumerate(self.keys)
            if key and self.keys.index(key) != column
        ]
        unread: dict[int, int] = {}
        for number, row in body:
            for column, text in enumerate(row):
                heading = header[column] if column < len(header) else ""
                if text and not key_of(heading) and as_key(heading) not in REMARKS:
                    unread.setdefault(column, number)
        return problems + [
            f"{self._place(number, column)}: This is under no known heading, so it would be lost. "
            "Mend the heading, or name it Notes to leave the column out."
            for column, number in unread.items()
        ]

    def _read_row(self, number: int, cells: dict[str, str]) -> None:
        for key in CHECKLIST_COLUMNS:
            if key in cells:
                self._read_shared(number, key, cells.pop(key))
        if not cells:
            return
        path = ("requirements", len(self.content["requirements"]))
        self.row_of[path] = number
        requirement: dict[str, Any] = {"criteria": {}}
        self.content["requirements"].append(requirement)
        for key, text in cells.items():
            try:
                if key in CRITERIA_COLUMNS:
                    requirement["criteria"] |= _settings(Criteria, key, text)
                elif key == "rules":
                    requirement[key] = _rules(text)
                elif key == "fields":
                    requirement[key] = _names(text)
                else:
                    requirement |= _settings(RequirementSpec, key, text)
            except ValueError as error:
                self.problems.append(Problem((*path, key), str(error)))

    def _read_shared(self, number: int, key: str, text: str) -> None:
        value = [name for name in _names(text) if name != NO_PACKS] if key == "packs" else text
        if key in DEFINITIONS:
            self._read_definitions(number, key, text)
        elif self.content.setdefault(key, value) == value:
            self.row_of.setdefault((key,), number)
        else:
            raise ChecklistError(
                f"{self._place(number, self.keys.index(key))}: A checklist has one of these, "
                f"and row {self.row_of[key,]} gives “{_cell(self.content[key]) or NO_PACKS}”."
            )

    def _read_definitions(self, number: int, key: str, text: str) -> None:
        definitions = self.content.setdefault(key, [])
        try:
            for name, settings in read_lines(text):
                definition = {"name": name} | typed_settings(DEFINITIONS[key], settings)
                if definition not in definitions:  # The cell may have been filled down.
                    self.row_of[key, len(definitions)] = number
                    definitions.append(definition)
        except ValueError as error:
            raise ChecklistError(f"{self._place(number, self.keys.index(key))}: {error}") from error

    def _locate(self, path: tuple[str | int, ...]) -> str:
        number = self.row_of.get(path[:2]) or self.row_of.get(path[:1], self.header_row)
        names = [step for step in path if isinstance(step, str)]
        key = next((name for name in names if name in COLUMNS), None)
        if key not in self.keys or key is None:
            return self._place(number) + (f", {key}" if key else "")
        setting = f", {names[-1]}" if names[-1] != key else ""
        return self._place(number, self.keys.index(key)) + setting

    def _place(self, number: int, column: int | None = None) -> str:
        place = f"Sheet “{self.grid.sheet}”, row {number}" if self.grid.sheet else f"Row {number}"
        if column is None:
            return place
        heading = "".join(self.grid.rows[self.header_row - 1][column : column + 1])
        return f"{place}, column {_letters(column)}" + (heading and f" ({heading})")


def _letters(column: int) -> str:
    """A for column 0 and AA for column 26, as a spreadsheet shows them."""
    before, letter = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + letter)


def _names(text: str) -> list[str]:
    return list(filter(None, map(as_key, re.split(r"[,;|\n]", text))))


def _settings(part: type[Spec], key: str, text: str) -> dict[str, Any]:
    return typed_settings(part, {key: text.split("\n") if holds_list(part, key) else [text]})


def _rules(text: str) -> list[dict[str, Any]]:
    return [
        {"kind": kind} | typed_settings(RULE_KINDS.get(kind, Spec), settings)
        for kind, settings in read_lines(text)
    ]
