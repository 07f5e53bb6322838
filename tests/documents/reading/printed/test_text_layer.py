import io

import pypdfium2 as pdfium
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.lib.pdfencrypt import StandardEncryption

from documents.reading.lines import arrange
from documents.reading.model import Box, Method, Page, ReadOptions, UnreadableFile, Word
from documents.reading.pdf import PdfFile
from tests.documents.reading.printed.samples import (
    HEIGHT,
    PROSE,
    WIDTH,
    annotate,
    edited,
    ink_in,
    pdf,
    prose,
    read,
    word,
)


def test_a_sound_page_keeps_its_text_and_lines(tmp_path):
    (page,) = read(tmp_path, pdf(prose))
    assert (page.method, page.reasons, page.hidden) == (Method.TEXT, [], [])
    assert page.text.splitlines() == PROSE
    assert page.words[0].box.x0 == pytest.approx(40 / WIDTH, abs=0.002)
    assert page.words[0].box.y1 == pytest.approx((HEIGHT - 250 + 2.2) / HEIGHT, abs=0.002)


def test_words_carry_size_weight_slant_and_colour(tmp_path):
    def draw(canvas):
        canvas.setFont("Times-Bold", 16)
        canvas.drawString(40, 250, "Heading")
        canvas.setFont("Helvetica-Oblique", 5)
        canvas.setFillColorRGB(0, 0, 1)
        canvas.scale(2, 2)
        canvas.drawString(20, 100, "Instruction")

    (page,) = read(tmp_path, pdf(draw))
    styles = [(word.size, word.bold, word.italic, word.color) for word in page.words]
    assert styles == [(16, True, False, 0), (10, False, True, 0x0000FF)]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_boxes_lie_on_their_ink_when_the_page_is_cropped_and_rotated(tmp_path, rotation):
    def crop_and_rotate(page):
        page.set_cropbox(25, 120, 400, 280)
        page.set_rotation(rotation)

    (page,) = read(tmp_path, edited(pdf(prose), crop_and_rotate))
    with PdfFile(tmp_path / "file", ReadOptions()) as file:
        image = file.render(1, 2)
    assert page.text.splitlines() == PROSE
    assert (page.turn, page.method) == (-rotation % 360, Method.TEXT)
    assert image.size == (2 * page.width, 2 * page.height)
    assert min(ink_in(image, word.box) for word in page.words) > 0.08
    assert page.upright(page.words[0].box).x0 == pytest.approx(15 / 375, abs=0.003)


def test_overprinted_bold_is_not_doubled(tmp_path):
    def draw(canvas):
        for shift in (0, 0.4):
            prose(canvas, PROSE * 2, top=250 + shift)

    (page,) = read(tmp_path, pdf(draw))
    assert page.text.splitlines() == PROSE * 2


def test_lines_are_in_reading_order_whatever_the_order_of_drawing(tmp_path):
    def draw(canvas):
        canvas.drawString(40, 20, "Footer")
        prose(canvas, ["The buffer is        of each issue.", "Second line."])
        canvas.drawString(103, 250, "15%")
        canvas.drawString(40, 280, "Header")

    lines = ["Header", "The buffer is 15% of each issue.", "Second line.", "Footer"]
    assert read(tmp_path, pdf(draw))[0].text.splitlines() == lines


def test_two_columns_are_read_one_after_the_other(tmp_path):
    def draw(canvas):
        for x, side in [(40, "left"), (220, "right")]:
            for row in range(3):
                canvas.drawString(x, 250 - 14 * row, f"{side} {row}")

    lines = [f"{side} {row}" for side in ("left", "right") for row in range(3)]
    assert read(tmp_path, pdf(draw))[0].text.splitlines() == lines


@given(st.lists(st.tuples(st.floats(0, 0.8), st.floats(0, 0.9), st.floats(0, 0.1)), max_size=25))
def test_arranging_loses_no_word_and_keeps_each_line_together(places):
    words = [Word(str(n), Box(x, y, x + 2 * h, y + h)) for n, (x, y, h) in enumerate(places)]
    arranged = arrange(Page(1), words)
    assert sorted(word.text for word in arranged) == sorted(word.text for word in words)
    assert [word.line for word in arranged] == sorted(word.line for word in arranged)


def test_rules_are_the_edges_that_can_be_seen(tmp_path):
    def draw(canvas):
        prose(canvas)
        canvas.line(40, 150, 300, 150)
        canvas.setFillGray(0.8)
        canvas.rect(40, 40, 200, 60, stroke=0, fill=1)
        canvas.rect(45, 50, 190, 12, stroke=0, fill=1)
        canvas.setFillGray(1)
        canvas.rect(300, 40, 60, 60, stroke=0, fill=1)

    (page,) = read(tmp_path, pdf(draw))
    level = [rule for rule in page.rules if rule.x1 - rule.x0 > 0.1]
    assert sorted(round((rule.y0 + rule.y1) / 2 * HEIGHT) for rule in level) == [150, 200, 260]
    assert len(page.rules) == 5


def test_tick_boxes_of_a_symbol_font_are_kept(tmp_path):
    def draw(canvas):
        prose(canvas, ["o", "x"], "Vera")
        canvas.setFont("Helvetica", 11)
        canvas.drawString(50, 250, "Leased")
        canvas.drawString(50, 234, "Owned")

    data = pdf(draw).replace(b"BitstreamVeraSans-Roman", b"Wingdings-Regular      ")
    assert read(tmp_path, data)[0].text == "☐ Leased\n☒ Owned"


@pytest.mark.parametrize("rotation", [0, 90])
def test_filled_fields_are_read_where_they_stand(tmp_path, rotation):
    def draw(canvas):
        prose(canvas, ["Owner:", "", "Tenure:", "", "", "Signed in good faith."])
        form = canvas.acroForm
        form.textfield(name="owner", value="Ida Marsh", x=120, y=245, width=150, height=18)
        form.textfield(name="old", value="Someone Else", x=120, y=100, annotationFlags="hidden")
        for x, ticked, label in [(120, False, "Leased"), (220, True, "Owned")]:
            form.checkbox(name=label, checked=ticked, x=x, y=216, size=12)
            canvas.drawString(x + 18, 218, label)

    (page,) = read(tmp_path, edited(pdf(draw), lambda page: page.set_rotation(rotation)))
    lines = ["Owner: Ida Marsh", "Tenure: ☐ Leased ☒ Owned", "Signed in good faith."]
    assert page.text.splitlines() == lines


def test_a_note_typed_onto_the_page_is_read(tmp_path):
    def draw(canvas):
        prose(canvas)
        annotate(canvas, (40, 100, 240, 120), "BT /F1 11 Tf 0 5 Td (Withdrawn in May) Tj ET")

    (page,) = read(tmp_path, pdf(draw))
    assert page.text.splitlines() == [*PROSE, "Withdrawn in May"]
    assert word(page, "Withdrawn").box.x0 == pytest.approx(40 / WIDTH, abs=0.01)


def test_an_update_appended_as_signing_does_is_read(tmp_path):
    updated = io.BytesIO()
    with pdfium.PdfDocument(pdf(prose)) as document:
        document.new_attachment("lease.pdf").set_data(b"%PDF")
        document.save(updated, flags=pdfium.raw.FPDF_INCREMENTAL)
    (page,) = read(tmp_path, updated.getvalue())
    assert page.text.splitlines() == PROSE


def test_a_pdf_that_opens_without_a_password_is_read(tmp_path):
    locked = StandardEncryption("", ownerPassword="owner", canCopy=0, strength=128)
    assert read(tmp_path, pdf(prose, encrypt=locked))[0].text.splitlines() == PROSE


@pytest.mark.parametrize("padding", [b"\r\n", b"\0" * 10_000, b"\n% signed by a gateway\n"])
def test_padding_after_the_end_is_no_damage(tmp_path, padding):
    assert read(tmp_path, pdf(prose) + padding)[0].text.splitlines() == PROSE


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(prose, encrypt="secret"), "password-protected"),
        (pdf(prose, prose)[:900], "truncated"),
        (pdf(prose, prose)[:-40], "truncated"),
        (pdf(prose) + b"9 0 obj\n<< /Length 900 >>\nstream\nBT", "truncated"),
        (b"%PDF-1.7\nnothing\n%%EOF", "damaged"),
    ],
    ids=["password", "half", "end", "update", "empty"],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, data, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(tmp_path, data)
