"""Words into phrases and rows, by where they stand."""

from itertools import pairwise
from operator import attrgetter
from statistics import median

from documents.reading.tables.ruling import Ruling
from documents.reading.tables.shapes import Phrase, Row, Token
from documents.reading.tables.wording import BULLET, CURRENCY, FIGURE, LEADER

# All in ems.
SAME_ROW = 0.45  # Between the middles of two words of one row; a superscript stays within it.
OUTSIZE = 2.0  # A taller word, such as OCR makes of a smudge, does not pull rows together.
CELL_GAP = 0.75  # Wider than a space, even a typewriter's.
FIGURE_GAP = 0.4  # Between two figures; wider than the space that groups thousands.
WIDEST_SPACE = 2.5  # Justified text stretches its spaces up to this.
UNEVEN_SPACES = 2.2  # Times the median space of such a line: two spaces follow a full stop.
MARK_GAP = 4.0  # A bullet or currency sign belongs to a word this far away.


def group_rows(tokens: list[Token], ruling: Ruling) -> list[Row]:
    """Rows from the top down. Words that the page prints side by side stay together."""
    runs: list[list[Token]] = []
    for token in tokens:
        if runs and _adjoins(runs[-1][-1], token):
            runs[-1].append(token)
        else:
            runs.append([token])
    lines: list[list[Token]] = []
    level = size = 0.0
    for middle, em, run in sorted((*_level(run), run) for run in runs):
        if lines and middle - level <= SAME_ROW * min(max(em, size), OUTSIZE * min(em, size)):
            lines[-1] += run
            if size < em <= OUTSIZE * size:
                level, size = middle, em
        else:
            lines.append(run)
            level, size = middle, em
    return [_row(sorted(line, key=attrgetter("x0")), ruling) for line in lines]


def _adjoins(left: Token, right: Token) -> bool:
    return (
        left.line == right.line
        and left.x0 < right.x0 < left.x1 + CELL_GAP * min(left.em, right.em)
        and right.y0 < left.y1
        and left.y0 < right.y1
    )


def _level(tokens: list[Token]) -> tuple[float, float]:
    """The middle and size of a line, from its widest word: marks and bullets stray."""
    widest = max(tokens, key=lambda token: token.x1 - token.x0)
    return (widest.y0 + widest.y1) / 2, widest.em


def _row(tokens: list[Token], ruling: Ruling) -> Row:
    middle, em = _level(tokens)
    leaders = _leaders(tokens)
    if leaders:
        dots = set(leaders)
        tokens = [token for token in tokens if token not in dots]
    groups = [[tokens[0]]]
    space = _stretched_space(tokens, em)
    for left, right in pairwise(tokens):
        if _parted(left, right, em, space) or (
            ruling.down and ruling.down_between(left.x1 - em / 4, right.x0 + em / 4, middle)
        ):
            groups.append([right])
        else:
            groups[-1].append(right)
    return Row([Phrase(group) for group in groups], middle - em / 2, middle + em / 2, em, leaders)


def _leaders(tokens: list[Token]) -> list[Token]:
    """Dots that lead the eye to the next cell. Three or fewer stand for a missing value."""
    runs: list[list[Token]] = []
    for token in tokens[1:]:
        if LEADER.fullmatch(token.text):
            if runs and token.x0 - runs[-1][-1].x1 < token.em:
                runs[-1].append(token)
            else:
                runs.append([token])
    return [dot for run in runs if sum(len(dot.text) for dot in run) > 3 for dot in run]


def _stretched_space(tokens: list[Token], em: float) -> float:
    """The widest gap that is still a space, on a line of justified prose; otherwise 0."""
    gaps = [right.x0 - left.x1 for left, right in pairwise(tokens)]
    if len(gaps) < 4 or max(gaps) <= CELL_GAP * em:
        return 0.0
    if sum(token.text[0].islower() for token in tokens) < len(tokens) / 2:
        return 0.0
    return min(UNEVEN_SPACES * median(gaps), WIDEST_SPACE * em)


def _parted(left: Token, right: Token, em: float, space: float) -> bool:
    gap = right.x0 - left.x1
    if gap <= FIGURE_GAP * em or gap <= space:
        return False
    if gap < MARK_GAP * em and (
        BULLET.fullmatch(left.text) or (CURRENCY.fullmatch(left.text) and right.text[0].isdigit())
    ):
        return False
    return gap > CELL_GAP * em or (_is_number(left) and _is_number(right))


def _is_number(token: Token) -> bool:
    return bool(FIGURE.fullmatch(token.text)) and any(map(str.isdigit, token.text))
