"""Struck text, notes, stamps, watermarks and raised characters in a PDF."""

import shutil

import pytest
import typst
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream, PDFString
from reportlab.pdfbase.pdfmetrics import stringWidth

from documents.reading.layout import lay_out
from documents.reading.model import LINE_ACROSS, Reading
from documents.reading.raised import with_marks_apart
from tests.documents.reading.printed.samples import (
    LONGER,
    PROSE,
    edited,
    pdf,
    pictured,
    prose,
    read,
    scan,
)

BUFFER = PROSE[2]
BASELINE = 218  # Of that line.
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="no Tesseract here")


def span(part, line=BUFFER):
    start = 40 + stringWidth(line[: line.index(part)], "Helvetica", 11)
    return start, start + stringWidth(part, "Helvetica", 11)


def marked(folder, mark, lines=PROSE, rotation=0):
    data = pdf(lambda canvas: (prose(canvas, lines), mark(canvas)))
    (page,) = read(folder, edited(data, lambda page: page.set_rotation(rotation)))
    page.words = with_marks_apart(page.words) or page.words
    lay_out(Reading("pdf", [page]))
    return page


def struck(page):
    return [hidden.text for hidden in page.hidden if hidden.struck]


def note(subtype, rect, text="", look=None, **more):
    def add(canvas):
        entries = {"Subtype": PDFName(subtype), "Rect": PDFArray(rect), "Contents": PDFString(text)}
        if look:
            size = PDFArray([0, 0, rect[2] - rect[0], rect[3] - rect[1]])
            form = PDFStream(PDFDictionary({"Subtype": PDFName("Form"), "BBox": size}), look)
            entries["AP"] = PDFDictionary({"N": canvas._doc.Reference(form)})
        canvas._addAnnotation(PDFDictionary(entries | more))

    return add


X0, X1 = span("35%")
Y = BASELINE + 3.2
QUAD = PDFArray([X0, 228, X1, 228, X0, 215, X1, 215])
STRIKES = {
    "line": lambda c: c.line(X0, Y, X1, Y),
    "thick line": lambda c: (c.setLineWidth(2), c.line(X0, Y, X1, Y)),
    "thin box": lambda c: c.rect(X0, Y, X1 - X0, 0.6, stroke=0, fill=1),
    "double": lambda c: c.lines([(X0, Y - 1, X1, Y - 1), (X0, Y + 1, X1, Y + 1)]),
    "by hand": lambda c: c.line(X0 + 4.5, Y - 2, X1 + 7, Y + 3),
    "wavy": lambda c: c.bezier(X0, Y, X0 + 7, Y + 2, X1 - 7, Y - 2, X1, Y),
    "annotation": note("StrikeOut", (40, 200, 300, 260), QuadPoints=QUAD),
}


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("kind", STRIKES)
def test_struck_text_is_set_aside(tmp_path, kind, rotation):
    page = marked(tmp_path, STRIKES[kind], rotation=rotation)
    assert page.text.splitlines() == [*PROSE[:2], BUFFER.replace("35% ", "")]
    assert struck(page) == ["35%"]


@pytest.mark.parametrize(
    ("line", "part", "left"),
    [("It has 9148 ha.", "91", "It has 48 ha."), ("It is 305% of it.", "0", "It is 35% of it.")],
)
def test_a_word_that_is_struck_in_part_closes_up(tmp_path, line, part, left):
    start, end = span(part, line)
    page = marked(tmp_path, lambda c: c.rect(start, 253, end - start, 0.6, 0, 1), [line])
    assert (page.text, struck(page)) == (left, [part])


def test_a_page_that_is_all_struck_is_not_read_back_by_ocr(tmp_path):
    page = marked(tmp_path, lambda c: c.line(40, 253, span(BUFFER)[1], 253), [BUFFER])
    assert (page.text, struck(page), page.method) == ("", [BUFFER], "text")


def clipped_line(canvas):
    window = canvas.beginPath()
    window.rect(0, 0, 10, 10)
    canvas.clipPath(window, stroke=0)
    canvas.line(X0, Y, X1, Y)


NO_STRIKES = {
    "underline": lambda c: c.line(X0, BASELINE - 1, X1, BASELINE - 1),
    "border": lambda c: c.rect(X0 - 1, BASELINE - 2, X1 - X0 + 2, 12),
    "ring": lambda c: c.ellipse(X0 - 3, BASELINE - 3, X1 + 3, BASELINE + 10),
    "clipped": clipped_line,
    "highlight": note("Highlight", (X0, 215, X1, 228), QuadPoints=QUAD),
    "unseen annotation": note("StrikeOut", (X0, 215, X1, 228), "Gone", QuadPoints=QUAD, F=2),
}


@pytest.mark.parametrize("kind", NO_STRIKES)
def test_other_marks_strike_nothing(tmp_path, kind):
    page = marked(tmp_path, NO_STRIKES[kind])
    assert (page.text.splitlines(), page.hidden, page.annotations) == (PROSE, [], [])


def test_a_line_that_may_be_no_strike_casts_doubt_unless_it_lies_under_the_text(tmp_path):
    def rule(canvas):
        canvas.line(20, 103, 400, 103)

    def label(canvas):
        canvas.drawString(200, 100, "64 ha")

    assert marked(tmp_path, lambda c: (rule(c), label(c))).annotations == []
    page = marked(tmp_path, lambda c: (label(c), rule(c)))
    assert "64 ha" in page.quote(page.annotations[0].words)
    page = marked(tmp_path, lambda c: c.line(40, 215, 300, 260))
    assert [each.text for each in page.annotations] == [LINE_ACROSS]


SPACED = ["The area is 48 hectares.", "", "", BUFFER, "", "", "The period is 12 years."]
TYPED = "BT /F1 11 Tf 2 4 Td (%s) Tj ET"


@pytest.mark.parametrize(
    ("mark", "kind", "text", "touched"),
    [
        (note("Text", (5, 198, 21, 214), "Too high"), "note", "Too high", {"35%"}),
        (note("Text", (5, 5, 21, 21), "Not 48"), "note", "Not 48", {"48", "12"}),
        (note("Caret", (X1, 192, X1 + 6, 200), "25%"), "caret", "25%", {"35%"}),
        (note("Highlight", (X0, 199, X1, 212), "Check"), "note", "Check", {"35%"}),
        (note("FreeText", (X0, 214, 200, 228), "25%", TYPED % "25%"), "note", "25%", {"35%"}),
        (note("Stamp", (X0, 196, 170, 212), "", TYPED % "VOID"), "stamp", "VOID", {"35%"}),
        (note("Stamp", (40, 20, 99, 40), "Seen", TYPED % "FILED"), "stamp", "FILED", set()),
    ],
)
def test_a_note_touches_what_it_stands_by_or_quotes(tmp_path, mark, kind, text, touched):
    page = marked(tmp_path, mark, SPACED)
    (found,) = page.annotations
    assert (found.kind, found.text) == (kind, text)
    assert set(page.quote(found.words).split()) & {"48", "35%", "12"} == touched
    assert kind != "stamp" or text not in page.text


@pytest.mark.parametrize(("angle", "size", "grey"), [(40, 70, 0.8), (0, 70, 0.8), (30, 24, 0)])
def test_a_watermark_is_shown_as_a_stamp_and_is_no_part_of_the_text(tmp_path, angle, size, grey):
    def draw(canvas):
        canvas.translate(60, 200)
        canvas.rotate(angle)
        canvas.setFont("Helvetica", size)
        canvas.setFillGray(grey, 0.7)
        canvas.drawString(0, 0, "OLD")

    page = marked(tmp_path, draw)
    assert page.text.splitlines() == PROSE
    assert [(each.kind, each.text, each.words) for each in page.annotations] == [
        ("stamp", "OLD", [])
    ]


def scripted(markup):
    """Parts between bars that begin with ^ are raised, with _ lowered, and with ~ only small."""

    def draw(canvas):
        text = canvas.beginText(40, 100)
        for part in markup.split("|"):
            size, rise = {"^": (7, 4), "_": (7, -2), "~": (7, 0)}.get(part[0], (11, 0))
            text.setFont("Helvetica", size)
            text.setRise(rise)
            text.textOut(part.lstrip("^_~"))
        canvas.drawText(text)

    return draw


@pytest.mark.parametrize(
    ("markup", "text", "marks"),
    [
        ("is 17|^2| per cent", "is 17 per cent", ["²"]),
        ("is 35%|^4|.", "is 35%.", ["⁴"]),
        ("is 48 |^1,2| ha", "is 48 ha", ["¹˒²"]),
        ("is 9|^a| tCO|_2|e", "is 9 tCO2e", ["ᵃ"]),
        ("on 2|^nd| May", "on 2nd May", []),
        ("400 m|^2| or 3 t ha|^-1", "400 m² or 3 t ha⁻¹", []),
        ("1.2 x 10|^4| of |^13|C", "1.2 x 10⁴ of ¹³C", []),
        ("is 17|^1|/|_2|% or 3 |^3|/|~4| ha", "is 17½% or 3¾ ha", []),
        ("^1|35% is held", "1 35% is held", []),
    ],
)
def test_raised_characters_are_told_apart(tmp_path, markup, text, marks):
    page = marked(tmp_path, scripted(markup), [])
    assert (page.text, [word.mark for word in page.words if word.mark]) == (text, marks)


@pytest.mark.parametrize(("size", "up", "down"), [(7, 5, -4), (11, 6, -8)])
def test_a_stacked_fraction_is_one_figure(tmp_path, size, up, down):
    def draw(canvas):
        x = span("It is 17", "It is 17")[1] + 1
        canvas.drawString(40, 100, "It is 17")
        canvas.setFont("Helvetica", size)
        canvas.drawString(x, 100 + up, "1")
        canvas.drawString(x, 100 + down, "2")
        canvas.rect(x, 103, size * 0.56, 0.5, 0, 1)
        canvas.setFont("Helvetica", 11)
        canvas.drawString(x + size * 0.56 + 1, 100, "% of it.")

    assert marked(tmp_path, draw, []).text == "It is 17½% of it."


def test_a_typesetters_own_raised_figures_and_equations_are_read(tmp_path):
    source = "Leakage is 17#super[2] per cent#super[13].\n\n"
    source += "The buffer is $17 1/2 %$ or $1.5 times 10^4$ t."
    (page,) = read(tmp_path, typst.compile(source.encode()))
    words = with_marks_apart(page.words)
    assert " ".join(word.text for word in words) == (
        "Leakage is 17 per cent. The buffer is 17½% or 1.5 × 10⁴ t."
    )
    assert [word.mark for word in words if word.mark] == ["²", "¹³"]


@needs_tesseract
def test_a_mark_on_a_scan_does_not_become_a_digit(tmp_path):
    def draw(canvas):
        prose(canvas)
        scripted("The period is 7|^12| years in all.")(canvas)

    (page,) = read(tmp_path, pdf(pictured(scan(draw))))
    assert page.text.splitlines()[-1] == "The period is 7¹² years in all."


@needs_tesseract
def test_struck_text_on_a_scan_is_set_aside(tmp_path):
    def draw(canvas):
        prose(canvas, LONGER)
        canvas.setLineWidth(0.7)
        canvas.line(X0, Y, X1, Y)
        canvas.line(40, 253, span(PROSE[0], PROSE[0])[1], 253)
        canvas.line(40, 184.5, 200, 184.5)

    start, end = span("Hedges", LONGER[3])
    over_scan = note("StrikeOut", (start, 199, end, 212))
    (page,) = read(tmp_path, pdf(lambda c: (pictured(scan(draw))(c), over_scan(c))))
    left = [PROSE[1], BUFFER.replace("35% ", ""), LONGER[3].removeprefix("Hedges "), *LONGER[4:]]
    assert page.text.splitlines() == left
    assert len(struck(page)) == 3


@needs_tesseract
def test_a_fields_outline_on_a_map_is_not_struck_text(tmp_path):
    def draw(canvas):
        prose(canvas, LONGER)
        canvas.setLineWidth(1.5)
        for number, rise in enumerate((1.5, 2, 3, 4, 5, 6)):
            x, y = 40 + 110 * (number % 3), 60 + 50 * (number // 3)
            canvas.bezier(x, y - rise, x + 15, y + rise, x + 30, y - rise, x + 45, y + rise)
            canvas.lines([(x + 55, y - 9, x + 59, y), (x + 59, y, x + 75, y + rise / 3)])

    (page,) = read(tmp_path, pdf(pictured(scan(draw))))
    assert struck(page) == []


def test_a_subscript_that_is_drawn_last_stays_in_its_line(tmp_path):
    line = "The herd gives off 90 tonnes CO"
    _, end = span(line, line)

    def draw(canvas):
        canvas.drawString(40, 100, line)
        canvas.drawString(end + stringWidth("2", "Helvetica", 8), 100, "e a year, of which")
        canvas.drawString(40, 80, "most is methane.")
        canvas.setFont("Helvetica", 8)
        canvas.drawString(end, 97.5, "2")

    assert "90 tonnes CO 2 e a year" in marked(tmp_path, draw).text
