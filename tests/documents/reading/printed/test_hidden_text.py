import pytest
from PIL import Image

from tests.documents.reading.printed.samples import PROSE, annotate, pdf, pictured, prose, read

CLAIM = "All tests are met."


def write(canvas, x=40):
    canvas.drawString(x, 100, CLAIM)


def panel(canvas, grey, alpha=1):
    canvas.saveState()
    canvas.setFillGray(grey, alpha)
    canvas.rect(30, 90, 200, 30, stroke=0, fill=1)
    canvas.restoreState()


def white(canvas):
    canvas.setFillGray(1)
    write(canvas)


def nearly_white(canvas):
    canvas.setFillGray(0.98)
    write(canvas)


def black_on_black(canvas):
    panel(canvas, 0)
    write(canvas)


def transparent(canvas):
    canvas.setFillAlpha(0.01)
    write(canvas)


def painted_over(canvas):
    write(canvas)
    panel(canvas, 1)


def under_a_picture(canvas):
    write(canvas)
    pictured(Image.new("L", (40, 10), 200), (30, 90, 200, 30))(canvas)


def under_an_annotation(canvas):
    write(canvas)
    annotate(canvas, (30, 90, 230, 120), "1 g 0 0 200 30 re f")


def not_drawn(canvas):
    text = canvas.beginText(40, 100)
    text.setTextRenderMode(3)
    text.textOut(CLAIM)
    canvas.drawText(text)


def off_the_page(canvas):
    write(canvas, x=500)


def tiny(canvas):
    canvas.setFont("Helvetica", 0.5)
    write(canvas)


def clipped(canvas):
    window = canvas.beginPath()
    window.rect(300, 10, 20, 20)
    canvas.clipPath(window, stroke=0)
    write(canvas)


def white_on_dark(canvas):
    panel(canvas, 0.2)
    white(canvas)


def highlighted(canvas):
    write(canvas)
    panel(canvas, 0.7, alpha=0.4)


def pale(canvas):
    canvas.setFillGray(0.85)
    write(canvas)


def red_on_green(canvas):
    canvas.setFillColorRGB(0, 0.5, 0)
    canvas.rect(30, 90, 200, 30, stroke=0, fill=1)
    canvas.setFillColorRGB(1, 0, 0)
    write(canvas)


def page_with(folder, trick):
    def draw(canvas):
        prose(canvas)
        trick(canvas)

    return read(folder, pdf(draw))[0]


@pytest.mark.parametrize(
    ("trick", "reason"),
    [
        (white, "colour"),
        (nearly_white, "colour"),
        (black_on_black, "colour"),
        (transparent, "colour"),
        (painted_over, "covered"),
        (under_a_picture, "covered"),
        (under_an_annotation, "covered"),
        (not_drawn, "not to be drawn"),
        (off_the_page, "off the page"),
        (tiny, "too small"),
        (clipped, "clipped"),
    ],
)
def test_text_that_cannot_be_seen_is_reported_and_is_not_among_the_words(tmp_path, trick, reason):
    page = page_with(tmp_path, trick)
    assert page.text.splitlines() == PROSE
    (hidden,) = page.hidden
    assert hidden.text == CLAIM
    assert reason in hidden.reason


@pytest.mark.parametrize("style", [white_on_dark, highlighted, pale, red_on_green])
def test_text_that_shows_is_kept(tmp_path, style):
    page = page_with(tmp_path, style)
    assert (page.text.splitlines(), page.hidden) == ([*PROSE, CLAIM], [])


def test_a_correction_written_over_a_patch_replaces_what_is_under_it(tmp_path):
    def correct(canvas):
        painted_over(canvas)
        canvas.drawString(40, 100, "One test has failed.")

    page = page_with(tmp_path, correct)
    assert page.text.splitlines() == [*PROSE, "One test has failed."]
    assert [hidden.text for hidden in page.hidden] == [CLAIM]


def test_a_white_digit_is_no_part_of_a_number(tmp_path):
    def pad(canvas):
        text = canvas.beginText(40, 100)
        text.textOut("Years: 1")
        text.setFillGray(1)
        text.textOut("0")
        canvas.drawText(text)

    page = page_with(tmp_path, pad)
    assert (page.words[-1].text, page.hidden[0].text) == ("1", "0")


def test_a_page_of_nothing_but_hidden_text_is_blank(tmp_path):
    (page,) = read(tmp_path, pdf(white))
    assert (page.words, page.reasons, len(page.hidden)) == ([], ["The page is blank."], 1)


@pytest.mark.parametrize(
    "drawn", [b"/OC /Off BDC %s EMC" % b"BT /F 11 Tf 40 100 Td (Met) Tj ET", b"/X Do"]
)
def test_text_on_a_layer_that_is_switched_off_is_hidden(tmp_path, drawn):
    data = b"""%%PDF-1.7
    1 0 obj <</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>>> endobj
    2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]/MediaBox[0 0 420 300]>> endobj
    3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Properties<</Off 5 0 R>>
      /XObject<</X 6 0 R>>/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
    4 0 obj <<>> stream\nBT /F 11 Tf 40 200 Td (Shown) Tj ET %s\nendstream endobj
    5 0 obj <</Type/OCG/Name(Draft)>> endobj
    6 0 obj <</Subtype/Form/BBox[0 0 420 300]/OC 5 0 R>> stream
      BT /F 11 Tf 40 100 Td (Met) Tj ET\nendstream endobj
    trailer <</Root 1 0 R>>\n%%%%EOF"""
    (page,) = read(tmp_path, data % drawn)
    assert (page.text, [hidden.text for hidden in page.hidden]) == ("Shown", ["Met"])
