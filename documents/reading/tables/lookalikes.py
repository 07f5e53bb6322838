"""Things that line up in columns and are not tables: prose, lists, contents pages, charts."""

from itertools import groupby, pairwise
from statistics import median

from documents.reading.tables.rows import DATA_LIKELIHOOD
from documents.reading.tables.shapes import DATA_KINDS, Grid, Phrase, Row, Token
from documents.reading.tables.wording import BULLET, CONTENTS_ENTRY, LIST_MARK

MOST = 0.7  # The share of rows or cells that sets the character of the whole.
MANY = 0.4  # The share that is too large to be chance.
WELL_ALIGNED = 0.59  # The likelihood of two phrases of text that both line up.
DOUBTFUL_WORDS = 0.2  # A scanned table has a smaller share of them than a scanned chart.
MID_SENTENCE = 0.6  # More lines of prose than this start in lower case; fewer cells do.
USED_COLUMNS = 0.6  # The share of a table's ruled columns that hold text, at the least.
OUT_OF_ORDER = 0.1  # The share of a contents list's page numbers that may fall.
SHORTEST_CONTENTS = 5  # Entries. Fewer, without dots or section numbers, may be a table.
PROSE_WORDS = 4  # The median words a line, from which a column may be running text.
LEAST_INK = 0.12  # The share of a grid's height that its text fills; a chart's fills less.
AXIS_STEPS = 3  # Equal steps down in a row that mark a chart's axis.
ODD_SIZE, ODD_ROWS = 1.3, 0.2  # Few rows of a table are so many times larger or smaller.
NEARLY_EMPTY = 0.25  # The share of its slots that even a sparse table fills.
CUT_WORDS = 0.1  # The share of words that rules may run through.


def why_not_a_table(grid: Grid) -> str | None:
    if len(grid.columns) < 2:
        return "one column"
    if _is_doubtful(grid) and not _is_regular(grid):
        return "labels on a picture"
    if _is_scanned_chart(grid):
        return "a chart or drawing"
    if grid.region.framed:
        return "a chart or drawing" if _is_drawing(grid) else None
    rows = grid.region.rows
    divided = [row for row in rows if len(row.phrases) > 1]
    stacks = _stacks(grid)
    if _is_contents(divided):
        return "a list of contents"
    if _is_prose(stacks) or _is_beside_prose(divided, stacks):
        return "columns of prose"
    if _is_list(stacks):
        return "a list"
    axes = [_is_axis(stack) for stack in stacks]
    if all(axes) or (any(axes) and _is_sparse(stacks, rows)):
        return "a chart or drawing"
    if _is_scattered(grid, divided):
        return "scattered labels"
    return None


def _share(flags: list[bool]) -> float:
    return sum(flags) / len(flags) if flags else 0.0


def _is_list(stacks: list[list[Phrase]]) -> bool:
    """Bullets or item numbers, with text beside them."""
    if len(stacks) != 2:
        return False
    marks = [bool(LIST_MARK.fullmatch(p.text) or BULLET.match(p.text)) for p in stacks[0]]
    return _share(marks) > MOST > _share([phrase.is_figure for phrase in stacks[1]])


def _is_contents(rows: list[Row]) -> bool:
    """Titles, each followed only by a page number that does not fall."""
    entries = [(row, match) for row in rows if (match := CONTENTS_ENTRY.fullmatch(row.text))]
    if not entries or len(entries) < MOST * len(rows) or any(len(row.phrases) > 3 for row in rows):
        return False
    numbers = [int(match["page"]) for _, match in entries]
    if _share([later < earlier for earlier, later in pairwise(numbers)]) > OUT_OF_ORDER:
        return False
    led = [bool(row.leaders) or "...." in row.text for row, _ in entries]
    numbered = [row.text[0].isdigit() for row, _ in entries]
    return (
        len(entries) == len(rows) >= SHORTEST_CONTENTS or max(_share(led), _share(numbered)) >= MANY
    )


def _is_prose(stacks: list[list[Phrase]]) -> bool:
    """Whether the first column, or half of them, is lines that run on from one to the next."""
    running = [
        bool(stack)
        and median(len(phrase.tokens) for phrase in stack) >= PROSE_WORDS
        and _share([phrase.text[0].islower() for phrase in stack]) >= MANY
        for stack in stacks
    ]
    figures = any(_share([phrase.is_figure for phrase in stack]) > MOST for stack in stacks)
    return not figures and (running[0] or sum(running) > len(running) / 2)


def _is_beside_prose(rows: list[Row], stacks: list[list[Phrase]]) -> bool:
    """Whether rows begin or end in the middle of a sentence, as they do beside a figure."""
    running = max(
        _share([len(p.tokens) >= PROSE_WORDS and p.text[0].islower() for p in side])
        for side in ([row.phrases[0] for row in rows], [row.phrases[-1] for row in rows])
    )
    if _is_sparse(stacks, rows):
        return running > MANY
    return running > MID_SENTENCE and _share([row.has_amounts for row in rows]) < MOST


def _is_scattered(grid: Grid, divided: list[Row]) -> bool:
    """Labels on a map or chart seldom line up, and leave most slots empty."""
    body = [row for row in grid.region.body if row in divided]
    if not body:
        return False
    if (
        _share([row.kind in DATA_KINDS or row.likelihood >= DATA_LIKELIHOOD for row in body])
        < 1 / 2
    ):
        return True
    return sum(len(row.phrases) for row in body) < MANY * len(body) * len(grid.columns)


def _is_doubtful(grid: Grid) -> bool:
    phrases = [phrase for row in grid.region.rows for phrase in row.phrases]
    return _share([token.doubtful for p in phrases for token in p.tokens]) > DOUBTFUL_WORDS


def _is_regular(grid: Grid) -> bool:
    """Most pictures are maps and charts, so a table in one must be well filled and line up."""
    rows = grid.region.rows
    aligned = _share([row.likelihood >= WELL_ALIGNED for row in rows])
    if grid.region.framed:
        return aligned > MANY
    return aligned > MOST and not _is_sparse(_stacks(grid), rows)


def _is_scanned_chart(grid: Grid) -> bool:
    """On a scan, a chart is not known to be a picture, and its curves and ticks are read as words.

    Its rows do not line up, and they are of odd sizes, or mostly empty, or begin with an axis.
    """
    rows = grid.region.rows
    if not any(token.scanned for token in rows[0].phrases[0].tokens):
        return False
    if _share([row.likelihood >= WELL_ALIGNED for row in rows]) >= MOST:
        return False
    usual = median(row.em for row in rows)
    odd = _share([not 1 / ODD_SIZE < row.em / usual < ODD_SIZE for row in rows])
    filled = sum(len(row.phrases) for row in rows) / len(rows) / len(grid.columns)
    labels = [Phrase([token]) for row in rows for token in _first_figure(row)]
    return odd >= ODD_ROWS or filled < NEARLY_EMPTY or _is_axis(labels)


def _first_figure(row: Row) -> list[Token]:
    """Without its tick."""
    tokens = (t._replace(text=t.text.rstrip("-–—.")) for p in row.phrases for t in p.tokens)
    return [token for token in tokens if token.text[:1].isdigit()][:1]


def _is_axis(stack: list[Phrase]) -> bool:
    """Whether a column counts down in equal steps."""
    texts = [phrase.text.strip("%$").replace(",", "") for phrase in stack if phrase.is_figure]
    values = [float(text) for text in texts if text.replace(".", "", 1).isdecimal()]
    steps = [round(upper - lower, 6) for upper, lower in pairwise(values)]
    return any(
        step > 0 and step != 1 and len(list(run)) >= AXIS_STEPS for step, run in groupby(steps)
    )


def _is_sparse(stacks: list[list[Phrase]], rows: list[Row]) -> bool:
    return sum(map(len, stacks)) < MOST * len(rows) * len(stacks)


def _is_drawing(grid: Grid) -> bool:
    rows, ruling = grid.region.rows, grid.region.ruling
    cut = [
        bool(ruling.down_between(token.x0 + token.em, token.x1 - token.em, row.middle))
        for row in rows
        for phrase in row.phrases
        for token in phrase.tokens
    ]
    stacks = _stacks(grid)
    box = ruling.box
    inked = sum(row.em for row in rows) / (box.y1 - box.y0)
    if (
        _share(cut) > CUT_WORDS
        or inked < LEAST_INK
        or _share([bool(s) for s in stacks]) < USED_COLUMNS
    ):
        return True
    if not _is_sparse(stacks, rows):
        return False
    # A sparse grid is a table if its rules part most rows and some run most of its width.
    inner = [rule for rule in ruling.down if grid.columns[0].x1 <= rule.at <= grid.columns[-1].x0]
    parted = [
        any(rule.covers(row.middle) for rule in inner) or row.likelihood >= MOST for row in rows
    ]
    lengths = [
        rule.end - rule.start for rule in ruling.across_between(rows[0].middle, rows[-1].middle)
    ]
    broken = len(lengths) > 1 and max(lengths) < (box.x1 - box.x0) / 2
    return _share(parted) < MANY or broken or any(map(_is_axis, stacks))


def _stacks(grid: Grid) -> list[list[Phrase]]:
    """The phrases of each column."""
    phrases = [phrase for row in grid.region.rows for phrase in row.phrases]
    return [[p for p in phrases if x0 <= p.middle <= x1] for x0, x1 in grid.columns]
