"""What stands at the head and foot of pages: running headers, page numbers and footnotes."""

import re
from collections import defaultdict
from collections.abc import Sequence

from documents.reading.layout.lines import Line, Style
from documents.reading.model import Form, Role

MARGIN = 0.13  # Share of a page's height, at each end, in which headers and footers stand.
DRIFT = 0.02  # How far a header moves from page to page on a crooked scan.
REPEATS = 3  # Two pages can open alike by chance.
FOOTNOTE_ZONE = 0.6  # Footnotes start below this share of the page's height.
PAGE_NUMBER = re.compile(
    r"[^\w(]*(?:page\W*)?(?:\d{1,3}|[ivx]{1,5})(?:\s*(?:of|/)\s*\d+)?\W*", re.I
)
FOOTNOTE_MARK = re.compile(r"(?:\d{1,3}|[*†‡])(?:\s|$|(?=[A-Z][a-z]))")


def mark_running(pages: Sequence[list[Line]]) -> None:
    alike: dict[str, list[Line]] = defaultdict(list)
    for lines in pages:
        if not lines or lines[0].page.form is not Form.PRINT:
            continue
        top, foot = min(line.middle for line in lines), max(line.middle for line in lines)
        for line in lines:
            if MARGIN < line.middle < 1 - MARGIN:
                continue
            outermost = min(line.middle - top, foot - line.middle) < DRIFT / 2
            if outermost and PAGE_NUMBER.fullmatch(line.text):
                line.role = Role.RUNNING
            elif letters := re.sub(r"[\W\d]", "", line.text.casefold()):
                alike[letters].append(line)
    needed = max(2, min(REPEATS, len(pages) - 1))  # A cover has no header.
    for lines in alike.values():
        for line in lines:
            twins = {twin.page.number for twin in lines if abs(twin.middle - line.middle) < DRIFT}
            # Rows of a long table can open a few pages alike, but not page after page.
            if len(twins) >= needed and len(twins) * 2 > max(twins) - min(twins):
                line.role = Role.RUNNING


def mark_footnotes(lines: Sequence[Line], body: Style) -> None:
    """Small print at the foot of a page, from its first reference mark on."""
    small: list[Line] = []
    for line in reversed([line for line in lines if line.role is not Role.RUNNING]):
        is_small = 0 < line.style.size <= body.size - 1
        if line.role or line.page.form is not Form.PRINT or not is_small:
            break
        if line.box.y0 > FOOTNOTE_ZONE:
            small.insert(0, line)
    started = False
    for line in small:
        started = started or bool(FOOTNOTE_MARK.match(line.text))
        line.footnote = started
