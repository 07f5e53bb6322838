"""The candidates for a field in a passage, with the units that its labels give."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from checklists.spec.fields import FieldSpec, FieldType
from reviews.pipeline.text.passages import CELL_BREAK, Passage
from reviews.pipeline.values.dates import find_dates
from reviews.pipeline.values.mentions import Conventions, Mention
from reviews.pipeline.values.quantities import find_mentions
from reviews.pipeline.values.units import unit_at

FORM_ROWS = 5  # How far apart a form's rows can be that tell of one thing, such as its unit.
SHORT_ENTRY = 14  # Words. A line this short may be one end of a period, or a label.
_LONE_NUMBER = re.compile(r"(?<!\w)\d")


def candidates_in(
    field: FieldSpec, passage: Passage, conventions: Conventions, above: Sequence[Passage] = ()
) -> list[Mention]:
    """`above` are the passages before it, of which a form's rows can give its unit."""

    def labels(at: int) -> list[str]:
        own = passage.text[:at].partition(CELL_BREAK)[0]
        found = [passage.column_heading(at), "" if _LONE_NUMBER.search(own) else own]
        if len(passage.lead.split()) <= SHORT_ENTRY and not _LONE_NUMBER.search(passage.lead):
            found.append("" if passage.lead.endswith(".") else passage.lead)
        return [*found, *_units_above(passage, above, conventions.language)]

    return find_mentions(field, passage.text, conventions, labels)


def period_over_two_lines(
    field: FieldSpec, pair: Sequence[Passage], conventions: Conventions
) -> tuple[Passage, list[Mention]] | None:
    """A first day and a last day that a form gives apart, with their passages joined."""
    if field.type is not FieldType.YEARS or len({(each.page, each.section) for each in pair}) > 1:
        return None
    if [len(find_dates(each.text, conventions)) for each in pair] != [1, 1]:
        return None
    joined = replace(Passage.joining(pair), columns=[])
    periods = [
        mention
        for mention in find_mentions(field, joined.text, conventions)
        if mention.first_day and mention.start < len(pair[0].text) < mention.end
    ]
    return (joined, periods) if periods else None


def _units_above(passage: Passage, above: Sequence[Passage], language: str) -> Iterator[str]:
    if passage.table is None or not passage.is_form_row:
        return
    for row in reversed(above[-FORM_ROWS:]):
        entry = row.text.rpartition(CELL_BREAK)[2]
        if row.table == passage.table and unit_at(entry, 0, language).is_known:
            yield entry
