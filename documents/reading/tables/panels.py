"""A page cut into panels, so that a table's rows do not take in the text beside it."""

from collections.abc import Iterator
from itertools import pairwise

from documents.reading.model import Box
from documents.reading.tables.lines import group_rows
from documents.reading.tables.ruling import MEETING, Rule, Ruling
from documents.reading.tables.shapes import Panel, Row, Token

NEIGHBOURING = 2.6  # Ems above or below a grid within which a row can be of the same table.
PROSE_WORDS = 5  # Lines this long beside a table are running text, not its labels.
LABELLED = 0.75  # Text level with this share of a grid's rows labels them.
NARROWEST_TABLE = 100.0  # Points. Shorter rules underline words.


def cut_panels(tokens: list[Token], ruling: Ruling) -> list[Panel]:
    """One panel for each grid, one for each ruled block with text beside it, one for the rest."""
    panels = []
    for grid in sorted(ruling.grids(), key=lambda grid: _area(grid.box)):
        inside, outside = _split(tokens, grid.box)
        if _divides(grid, inside) and not _is_stripe(grid, inside, outside):
            grid = _with_labels(grid, inside, outside)
            inside, tokens = _split(tokens, grid.box)
            panels.append(Panel(group_rows(inside, grid), grid, framed=True))
    for box in _ruled_blocks(ruling, tokens):
        inside, tokens = _split(tokens, box)
        panels.append(Panel(group_rows(inside, ruling), ruling))
    panels.append(Panel(group_rows(tokens, ruling), ruling))
    return [panel for panel in panels if panel.rows]


def _area(box: Box) -> float:
    return (box.x1 - box.x0) * (box.y1 - box.y0)


def _split(tokens: list[Token], box: Box) -> tuple[list[Token], list[Token]]:
    inside: list[Token] = []
    outside: list[Token] = []
    x0, y0, x1, y1 = box
    for token in tokens:
        within = y0 <= (token.y0 + token.y1) / 2 <= y1 and x0 <= (token.x0 + token.x1) / 2 <= x1
        (inside if within else outside).append(token)
    return inside, outside


def _divides(grid: Ruling, tokens: list[Token]) -> bool:
    """Whether a rule has words on both sides. If none has, the grid is a box around text."""
    if len(grid.across) < 2 or not tokens:
        return False
    left, right = min(token.x1 for token in tokens), max(token.x0 for token in tokens)
    return any(left - 1 <= rule.at <= right + 1 for rule in grid.down)


def _is_stripe(grid: Ruling, inside: list[Token], outside: list[Token]) -> bool:
    """Whether a grid is only the shaded header or one shaded row of a table that goes on."""
    if len({rule.at for rule in grid.across}) > 3:
        return False
    x0, y0, x1, y1 = grid.box
    reach = NEIGHBOURING * inside[0].em
    near, _ = _split(outside, Box(x0, y0 - reach, x1, y1 + reach))
    own = max(len(row.phrases) for row in group_rows(inside, grid))
    return any(len(row.phrases) >= max(2, own - 1) for row in group_rows(near, grid))


def _with_labels(grid: Ruling, inside: list[Token], outside: list[Token]) -> Ruling:
    """The grid, widened to take in row labels that stand unruled to its left."""
    x0, y0, _, y1 = grid.box
    beside, _ = _split(outside, Box(0, y0, x0, y1))
    if not beside:
        return grid
    labels, rows = group_rows(beside, grid), group_rows(inside, grid)
    level = sum(
        len(label.phrases) == 1 and any(abs(label.middle - row.middle) < row.em / 4 for row in rows)
        for label in labels
    )
    if level < max(3, LABELLED * len(rows), LABELLED * len(labels)) or _is_prose(labels):
        return grid
    left = min(label.x0 for label in labels)
    across = [
        rule._replace(start=left) if rule.start < x0 + MEETING else rule for rule in grid.across
    ]
    return Ruling(across, sorted([Rule(left, y0, y1), Rule(x0, y0, y1), *grid.down]))


def _ruled_blocks(ruling: Ruling, tokens: list[Token]) -> Iterator[Box]:
    """Areas between rules of one length, with a clear margin and other text beyond it."""
    stacks: dict[tuple[int, int], list[Rule]] = {}
    for rule in ruling.across:
        if rule.end - rule.start >= NARROWEST_TABLE:
            stacks.setdefault((round(rule.start / 4), round(rule.end / 4)), []).append(rule)
    for stack in stacks.values():
        if len(stack) < 3:
            continue
        x0, x1 = stack[0].start - MEETING, stack[0].end + MEETING
        beside = [token for token in tokens if token.x0 < x0 or token.x1 > x1]
        blocks: list[Box] = []
        for top, bottom in pairwise(rule.at for rule in stack):
            if any(top < t.y0 < bottom and t.x1 > x0 and t.x0 < x1 for t in beside):
                continue
            if blocks and blocks[-1].y1 == top:
                top = blocks.pop().y0
            blocks.append(Box(x0, top, x1, bottom))
        for block in blocks:
            level = [token for token in beside if block.y0 < token.y0 < block.y1]
            if _is_prose(group_rows(level, ruling)):
                yield block


def _is_prose(rows: list[Row]) -> bool:
    long = sum(any(len(phrase.tokens) >= PROSE_WORDS for phrase in row.phrases) for row in rows)
    return long >= max(2, len(rows) / 2)
