"""A review's rows as a reviewer works through them: filtered, counted, and which comes next."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from reviews.models import Decision, Review, Row
from reviews.pipeline.findings import Status
from reviews.selectors.clashes import disputed_codes
from reviews.selectors.rows import rows_of


@dataclass(frozen=True)
class Filter:
    name: str
    label: str
    keeps: Callable[[Row], bool]


def _found(status: Status) -> Filter:
    label = status.replace("_", " ").capitalize()
    return Filter(status, label, lambda row: row.finding.status == status)


def _is_refused(row: Row) -> bool:
    return row.decision is not None and row.decision.outcome == Decision.Outcome.NOT_APPROVED


ALL = Filter("all", "All requirements", lambda row: True)
FILTERS = (
    ALL,
    Filter("undecided", "To decide", lambda row: not row.is_decided),
    Filter("flagged", "Flagged", lambda row: row.finding.status != Status.PASS),
    Filter("stale", "Stale decisions", lambda row: row.stale),
    Filter("not_approved", "Not approved", _is_refused),
    Filter("overruled", "Overruled", lambda row: bool(row.decision and row.decision.overrules)),
    *map(_found, Status),
)


@dataclass(frozen=True)
class Worklist:
    rows: list[Row]
    filter: Filter
    disputed: set[str]  # The codes of rows on which another farm's claim casts doubt.

    @property
    def shown(self) -> list[Row]:
        return [row for row in self.rows if self.filter.keeps(row)]

    @property
    def filters(self) -> list[tuple[Filter, int]]:
        """Each filter that would show something, with its count."""
        counts = ((each, sum(map(each.keeps, self.rows))) for each in FILTERS)
        return [(each, count) for each, count in counts if count or each is self.filter]

    @property
    def decided(self) -> int:
        return sum(row.is_decided for row in self.rows)

    @property
    def clean_passes(self) -> list[Row]:
        return [row for row in self.rows if self._passes(row) and not row.decision_id]

    @property
    def statuses(self) -> list[tuple[Status, int]]:
        counts = Counter(row.finding.status for row in self.rows)
        return [(status, counts[status]) for status in Status if counts[status]]

    @property
    def exceptions(self) -> list[Row]:
        """Decisions that a second person should read: all but plain approvals."""
        return [
            row
            for row in self.rows
            if row.decision
            and (
                row.decision.overrules
                or row.decision.outcome != Decision.Outcome.APPROVED
                or row.finding.status == Status.NOT_CHECKED
                or row.code in self.disputed
            )
        ]

    @property
    def is_complete(self) -> bool:
        return all(
            row.is_decided or not (row.stale or row.requirement.mandatory) for row in self.rows
        )

    def row(self, code: str) -> Row | None:
        return next((row for row in self.rows if row.code == code), None)

    def opening_row(self) -> Row | None:
        """What needs thought comes before the passes. A finished list opens at no row."""
        waiting = [row for row in self.shown if not row.is_decided]
        flagged = [row for row in waiting if row.stale or not self._passes(row)]
        return next(iter(flagged or waiting or ([] if self.filter is ALL else self.shown)), None)

    def next_to_decide(self, after: Row) -> Row | None:
        waiting = [row for row in self.shown if not row.is_decided]
        later = [row for row in waiting if row.position > after.position]
        return next(iter(later or waiting), None)

    def _passes(self, row: Row) -> bool:
        return row.finding.status == Status.PASS and row.code not in self.disputed


def worklist_of(review: Review, show: str = "") -> Worklist:
    chosen = next((each for each in FILTERS if each.name == show), ALL)
    return Worklist(list(rows_of(review)), chosen, disputed_codes(review))
