"""Pages typed line by line for the layout tests."""

from documents.reading.layout import lay_out
from documents.reading.model import Box, Page, Reading, Word

WIDTH, HEIGHT, LEFT, LETTER = 600, 800, 60, 5.5
STYLES = {
    "# ": {"size": 18},
    "## ": {"size": 15},
    "* ": {"bold": True},
    "/ ": {"italic": True},
    "_ ": {"size": 8},
}


def printed(text, number=1, *, scanned=False, top=120):
    """A line of print for each line of text. A scan loses bold and italics."""
    page, y = Page(number, width=WIDTH, height=HEIGHT), top
    for line in text.strip("\n").splitlines():
        mark = next((mark for mark in STYLES if line.startswith(mark)), "")
        style = {"size": 11, **STYLES.get(mark, {})}
        write(page, line.removeprefix(mark), y, **({"ocr": True} if scanned else style))
        y += 14 if scanned else style["size"] + 3
    return page


def write(page, text, y, x=LEFT, size=11, **style):
    line = page.words[-1].line + 1 if page.words else 0
    for piece in text.split():
        end = x + LETTER * len(piece)
        box = Box(x / WIDTH, y / HEIGHT, end / WIDTH, (y + size) / HEIGHT)
        page.words.append(Word(piece, box, line, size, **style))
        x = end + LETTER
    return page


def laid_out(*pages, tables=()):
    reading = Reading("pdf", list(pages), list(tables))
    lay_out(reading)
    return reading


def blocks(reading, role=None):
    return [
        page.quote(block.words) if role else (block.role.value, page.quote(block.words))
        for page in reading.pages
        for block in page.blocks
        if role in (None, block.role)
    ]
