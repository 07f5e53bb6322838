"""Where a table's header ends and its body begins."""

from itertools import pairwise

from documents.reading.tables.ruling import FULL_WIDTH
from documents.reading.tables.shapes import Region, Row

DEEPEST_HEADER = 10  # Printed lines.
MOSTLY_AMOUNTS = 1 / 3  # With amounts in this share of its rows, a body begins where they do.


def count_header_rows(region: Region) -> int:
    rows = region.rows
    first = next((index for index, row in enumerate(rows) if len(row.phrases) > 1), 0)
    ruled = [count for count in _rules_below(region) if count > first]
    with_amounts = [index for index, row in enumerate(rows) if _is_data(row)]
    if len(with_amounts) >= max(1, sum(len(row.phrases) > 1 for row in rows) * MOSTLY_AMOUNTS):
        return _above_amounts(region, with_amounts, ruled)
    if ruled:
        return ruled[0] if _stands_out(region, ruled[0]) else 0
    bold = next((index for index, row in enumerate(rows) if not row.bold), len(rows))
    if first < bold <= DEEPEST_HEADER:
        return bold
    return first + 1 if not region.framed and _stands_out(region, first + 1) else 0


def _is_data(row: Row) -> bool:
    """A row with amounts. One amount among many words is part of a heading."""
    amounts = sum(phrase.is_amount for phrase in row.phrases[1:])
    return amounts > 1 or (amounts == 1 and (len(row.phrases) < 4 or not _is_wordy(row)))


def _is_wordy(row: Row) -> bool:
    return row.bold or all(phrase.text[0].islower() or phrase.is_amount for phrase in row.phrases)


def _rules_below(region: Region) -> list[int]:
    """For each rule across the top of the table, how many rows stand above it."""
    x0, x1 = region.x0, region.x1
    counts = []
    for count, (upper, lower) in enumerate(pairwise(region.rows[: DEEPEST_HEADER + 1]), 1):
        rules = region.ruling.across_between(upper.middle, lower.middle)
        covered = sum(max(0, min(rule.end, x1) - max(rule.start, x0)) for rule in rules)
        if covered >= FULL_WIDTH * (x1 - x0) and any(rule.start <= x0 + upper.em for rule in rules):
            counts.append(count)
    return counts


def _above_amounts(region: Region, with_amounts: list[int], ruled: list[int]) -> int:
    rows, first = region.rows, with_amounts[0]
    if above := [count for count in ruled if count <= first]:
        # Rows of text can precede the first amount; past the first rule, only headings count.
        count = above[0]
        for deeper in above[1:]:
            band = rows[count:deeper]
            unlabelled = all(row.x0 > rows[first].phrases[0].x1 for row in band)
            if not (unlabelled or all(row.bold for row in band)):
                break
            if any(len(row.phrases) > 1 for row in band):
                count = deeper
        return count if _stands_out(region, count, amounts=True) else 0
    if ruled and _is_numbered_header(rows[: ruled[0]], rows[ruled[0] :], len(ruled)):
        return ruled[0]
    if first > DEEPEST_HEADER:
        return 1
    # A label alone, just above the first amounts, heads a section of the body.
    while first and len(rows[first - 1].phrases) == 1:
        if rows[first - 1].x0 > rows[with_amounts[0]].phrases[0].x1:
            break
        first -= 1
    return first if first and _stands_out(region, first, amounts=True) else 0


def _is_numbered_header(head: list[Row], body: list[Row], rules: int) -> bool:
    """Whether figures above the first rule name the columns, as ages or grades do."""
    if sum(map(_is_data, head)) > 2:
        return False
    bold = all(row.bold for row in head) and not body[0].bold
    return bold or (rules == 1 and len(body) > 2 and sum(map(_is_data, head)) == 1)


def _count_cells(row: Row, region: Region) -> int:
    """In a grid, wide spaces between words of justified text do not make cells."""
    return 1 + sum(
        not region.framed
        or (right.is_figure and left.is_figure)
        or bool(region.ruling.down_between(left.middle, right.middle, row.middle))
        for left, right in pairwise(row.phrases)
    )


def _stands_out(region: Region, count: int, *, amounts: bool = False) -> bool:
    """Whether the first rows name the columns. In a table of keys and values they do not."""
    head, body = region.rows[:count], region.rows[count:]
    bold = all(row.bold for row in head) and not all(row.bold for row in body)
    if max(_count_cells(row, region) for row in region.rows) > 2:
        figures = [phrase.is_amount for row in head for phrase in row.phrases]
        return bold or amounts or not any(figures)
    # With two columns, a doubtful first row stays in the body, where it counts as evidence.
    divided = [row for row in body if len(row.phrases) > 1]
    if len(divided) > 1 and all(row.phrases[-1].is_figure for row in divided):
        return bold or not head[0].phrases[0].bold
    return bold and not any(row.phrases[0].bold for row in divided)
