"""Citations are made here and nowhere else, from the words of the page itself."""

import re
from collections.abc import Iterable
from itertools import groupby

from documents.reading.model import Block, Box, Page, Reading, Role
from reviews.pipeline.evidence import Citation
from reviews.pipeline.source import Source

_ENDS_SENTENCE = re.compile(r"[.!?][\"'”’)\]]*$")
_OPENS_SENTENCE = re.compile(r"[\"'“‘(\[]*[^\W_]")
# A full stop after one of these, or after an initial, does not end a sentence.
_ABBREVIATION = re.compile(
    r"[(\[]?(?:(?:[^\W\d_]\.)+|(?i:mr|mrs|ms|dr|prof|rev|hon|messrs|st|no|nos|co|regn|reg|fig|eq|"
    r"ref|vol|art|sec|para|pp|ver|vs|cf|ca|al|approx|pvt|pty|jan|feb|mar|apr|jun|jul|aug|sept?|"
    r"oct|nov|dec)\.)"
)
_SHORT_WORD = re.compile(r"[(\[]?[^\W\d_]{1,5}\.")
_ITEM_NUMBER = re.compile(r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]+)[.)]")
_BULLETS = frozenset("•●○◦▪■‣⁃\uf0b7\uf0a7")


def cite(source: Source, page_number: int, words: Iterable[int]) -> Citation:
    """The citation of these words, given by their offsets on the page."""
    return cite_reading(source.document, source.reading, page_number, words)


def cite_reading(
    document: str, reading: Reading, page_number: int, words: Iterable[int]
) -> Citation:
    """As `cite`, for a document whose kind is not known yet."""
    if not 1 <= page_number <= len(reading.pages):
        raise ValueError(f"The document has no page {page_number}.")
    page = reading.pages[page_number - 1]
    offsets = list(dict.fromkeys(words))
    if not offsets or min(offsets) < 0 or max(offsets) >= len(page.words):
        raise ValueError(f"A citation needs words that are on page {page_number}.")
    cited = [page.words[offset] for offset in offsets]
    block = next((block for block in page.blocks if offsets[0] in block.words), None)
    cells = list(dict.fromkeys(word.cell for word in cited if word.cell))
    return Citation(
        document=document,
        page=page_number,
        sheet=page.label,
        cells=f"{cells[0]}:{cells[-1]}" if len(cells) > 1 else "".join(cells),
        section=_section(reading, block),
        words=offsets,
        boxes=[
            Box.around(word.box for word in line)
            for _, line in groupby(cited, key=lambda word: word.line)
        ],
        quote=page.quote(offsets),
        headers=column_headings(reading, block) if block else [],
        ocr=any(word.ocr or word.picture for word in cited),
    )


def sentences(page: Page, block: Block) -> list[list[int]]:
    """The block's words, sentence by sentence. A table row or a heading stays whole."""
    if block.role in (Role.TABLE_ROW, Role.HEADING):
        return [list(block.words)] if block.words else []
    found: list[list[int]] = []
    for offset in block.words:
        if not found or _breaks(page, found[-1], page.words[offset].text):
            found.append([])
        found[-1].append(offset)
    return found


def column_headings(reading: Reading, block: Block) -> list[str]:
    """The heading of each column, where the block is a row in the body of a table."""
    if block.table is None or block.row is None:
        return []
    table = reading.tables[block.table]
    if block.row < table.header_rows:
        return []
    return [
        " ".join(cell.text for cell in column if cell and cell.text)
        for column in zip(*table.rows[: table.header_rows], strict=False)
    ]


def _breaks(page: Page, sentence: list[int], following: str) -> bool:
    if following in _BULLETS:
        return True
    last = page.words[sentence[-1]].text
    # A small letter after a figure, as in "8 m.", is a unit and no initial.
    before = page.words[sentence[-2]].text if len(sentence) > 1 else ""
    is_unit = before[-1:].isdigit() and len(last) == 2 and last.islower() and following[0].isalpha()
    if not _ENDS_SENTENCE.search(last) or (_ABBREVIATION.fullmatch(last) and not is_unit):
        return False
    if len(sentence) == 1 and _ITEM_NUMBER.fullmatch(last):
        return False
    # In any language, a short word and a stop before a figure are most often as in "max. 20%".
    is_before_a_figure = following[0].isdigit() and not _ITEM_NUMBER.fullmatch(following)
    if is_before_a_figure and _SHORT_WORD.fullmatch(last) and not before[-1:].isdigit():
        return False
    opening = _OPENS_SENTENCE.match(following)
    return opening is not None and not opening.group()[-1].islower()


def _section(reading: Reading, block: Block | None) -> str:
    """Reviewers cite by number, so an unnumbered heading is named after its numbered parent."""
    if block is None or block.section is None:
        return ""
    section = numbered = reading.sections[block.section]
    while not numbered.number and numbered.parent is not None:
        numbered = reading.sections[numbered.parent]
    if numbered is section or not numbered.number:
        return section.name
    return f"{numbered.name}: {section.name}"
