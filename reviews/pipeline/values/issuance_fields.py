"""How a field is read in an issuance: by its label, by its name in a sentence, or by the judge."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from checklists.spec.checklist import ChecklistSpec, ReviewKind
from checklists.spec.fields import FieldRole, FieldSpec, FieldType
from checklists.spec.formulas import terms_of
from checklists.spec.kinds import DocumentKind, Kind
from checklists.spec.rules import ColumnRule, FormulaRule
from documents.reading.model import Form, Reading, Role
from reviews.pipeline.calculations.heading_units import split_unit
from reviews.pipeline.calculations.headings import likeness, names_of
from reviews.pipeline.models.spelling import stems
from reviews.pipeline.text.search import Search
from reviews.pipeline.values.entries import labelled_entries, labels_of
from reviews.pipeline.values.mentions import Mention
from reviews.pipeline.values.named_in_prose import named_in_prose
from reviews.pipeline.values.reader import FieldReader, Hook
from reviews.pipeline.values.shortlist import WORDED
from reviews.pipeline.values.statements import Statement

_NAME_BEFORE_BRACKET = re.compile(r"((?:[A-Z][\w&'’.-]* )+)\($")
_ABBREVIATION_AFTER_NAME = re.compile(r"(?<=\w) \([A-Z]{2,}\)$")


class IssuanceReader(FieldReader):
    """Packs build on `generic`, so their fields are read this way too."""

    def __init__(
        self, search: Search, kind: Kind, hooks: Sequence[Hook], checklist: ChecklistSpec
    ) -> None:
        super().__init__(search, kind, hooks, ReviewKind.ISSUANCE)
        asked = (name for requirement in checklist.requirements for name in requirement.fields)
        self._fields = [checklist.field(name) for name in dict.fromkeys(asked)]
        self._looked_back_at = _looked_back_at(checklist)
        self._found: dict[str, list[Statement]] = {}

    @cached_property
    def _labelled(self) -> dict[str, list[Statement]]:
        return labelled_entries(self._fields, self)

    def generic(self, field: FieldSpec, requirement: str = "") -> list[Statement]:
        if self.kind == DocumentKind.PROJECT_PLAN:
            return []  # It is of no period.
        if field.name not in self._found:
            found = self._labelled.get(field.name, [])
            if not found and self._may_tell(field):
                found = named_in_prose(field, self) or self._judged(field)
            self._found[field.name] = found
        return self._found[field.name]

    def _may_tell(self, field: FieldSpec) -> bool:
        """Whether to look further, where no label names it."""
        # A baseline is read in its own period, and a workbook's rows are of samples and fields.
        if field.previous_of or is_workbook(self.reading):
            return False
        if self.kind == DocumentKind.BASELINE_REPORT:
            return field.same_in_every_period or field.name in self._looked_back_at
        return self.kind == DocumentKind.MONITORING_REPORT or not field.same_in_every_period

    def _judged(self, field: FieldSpec) -> list[Statement]:
        found = super().generic(field)
        return [_in_full(each) for each in found] if field.type is FieldType.NAME else found

    def candidates(self, field: FieldSpec, requirement: str = "") -> list[Statement]:
        """Without what a label gives to something else, or a table to one of its many rows."""
        labelled = (each for found in self._labelled.values() for each in found)
        taken = {(each.passage.page, word) for each in labelled for word in each.words}
        return [
            each
            for each in super().candidates(field)  # Sums need one reading, whoever asks.
            if taken.isdisjoint((each.passage.page, word) for word in each.words)
            and each.passage.role is not Role.PICTURE
            and not _is_of_one_item(each)
            and (field.type in WORDED or self._suits_its_label(field, each))
        ]

    def _suits_its_label(self, field: FieldSpec, statement: Statement) -> bool:
        """No sum would show up a wrong date, so a date needs a label that says which it is."""
        labels = [split_unit(label)[0] for label in labels_of(statement)]
        names = names_of(field)
        vague = [label for label in labels if any(set() < stems(label) < stems(n) for n in names)]
        if field.type is FieldType.DATE:
            labels = [label for label in labels if label not in vague]
        elif vague or not labels:
            return True

        def closeness(texts: Sequence[str], queries: Sequence[str]) -> list[float]:
            return self.search.models.closeness(texts, queries).tolist()

        meanings = [*names, *filter(None, [field.description])]
        return any(likeness(label, meanings, closeness) for label in labels)


def is_workbook(reading: Reading) -> bool:
    return all(page.form is Form.SHEET for page in reading.pages)


def _is_of_one_item(statement: Statement) -> bool:
    row = statement.passage
    is_of_a_year = re.match(r"(?:\d+ \| )?(?:19|20)\d\d \|", row.text)
    return row.one_of_many and len(row.columns) > 3 and not is_of_a_year


def _in_full(statement: Statement) -> Statement:
    """An abbreviation in brackets stands for the name before it, and is no part of it."""
    mention, text = statement.mention, statement.passage.text
    if short := _ABBREVIATION_AFTER_NAME.search(str(mention.value)):
        plain = Mention(mention.start, mention.end - len(short[0]), short.string[: short.start()])
        return replace(statement, mention=plain)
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
