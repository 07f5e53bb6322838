"""Ruling lines: pieces joined into whole lines, and lines that meet joined into grids."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from documents.reading.model import Box

SAME_LINE = 2.0  # Points. Both edges of a thick rule, or a double rule, are one line.
MEETING = 3.0  # Points. Drawn corners often stop this short of each other.
FULL_WIDTH = 0.85  # The share of a table's width that a rule right across it covers.
PADDING = (3.0, 8.0)  # Points between a cell's border and its text, at the least and most.
SHORTEST = 5.0  # Points. Anything shorter is a tick or a corner piece.


class Rule(NamedTuple):
    at: float  # Its y if it runs across, its x if it runs down.
    start: float
    end: float

    def covers(self, position: float) -> bool:
        return self.start <= position <= self.end


@dataclass(slots=True)
class Ruling:
    """Rules, each list in order of `at`."""

    across: list[Rule]
    down: list[Rule]

    @classmethod
    def of(cls, boxes: Iterable[Box]) -> "Ruling":
        across, down = [], []
        for x0, y0, x1, y1 in boxes:
            if x1 - x0 >= y1 - y0:
                across.append(Rule((y0 + y1) / 2, x0, x1))
            else:
                down.append(Rule((x0 + x1) / 2, y0, y1))
        return cls(_join(across), _join(down))

    @property
    def box(self) -> Box:
        xs = [x for rule in self.across for x in rule[1:]] + [rule.at for rule in self.down]
        ys = [y for rule in self.down for y in rule[1:]] + [rule.at for rule in self.across]
        return Box(min(xs), min(ys), max(xs), max(ys))

    def across_between(self, top: float, bottom: float) -> list[Rule]:
        return _between(self.across, top, bottom)

    def down_between(self, left: float, right: float, y: float) -> list[Rule]:
        return [rule for rule in _between(self.down, left, right) if rule.covers(y)]

    def grids(self) -> list["Ruling"]:
        """Each set of rules that touch one another, if it has rules both ways."""
        groups = list(range(len(self.across)))

        def root(index: int) -> int:
            while groups[index] != index:
                groups[index] = groups[groups[index]]
                index = groups[index]
            return index

        heights = [rule.at for rule in self.across]
        anchored = []
        for rule in self.down:
            first = bisect_left(heights, rule.start - MEETING)
            met = [
                index
                for index in range(first, bisect_right(heights, rule.end + MEETING))
                if self.across[index].start - MEETING <= rule.at <= self.across[index].end + MEETING
            ]
            for index in met:
                groups[root(index)] = root(met[0])
            if met:
                anchored.append((met[0], rule))
        grids: dict[int, Ruling] = {}
        for index, rule in anchored:
            grids.setdefault(root(index), Ruling([], [])).down.append(rule)
        for index, rule in enumerate(self.across):
            if root(index) in grids:
                grids[root(index)].across.append(rule)
        return [
            Ruling([rule for rule in grid.across if not grid.is_inset(rule)], grid.down)
            for grid in grids.values()
        ]

    def is_inset(self, rule: Rule) -> bool:
        """Whether a rule stops at the padding on both sides of one cell.

        Word shades a cell line by line, and the edges of those strips part nothing.
        """
        near, far = PADDING
        return bool(
            self.down_between(rule.start - far, rule.start - near, rule.at)
            and self.down_between(rule.end + near, rule.end + far, rule.at)
            and not self.down_between(rule.start + far, rule.end - far, rule.at)
        )


def _between(rules: list[Rule], low: float, high: float) -> list[Rule]:
    return rules[bisect_left(rules, (low,)) : bisect_left(rules, (high,))]


def _join(pieces: list[Rule]) -> list[Rule]:
    lines: list[list[Rule]] = []
    for piece in sorted(pieces):
        if lines and piece.at - lines[-1][0].at <= SAME_LINE:
            lines[-1].append(piece)
        else:
            lines.append([piece])
    rules = []
    for line in lines:
        at = line[len(line) // 2].at
        joined: list[Rule] = []
        for _, start, end in sorted(line, key=lambda piece: piece.start):
            if joined and start - joined[-1].end <= MEETING:
                joined[-1] = Rule(at, joined[-1].start, max(end, joined[-1].end))
            else:
                joined.append(Rule(at, start, end))
        rules += [rule for rule in joined if rule.end - rule.start >= SHORTEST]
    return rules
