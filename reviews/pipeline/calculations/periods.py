"""Sorts a submission's files into monitoring periods.

Each report says which period it is of. Any other file goes with the period whose figures it
shares, or else whose dates are near its own. Only where neither tells does its folder count.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import combinations
from pathlib import PurePosixPath
from statistics import median_low

from checklists.spec.kinds import DocumentKind
from reviews.pipeline.calculations.records import ApprovedPeriod, Period, PeriodClues
from reviews.pipeline.findings import FileFacts

REPORTS = (DocumentKind.BASELINE_REPORT, DocumentKind.MONITORING_REPORT)
# These speak of the project as a whole, or not of it at all.
OF_NO_PERIOD = (DocumentKind.PROJECT_PLAN, DocumentKind.LAND_TITLE, DocumentKind.FINISHED_REVIEW)

FEWEST_SHARED = 6  # Figures. A long table shares a few with any report by chance.
CLEAR_LEAD = 3  # Times as many as it shares with any other period.
MOST_DAYS_APART = 270  # Laboratories and calculators follow the fieldwork within months.
CLEARLY_NEARER = 0.6
MOSTLY_COPIES = 0.8


@dataclass(eq=False)
class _Round:
    reports: list[FileFacts]
    label: str
    year: int | None
    day: date | None = None  # About when its work was done.
    figures: set[str] = field(default_factory=set)  # Of all of its files so far.


def clues_of(file: FileFacts) -> PeriodClues:
    return file.measurements.clues


def has_periods(file: FileFacts) -> bool:
    return not (file.failure or file.kind in OF_NO_PERIOD or file.survey.is_rulebook)


def with_periods(files: Sequence[FileFacts]) -> list[FileFacts]:
    """The same files, each with its period where that can be told."""
    sortable = [file for file in files if has_periods(file)]
    rounds = _rounds(sortable)
    placed = {
        report.name: (each, "It is the period's report.")
        for each in rounds
        for report in each.reports
    }

    def place(choose: Callable[[FileFacts], _Round | None], reason: str) -> None:
        chosen = [(file, choose(file)) for file in sortable if file.name not in placed]
        for file, each in chosen:
            if each:
                placed[file.name] = each, reason
                each.figures.update(clues_of(file).figures)

    by_figures = "It shares figures with the period's other files."
    place(lambda file: _by_figures(file, rounds), by_figures)
    place(lambda file: _by_dates(file, rounds), "Its dates are near those of the period's report.")
    for _ in range(2):  # A plan shares ids with results, which share figures with a model's.
        place(lambda file: _by_figures(file, rounds), by_figures)
    place(lambda file: _by_folder(file, rounds), "It was sent with the period's report.")

    def period_of(file: FileFacts) -> Period | None:
        if file.name not in placed:
            return None
        each, reason = placed[file.name]
        return Period(label=each.label, year=each.year, back=rounds.index(each), reason=reason)

    return [file.model_copy(update={"period": period_of(file)}) for file in files]


def _rounds(files: Sequence[FileFacts]) -> list[_Round]:
    """The latest first. Without any report, the submission is taken to be of one period."""
    reports = [file for file in files if file.kind in REPORTS]
    dated = [report for report in reports if clues_of(report).stated_end]
    # A report that names no period stands for one only where no other of its kind does.
    reports = dated + [r for r in reports if all(r.kind != other.kind for other in dated)]
    groups: dict[tuple[date, bool], list[FileFacts]] = {}
    for report in reports:
        monitors = report.kind == DocumentKind.MONITORING_REPORT
        end = clues_of(report).stated_end or (date.max if monitors else date.min)
        groups.setdefault((end, monitors), []).append(report)
    rounds: list[_Round] = []
    seen: set[date] = set()
    for (_, monitors), group in sorted(groups.items(), key=lambda item: item[0]):
        clues = clues_of(group[0])
        # Dates that an earlier report gave too are the project's, and not this period's.
        own = {day for report in group for day in clues_of(report).dates} - seen
        seen |= own
        figures = {figure for report in group for figure in clues_of(report).figures}
        label = clues.stated_as or ("this period" if monitors else "the baseline")
        year = clues.stated_end.year if clues.stated_end else None
        rounds.append(_Round(group, label, year, median_low(own) if own else None, figures))
    return rounds[::-1] or [_Round([], "this period", None)]


def _by_figures(file: FileFacts, rounds: Sequence[_Round]) -> _Round | None:
    holders = (
        [each for each in rounds if figure in each.figures] for figure in clues_of(file).figures
    )
    votes = Counter(found[0] for found in holders if len(found) == 1).most_common(2)
    most, second = (*(count for _, count in votes), 0, 0)[:2]
    return votes[0][0] if most >= max(FEWEST_SHARED, CLEAR_LEAD * second) else None


def _days_apart(file: FileFacts, each: _Round) -> int | None:
    dates = clues_of(file).dates
    return abs((median_low(dates) - each.day).days) if dates and each.day else None


def _by_dates(file: FileFacts, rounds: Sequence[_Round]) -> _Round | None:
    distances = [(_days_apart(file, each), each) for each in rounds]
    known = sorted(
        ((days, each) for days, each in distances if days is not None), key=lambda d: d[0]
    )
    if len(known) < len(rounds) or known[0][0] > MOST_DAYS_APART:
        return None
    is_clear = len(known) == 1 or known[0][0] < CLEARLY_NEARER * known[1][0]
    return known[0][1] if is_clear else None


def _by_folder(file: FileFacts, rounds: Sequence[_Round]) -> _Round | None:
    if len(rounds) == 1:
        return rounds[0] if (_days_apart(file, rounds[0]) or 0) <= MOST_DAYS_APART else None
    above = set(PurePosixPath(file.name).parents)
    depths = [
        max(len(above.intersection(PurePosixPath(report.name).parents)) for report in each.reports)
        for each in rounds
    ]
    return rounds[depths.index(max(depths))] if depths.count(max(depths)) == 1 else None


def unreported_periods(
    files: Sequence[FileFacts], approved: ApprovedPeriod | None
) -> Iterator[str]:
    """A sentence for each period whose files are only copies of an earlier one's."""
    reports = [file for file in files if file.kind in REPORTS and file.period]
    latest = [report for report in reports if report.periods_back == 0]
    if approved and latest and all(report.document in approved.reports for report in latest):
        yield (
            f"{latest[0].name} is the report that was approved for {approved.label}, "
            "so this period has not been reported."
        )
    for one, other in combinations(sorted(reports, key=lambda report: report.name), 2):
        if one.document == other.document and (folders := _copied_folders(one, other, files)):
            yield (
                f"The files in “{folders[1]}” are copies of those in “{folders[0]}”, "
                "so no further period has been reported."
            )
        elif one.periods_back != other.periods_back and _same_figures(one, other):
            new, old = sorted((one, other), key=lambda report: report.periods_back or 0)
            yield (
                f"{new.name} repeats the figures of {old.name}, "
                "so the later period has not been reported."
            )


def _copied_folders(
    one: FileFacts, other: FileFacts, files: Sequence[FileFacts]
) -> tuple[PurePosixPath, PurePosixPath] | None:
    """The two folders, side by side, that hold one report and mostly the same other files."""
    paths = zip(
        PurePosixPath(one.name).parents[::-1], PurePosixPath(other.name).parents[::-1], strict=False
    )
    folders = next(((first, second) for first, second in paths if first != second), None)
    if folders is None:
        return None
    first, second = (
        {file.document for file in files if PurePosixPath(file.name).is_relative_to(folder)}
        for folder in folders
    )
    return folders if len(first & second) >= MOSTLY_COPIES * len(second) else None


def _same_figures(one: FileFacts, other: FileFacts) -> bool:
    first, second = ({f for f in clues_of(file).figures if "." in f} for file in (one, other))
    return len(first) >= FEWEST_SHARED and first == second
