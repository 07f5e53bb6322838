"""Things that line up in columns and are not tables: prose, lists, contents pages, charts."""

from itertools import pairwise
from statistics import median

from documents.reading.tables.shapes import DATA_KINDS, Grid, Phrase, Row
from documents.reading.tables.wording import BULLET, LIST_MARK, TRAILING_LEADER

MOST = 0.7
PROSE_WORDS = 4  # The median words a line, from which a column may be running text.
SPARSEST_GRID = 0.25  # The share of a grid's bands that hold text; a chart's hold less.
CUT_WORDS = 0.1  # The share of words that rules may run through.


def why_not_a_table(grid: Grid) -> str | None:
    if len(grid.columns) < 2:
        return "one column"
    if grid.region.framed:
        return "a chart or drawing" if _is_drawing(grid) else None
    rows = grid.region.rows
    divided = [row for row in rows if len(row.phrases) > 1]
    stacks = [
        [
            phrase
            for row in rows
            for phrase in row.phrases
            if column.x0 <= phrase.middle <= column.x1
        ]
        for column in grid.columns
    ]
    if _is_contents(divided):
        return "a list of contents"
    if _is_prose(stacks):
        return "columns of prose"
    if len(stacks) == 2 and _share([_is_mark(phrase) for phrase in stacks[0]]) > MOST:
        if _share([phrase.is_figure for phrase in stacks[1]]) < MOST:
            return "a list"
    if _is_scattered(grid, divided) or _has_axis(stacks):
        return "scattered labels"
    return None


def _share(flags: list[bool]) -> float:
    return sum(flags) / len(flags) if flags else 0.0


def _is_mark(phrase: Phrase) -> bool:
    return bool(LIST_MARK.fullmatch(phrase.text) or BULLET.match(phrase.text))


def _is_contents(rows: list[Row]) -> bool:
    """Titles, each followed only by a page number that does not fall."""
    entries = [
        row
        for row in rows
        if row.phrases[-1].text.isdecimal()
        and len(row.phrases[-1].text) < 4
        and len(row.phrases) <= 3
        and not row.phrases[-2].is_figure
    ]
    if len(entries) < MOST * len(rows) or not entries:
        return False
    numbers = [int(row.phrases[-1].text) for row in entries]
    if any(later < earlier for earlier, later in pairwise(numbers)):
        return False
    led = [bool(row.leaders or TRAILING_LEADER.search(row.phrases[-2].text)) for row in entries]
    numbered = [row.text[0].isdigit() for row in entries]
    return len(entries) == len(rows) > 4 or max(_share(led), _share(numbered)) >= 0.5


def _is_prose(stacks: list[list[Phrase]]) -> bool:
    """Whether the first column, or half of them, is lines that run on from one to the next."""
    running = [
        bool(stack)
        and median(len(phrase.tokens) for phrase in stack) >= PROSE_WORDS
        and _share([phrase.text[0].islower() for phrase in stack]) >= 0.4
        for stack in stacks
    ]
    figures = any(_share([phrase.is_figure for phrase in stack]) > MOST for stack in stacks)
    return not figures and (running[0] or _share(running) > 0.5)


def _is_scattered(grid: Grid, divided: list[Row]) -> bool:
    """Labels on a map or chart seldom line up, and leave most slots empty."""
    body = [row for row in grid.region.body if row in divided]
    if not body:
        return False
    if _share([row.kind in DATA_KINDS or row.likelihood >= 0.5 for row in body]) < 0.5:
        return True
    return sum(len(row.phrases) for row in body) < 0.4 * len(body) * len(grid.columns)


def _has_axis(stacks: list[list[Phrase]]) -> bool:
    """Whether a column counts down in equal steps, with little else beside it."""
    for stack in stacks:
        texts = [phrase.text.strip("%$").replace(",", "") for phrase in stack if phrase.is_figure]
        values = [float(text) for text in texts if text.replace(".", "", 1).isdecimal()]
        steps = [round(upper - lower, 6) for upper, lower in pairwise(values)]
        if len(steps) >= 3 and (step := median(steps)) > 0 and step != 1:
            if steps.count(step) >= MOST * len(steps):
                return True
    return False


def _is_drawing(grid: Grid) -> bool:
    rows, ruling = grid.region.rows, grid.region.ruling
    tokens = [(token, row) for row in rows for phrase in row.phrases for token in phrase.tokens]
    cut = [
        bool(ruling.down_between(token.x0 + token.em, token.x1 - token.em, row.middle))
        for token, row in tokens
    ]
    if _share(cut) > CUT_WORDS:
        return True
    # In a table, rules end where they meet other rules, and most run its whole way.
    box = ruling.box
    inner = [rule for rule in ruling.down if grid.columns[0].x1 <= rule.at <= grid.columns[-1].x0]
    parted = [any(rule.covers(row.middle) for rule in inner) for row in rows]
    filled = [
        any(column.x0 <= phrase.middle <= column.x1 for row in rows for phrase in row.phrases)
        for column in grid.columns
    ]
    used = sum(row.em for row in rows) / (box.y1 - box.y0)
    return _share(parted) < 0.3 or _share(filled) < 0.6 or used < 0.12
