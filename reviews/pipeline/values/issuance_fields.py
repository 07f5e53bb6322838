"""How a field is read in an issuance: by its label, by its name in a sentence, or by the judge."""

import re
from dataclasses import replace

from checklists.spec.checklist import ChecklistSpec
from checklists.spec.fields import FieldRole, FieldSpec, FieldType
from checklists.spec.formulas import terms_of
from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import ColumnRule, FormulaRule
from documents.reading.model import Form, Reading
from reviews.pipeline.calculations.headings import CLOSE_ENOUGH, names_of
from reviews.pipeline.values.entries import labelled_entries
from reviews.pipeline.values.mentions import Mention
from reviews.pipeline.values.named_in_prose import named_in_prose
from reviews.pipeline.values.reader import FieldReader
from reviews.pipeline.values.statements import Statement

_NAME_BEFORE_BRACKET = re.compile(r"((?:[A-Z][\w&'’.-]* )+)\($")


class IssuanceFields:
    """A way of reading fields: see `Hook`. Make one for each document."""

    def __init__(self, checklist: ChecklistSpec) -> None:
        asked = (name for requirement in checklist.requirements for name in requirement.fields)
        self._fields = [checklist.field(name) for name in dict.fromkeys(asked)]
        self._looked_back_at = _looked_back_at(checklist)
        self._labelled: dict[str, list[Statement]] | None = None
        self._found: dict[str, list[Statement]] = {}

    def __call__(self, field: FieldSpec, reader: FieldReader) -> list[Statement]:
        if reader.kind == DocumentKind.PROJECT_PLAN:
            return []  # It is of no period.
        if self._labelled is None:
            self._labelled = labelled_entries(self._fields, reader)
        if field.name not in self._found:
            found = self._labelled.get(field.name, [])
            if not found and self._may_tell(field, reader):
                found = named_in_prose(field, reader) or self._judged(field, reader)
            self._found[field.name] = found
        return self._found[field.name]

    def _may_tell(self, field: FieldSpec, reader: FieldReader) -> bool:
        """Whether to look further, where no label names it."""
        # A baseline is read in its own period, and a workbook's rows are of samples and fields.
        if field.previous_of or is_workbook(reader.reading):
            return False
        if reader.kind == DocumentKind.BASELINE_REPORT:
            return field.same_in_every_period or field.name in self._looked_back_at
        return reader.kind == DocumentKind.MONITORING_REPORT or not field.same_in_every_period

    def _judged(self, field: FieldSpec, reader: FieldReader) -> list[Statement]:
        """Without what a label gives to another field, or a table to one of its many rows."""
        labelled = (each for found in (self._labelled or {}).values() for each in found)
        taken = {(each.passage.page, word) for each in labelled for word in each.words}
        found = [
            each
            for each in reader.generic(field)
            if taken.isdisjoint((each.passage.page, word) for word in each.words)
            and not _is_of_one_item(each)
        ]
        if field.type is FieldType.DATE:
            # No sum would show up a wrong date, so its label must mean the field.
            labels = [each.passage.labelled_text.partition(":")[0] for each in found]
            closeness = reader.search.models.closeness(labels, names_of(field))
            return [
                each for each, near in zip(found, closeness, strict=True) if near >= CLOSE_ENOUGH
            ]
        return [_in_full(each) for each in found] if field.type is FieldType.NAME else found


def is_workbook(reading: Reading) -> bool:
    return all(page.form is Form.SHEET for page in reading.pages)


def _is_of_one_item(statement: Statement) -> bool:
    row = statement.passage
    is_of_a_year = re.match(r"(?:\d+ \| )?(?:19|20)\d\d \|", row.text)
    return row.one_of_many and len(row.columns) > 3 and not is_of_a_year


def _in_full(statement: Statement) -> Statement:
    """An abbreviation in brackets stands for the name before it."""
    mention, text = statement.mention, statement.passage.text
    name = _NAME_BEFORE_BRACKET.search(text[: mention.start])
    if not name or not str(mention.value).isupper():
        return statement
    return replace(statement, mention=Mention(name.start(), name.end(1) - 1, name[1].strip()))


def _looked_back_at(checklist: ChecklistSpec) -> set[str]:
    """The fields whose values in the period before are needed."""
    fields = checklist.field_definitions
    names = {field.previous_of for field in fields}
    names |= {field.name for field in fields if field.role is FieldRole.PERIOD_END}
    for rule in (rule for each in checklist.requirements for rule in each.rules):
        if isinstance(rule, FormulaRule | ColumnRule):
            in_both = isinstance(rule, ColumnRule) and rule.periods == "both_periods"
            names |= {term.field for term in terms_of(rule.formula) if term.previous or in_both}
    return names
