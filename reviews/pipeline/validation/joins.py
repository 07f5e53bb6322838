"""Whether tables list the same rows, each once and with the same values."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import DamerauLevenshtein

from checklists.spec import parts
from checklists.spec.rules import JoinRule
from reviews.pipeline.calculations.arithmetic import holds
from reviews.pipeline.calculations.columns import column_field
from reviews.pipeline.calculations.records import Calculation, Input, RowFault
from reviews.pipeline.findings import Status
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.columns import together, with_guesses
from reviews.pipeline.validation.outcome import COUNTED, IN_DOUBT, Lack, Outcome, broken
from reviews.pipeline.validation.tables import (
    MOST_FAULTS_KEPT,
    MOST_FAULTS_SAID,
    Rows,
    is_keyed_by,
    key_of,
    of_unknown_period,
    periods_checked,
    subject_of,
    tables_with,
)
from reviews.pipeline.validation.wording import listed

MOST_SLIPS = 2  # Characters by which a mistyped key differs.
MOST_UNMATCHED = 200  # Beyond this the tables differ, and pairing each with each is slow.


class _Fault(NamedTuple):
    key: str
    problem: str
    rows: tuple[tuple[Rows, int], ...]


def check_join(rule: JoinRule, case: Case) -> Iterator[Outcome]:
    key, *compared = parts.columns_of(rule)
    for back in periods_checked(rule.periods, case):
        found = tables_with([key], case, back, key=key)
        tables = [rows for rows in found if is_keyed_by(rows, key, compared)]
        if len(tables) > 1:
            reference = _most_usual(tables, key, compared)
            joins = (_Join(reference, rows, rule, case) for rows in tables if rows is not reference)
            yield together([join.outcome() for join in joins])
        elif rule.required and not back:
            title = column_field(case.checklist, key).title
            held = f"only {tables[0].place} has one" if tables else "none was found"
            message = f"Two tables with a column for the {title} are needed, and {held}."
            cited = tables[0].headings if tables else []
            yield Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, cited, Lack.FILE)
    yield from of_unknown_period([key], case)


def _most_usual(tables: Sequence[Rows], key: str, compared: Sequence[str]) -> Rows:
    """Each table is joined to the fullest. Of those, the one most like the rest is taken."""
    keys = [set(map(key_of, rows.texts(key))) for rows in tables]
    holders = Counter(each for held in keys for each in held)

    def rank(at: int) -> tuple[int, int]:
        agreement = sum(2 * holders[each] - len(tables) for each in keys[at])
        return sum(tables[at].has([name]) for name in compared), agreement

    return tables[max(range(len(tables)), key=rank)]


class _Join:
    def __init__(self, left: Rows, right: Rows, rule: JoinRule, case: Case) -> None:
        self._left, self._right, self._rule, self._case = left, right, rule, case
        self._key, *compared = parts.columns_of(rule)
        self._shared = [name for name in compared if left.has([name]) and right.has([name])]
        self._keys = left.texts(self._key), right.texts(self._key)
        self._cells = {
            name: (left.texts(name), left.numbers(name), right.texts(name), right.numbers(name))
            for name in self._shared
        }

    def outcome(self) -> Outcome:
        left, right, names = self._left, self._right, [self._key, *self._shared]
        found = self._faults()
        kept = list(islice(found, MOST_FAULTS_KEPT))
        count = len(kept) + sum(1 for _ in found)
        faults = [
            RowFault(
                row=key,
                problem=problem,
                citations=[rows.cite_row(at, names) for rows, at in places],
            )
            for key, problem, places in kept
        ]
        titles = [self._title(name) for name in names]
        agreeing = f", with the same {listed(titles[1:])}" if self._shared else ""
        working = Calculation(
            formula=f"the same rows by {titles[0]}{agreeing}",
            holds=not count,
            subject=f"{subject_of(left, self._case)} against {right.place}",
            inputs=[
                Input(
                    name=f"{order} table",
                    shown=f"{len(rows):,} rows",
                    place=rows.place,
                    citations=rows.cite_column(self._key),
                    of_table=True,
                )
                for order, rows in (("first", left), ("second", right))
            ],
            rows_checked=max(len(left), len(right)),
            rows_left_out=left.left_out + right.left_out,
            fault_count=count,
            faults=faults,
        )
        message = f"{left.place} and {right.place} list the same {len(left):,} rows{agreeing}."
        outcome = Outcome(Status.PASS, message, COUNTED, [*left.headings, *right.headings])
        if count:
            said = faults[:MOST_FAULTS_SAID]
            examples = "; ".join(f"{fault.row} {fault.problem}" for fault in said)
            more = f"; and {count - len(said):,} more" if count > len(said) else ""
            message = f"Two tables differ ({working.subject}): {examples}{more}."
            cited = [citation for fault in said for citation in fault.citations]
            outcome = Outcome(broken(self._rule), message, COUNTED, cited + outcome.citations)
        guessed = left.guessed(names) + right.guessed(names)
        return with_guesses(replace(outcome, calculations=(working,)), guessed)

    def _title(self, name: str) -> str:
        return column_field(self._case.checklist, name).title

    def _faults(self) -> Iterator[_Fault]:
        left, right = self._left, self._right
        ours, theirs = map(_index, self._keys)
        for order, rows, index in (("first", left, ours), ("second", right, theirs)):
            for at in index.pop("", []):
                problem = f"of the {order} has no {self._title(self._key)}"
                yield _Fault(rows.row_name(at, self._key), problem, ((rows, at),))
            for places in index.values():
                if len(places) > 1:
                    problem = f"stands {len(places)} times in the {order}"
                    cited = tuple((rows, at) for at in places[:MOST_FAULTS_SAID])
                    yield _Fault(rows.row_name(places[0], self._key), problem, cited)
        only_ours = [places[0] for key, places in ours.items() if key not in theirs]
        only_theirs = [places[0] for key, places in theirs.items() if key not in ours]
        pairs = self._mistyped(only_ours, only_theirs)
        for at, other in pairs.items():
            problem = f"seems to be {self._keys[1][other]} in the second"
            yield _Fault(self._keys[0][at], problem, ((left, at), (right, other)))
        paired = set(pairs.values())
        for at in only_ours:
            if at not in pairs:
                yield _Fault(self._keys[0][at], "is missing from the second", ((left, at),))
        for at in only_theirs:
            if at not in paired:
                yield _Fault(self._keys[1][at], "is missing from the first", ((right, at),))
        for key, (at, *_) in ours.items():
            if key in theirs and (differences := self._differences(at, theirs[key][0])):
                problem = f"differs in {listed(differences)}"
                yield _Fault(self._keys[0][at], problem, ((left, at), (right, theirs[key][0])))

    def _differences(self, at: int, other: int) -> list[str]:
        found = []
        for name, (texts, numbers, other_texts, other_numbers) in self._cells.items():
            one, another = numbers[at], other_numbers[other]
            if one is not None and another is not None:
                same = holds(one, "=", another, self._rule)
            else:
                same = key_of(texts[at]) == key_of(other_texts[other])
            if not same:
                shown = (text or "nothing" for text in (texts[at], other_texts[other]))
                found.append(f"{self._title(name)} ({' against '.join(shown)})")
        return found

    def _mistyped(self, ours: Sequence[int], theirs: Sequence[int]) -> dict[int, int]:
        """Rows with nearly the same key, and the same values."""
        if max(len(ours), len(theirs)) > MOST_UNMATCHED:
            return {}
        near = sorted(
            (slips, at, other)
            for at in ours
            for other in theirs
            if (slips := DamerauLevenshtein.distance(self._keys[0][at], self._keys[1][other]))
            <= min(MOST_SLIPS, len(self._keys[0][at]) // 3)
            and not self._differences(at, other)
        )
        pairs: dict[int, int] = {}
        for _, at, other in near:
            if at not in pairs and other not in pairs.values():
                pairs[at] = other
        return dict(sorted(pairs.items()))


def _index(keys: Sequence[str]) -> dict[str, list[int]]:
    index = defaultdict(list)
    for at, text in enumerate(keys):
        index[key_of(text)].append(at)
    return dict(index)
