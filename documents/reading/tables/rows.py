"""Stage 1: group words into rows, and say what kind of row each is."""

from statistics import median

from documents.reading.model import Box, Page
from documents.reading.tables.ledger import Ledger
from documents.reading.tables.panels import cut_panels
from documents.reading.tables.ruling import Ruling
from documents.reading.tables.shapes import (
    HEADER_KINDS,
    Kind,
    Panel,
    Row,
    Token,
    words_of,
)
from documents.reading.tables.wording import CAPTION, FORMULA, LIST_MARK, NOTE, TOTAL, TYPED_RULE

DATA_LIKELIHOOD = 0.5  # From this score a row is data without help from its columns.
# The score's parts. None reaches the threshold alone; a divided row that lines up does.
DIVIDED_WEIGHT = 0.1  # For each phrase, up to three.
FIGURES_WEIGHT = 0.3  # For cells that are figures; against a row of nothing but long phrases.
ALIGNED_WEIGHT = 0.4
CONTINUATION_GAP = 2.0  # Median row heights, edge to edge, under which a line can continue a row.
PROSE_WORDS = 7  # A phrase this long is a line of a sentence sooner than a cell.
ALIGNED = 0.5  # Ems within which two edges or middles line up.
SMALLEST_TYPE = 1.0  # Points. Gaps are measured in ems, so a word needs some size.
SURE = 0.8  # OCR is less confident than this of the ticks and curves that it takes for words.
WHITE = 0xFFFFFF  # White type on a dark cell stands out as bold does.
NEIGHBOURS = 3  # Rows with several phrases, above and below, that a row is compared with.


def upright_size(page: Page) -> tuple[float, float]:
    return (page.height, page.width) if page.turn % 180 else (page.width, page.height)


def find_rows(page: Page) -> tuple[list[Panel], Ledger]:
    ledger = Ledger("rows", page.number, list(range(len(page.words))))
    width, height = upright_size(page)
    turned = page.turn or page.skew

    def in_points(box: Box) -> tuple[float, float, float, float]:
        x0, y0, x1, y1 = page.upright(box) if turned else box
        return x0 * width, y0 * height, x1 * width, y1 * height

    rules = [Box(*in_points(rule)) for rule in page.rules]
    printed: list[Token] = []
    pictured: list[Token] = []
    for index, word in enumerate(page.words):
        if not word.text.strip():
            ledger.set_aside([index], "blank")
            continue
        x0, y0, x1, y1 = in_points(word.box)
        if TYPED_RULE.fullmatch(word.text):
            ledger.set_aside([index], "a rule typed as text")
            rules.append(Box(x0, y0, x1, y1))
            continue
        bold = word.bold or word.color == WHITE
        em = max(word.size or y1 - y0, SMALLEST_TYPE)
        doubtful = word.picture or word.confidence < SURE
        token = Token(index, word.text, x0, y0, x1, y1, em, bold, word.line, doubtful, word.ocr)
        (pictured if word.picture else printed).append(token)
    ruling = Ruling.of(rules)
    panels = [
        panel for tokens in (printed, pictured) if tokens for panel in cut_panels(tokens, ruling)
    ]
    for panel in panels:
        classify(panel.rows)
    ledger.close(word for panel in panels for word in words_of(panel.rows))
    return panels, ledger


def classify(rows: list[Row]) -> None:
    divided = [row for row in rows if len(row.phrases) > 1]
    for index, row in enumerate(divided):
        nearby = divided[max(0, index - NEIGHBOURS) : index + NEIGHBOURS + 1]
        row.likelihood = data_likelihood(row, [other for other in nearby if other is not row])
    reach = CONTINUATION_GAP * median(row.em for row in rows)
    above = None
    for row in rows:
        close = above if above and row.y0 - above.y1 < reach else None
        row.kind = _kind_of_divided(row, close) if len(row.phrases) > 1 else _kind_of(row, close)
        above = row


def data_likelihood(row: Row, neighbours: list[Row]) -> float:
    """One score from how a row is divided, what it holds, and how it lines up with others."""
    phrases = row.phrases
    if len(phrases) == 2 and LIST_MARK.fullmatch(phrases[0].text) and not phrases[1].is_figure:
        return 0.0  # A list item, a footnote or a numbered heading.
    divided = DIVIDED_WEIGHT * min(len(phrases), 3)
    figures = sum(phrase.is_figure for phrase in phrases[1:]) / (len(phrases) - 1)
    aligned = 0.0
    for other in neighbours:
        aligned = max(aligned, _alignment(row, other))
        if aligned == 1:
            break
    wordy = all(len(phrase.tokens) >= PROSE_WORDS - 2 for phrase in phrases)
    return max(0.0, divided + FIGURES_WEIGHT * (figures - wordy) + ALIGNED_WEIGHT * aligned)


def _alignment(row: Row, other: Row) -> float:
    slack = ALIGNED * row.em
    matches = 0
    for phrase in row.phrases:
        for match in other.phrases:
            left, right = phrase.x0 - match.x0, phrase.x1 - match.x1
            if abs(left) < slack or abs(right) < slack or abs(left + right) < 2 * slack:
                matches += 1
                break
    return matches / len(row.phrases)


def _kind_of_divided(row: Row, above: Row | None) -> Kind:
    if CAPTION.match(row.text) or NOTE.match(row.text) or FORMULA.search(row.text):
        return Kind.BOILERPLATE
    if TOTAL.match(row.text) and row.has_amounts:
        return Kind.TOTAL
    if row.likelihood and not row.has_amounts:
        if above and above.kind in HEADER_KINDS and row.bold:
            return Kind.SUBHEADER
        if row.bold:
            return Kind.HEADER
    return Kind.DATA if row.likelihood >= DATA_LIKELIHOOD else Kind.UNKNOWN


def _kind_of(row: Row, above: Row | None) -> Kind:
    """The kind of a row that is one phrase."""
    phrase = row.phrases[0]
    if CAPTION.match(phrase.text) or NOTE.match(phrase.text):
        return Kind.BOILERPLATE
    if above and above.kind not in (Kind.BOILERPLATE, Kind.SECTION_HEADER):
        under = sum(phrase.overlap(other.x0, other.x1) > 0 for other in above.phrases)
        if under == 1 and phrase.bold <= any(other.bold for other in above.phrases):
            return Kind.CONTINUATION
    return Kind.BOILERPLATE if len(phrase.tokens) >= PROSE_WORDS else Kind.SECTION_HEADER
