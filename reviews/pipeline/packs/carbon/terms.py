"""When a project starts, when its crediting ends, and when a lease of its land does."""

from datetime import date

from checklists.spec.fields import FieldRole, FieldSpec, FieldType
from reviews.pipeline.packs.carbon.holders import is_leased
from reviews.pipeline.packs.carbon.presets import preset
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.values.choosing import choose
from reviews.pipeline.values.dates import last_day
from reviews.pipeline.values.options import options_of
from reviews.pipeline.values.reader import FieldReader
from reviews.pipeline.values.shortlist import Effort
from reviews.pipeline.values.statements import Statement

IN_A_LEASE = Effort(4, 0)  # Its own term need not say that it is a lease's.
_LEASE_END = FieldSpec(
    name="lease_end_date", type=FieldType.DATE, description="The day on which the lease expires"
)
_LEASE_START = FieldSpec(
    name="lease_start_date", type=FieldType.DATE, description="The day on which the term begins"
)
_LEASE_TERM = FieldSpec(
    name="lease_term", type=FieldType.YEARS, description="How long the lease or tenancy runs"
)


def start_year(reader: FieldReader) -> int | None:
    start = _first(reader, preset(FieldRole.PROJECT_START))
    return date.fromisoformat(str(start.mention.value)).year if start else None


def crediting_end(reader: FieldReader) -> date | None:
    years = _first(reader, preset(FieldRole.CREDITING_LENGTH))
    start = years and (
        _first(reader, preset(FieldRole.CREDITING_START))
        or _first(reader, preset(FieldRole.PROJECT_START))
    )
    return (
        last_day(str(start.mention.value), float(years.mention.value)) if years and start else None
    )


def lease_end(reader: FieldReader) -> tuple[date, Passage] | None:
    """The latest end that the paper gives, since a term can be extended, and the words for it."""
    tenure = preset(FieldRole.TENURE)
    held = _first(reader, tenure)
    if held and held.mention.value == next(iter(options_of(tenure))):
        return None  # The leases in a freehold title are other people's.
    starts = [str(s.mention.value) for s in _of_the_lease(reader, _LEASE_START)[:1]]
    ends = [
        (date.fromisoformat(str(s.mention.value)), s.passage)
        for s in _of_the_lease(reader, _LEASE_END)
        if s.mention.value not in starts
    ]
    for term in () if ends else _of_the_lease(reader, _LEASE_TERM)[:1]:
        first_day = term.mention.first_day or next(iter(starts), "")
        if first_day and (end := last_day(first_day, float(term.mention.value))):
            ends.append((end, term.passage))
    return max(ends, key=lambda end: end[0], default=None)


def _of_the_lease(reader: FieldReader, field: FieldSpec) -> list[Statement]:
    if is_leased(reader):
        found = choose(field, "", reader.search, reader.conventions, IN_A_LEASE)
    else:
        found = reader.generic(field)
    return [s for s in found if s.is_accepted and not (s.mention.refusal or s.mention.bare)]


def _first(reader: FieldReader, field: FieldSpec) -> Statement | None:
    return next((s for s in reader.statements(field) if not s.mention.refusal), None)
