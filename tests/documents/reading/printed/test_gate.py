import string

import pytest
from PIL import Image, ImageDraw

from documents.reading.model import Method, ReadOptions, UnreadableFile
from documents.reading.ocr import choice
from documents.reading.ocr.choice import engine_named
from documents.reading.pdf import PdfFile
from tests.corpus import corpus_file
from tests.documents.reading.printed.samples import (
    ENGINES,
    LONGER,
    PROSE,
    pdf,
    pictured,
    prose,
    read,
    scan,
    with_wrong_map,
    word,
)

WRONG_MAPS = {
    "shifted": {letter: chr(ord(letter) - 29) for letter in string.ascii_letters},
    "swapped letters": dict(zip("ehpl", "hela", strict=True)),
    "figures only": dict(zip("2345", "sgzu", strict=True)),
    "stops only": {".": "'", ",": "^"},
    "private codes": {letter: chr(0xE000 + ord(letter)) for letter in string.ascii_letters},
    "another script": {letter: chr(0x4E00 + ord(letter)) for letter in string.ascii_letters},
}


@pytest.mark.parametrize("wrong", WRONG_MAPS)
def test_a_font_that_names_the_wrong_characters_is_read_by_ocr(tmp_path, wrong):
    (page,) = read(tmp_path, with_wrong_map(PROSE[1:], WRONG_MAPS[wrong]))
    assert page.method is Method.OCR
    assert "font" in page.reasons[0]
    assert page.text.splitlines() == PROSE[1:]
    assert {(word.size, word.ocr) for word in page.words} == {(11, True)}


def test_where_only_a_heading_is_broken_the_rest_keeps_its_text(tmp_path):
    (page,) = read(tmp_path, with_wrong_map(["Land Ownership"], WRONG_MAPS["shifted"], LONGER))
    assert (page.method, page.text.splitlines()) == (Method.TEXT, ["Land Ownership", *LONGER])
    assert [word.text for word in page.words if word.ocr] == ["Land", "Ownership"]
    assert "font" in page.reasons[0]


def test_a_scan_with_a_line_of_text_stamped_on_it_is_still_a_scan(tmp_path):
    def draw(canvas):
        pictured(scan(lambda sheet: prose(sheet, LONGER * 2)))(canvas)
        canvas.drawString(40, 280, "Received in good order")

    (page,) = read(tmp_path, pdf(draw))
    assert page.method is Method.OCR
    assert page.text.splitlines() == ["Received in good order", *LONGER * 2]


@pytest.mark.parametrize(
    "line",
    [
        "A área de plantação é propriedade da família Gonçalves, em São João.",
        "Šárka Žáková má úzký pás polí.",
        "tCO2e/ha £1,200.50 (x_1*y^2) [C06-006] a@b.org 45° «ok» ±3 µg",
    ],
)
@pytest.mark.parametrize("font", ["Vera", "Times-Italic", "Courier"])
def test_sound_pages_are_left_alone_in_any_language(tmp_path, line, font):
    (page,) = read(tmp_path, pdf(lambda canvas: prose(canvas, [line[:50]], font)))
    assert (page.method, page.text) == (Method.TEXT, line[:50].strip())


def test_each_page_has_its_own_gate(tmp_path):
    pages = read(tmp_path, pdf(prose, pictured(scan(prose)), lambda canvas: None))
    assert [page.method for page in pages] == [Method.TEXT, Method.OCR, Method.TEXT]
    assert pages[1].text == pages[0].text
    assert [page.reasons[:1] for page in pages] == [
        [],
        ["The page has no text layer."],
        ["The page is blank."],
    ]


@pytest.mark.parametrize("under", [False, True])
def test_a_scanners_text_is_replaced_and_is_not_called_hidden(tmp_path, under):
    def draw(canvas):
        if not under:
            pictured(scan(prose))(canvas)
        text = canvas.beginText(40, 250)
        text.setTextRenderMode(0 if under else 3)
        text.textLines("Tbe ho1ding\nA buffer of 85%")
        canvas.drawText(text)
        if under:
            pictured(scan(prose))(canvas)

    (page,) = read(tmp_path, pdf(draw))
    assert (page.text.splitlines(), page.hidden) == (PROSE, [])
    assert "scanner" in page.reasons[0]


@pytest.mark.parametrize("engine", ENGINES)
def test_ocr_of_every_page_can_be_asked_for(tmp_path, engine):
    (page,) = read(tmp_path, pdf(prose), ocr_every_page=True, ocr_engine=engine)
    assert (page.method, page.text.splitlines()) == (Method.OCR, PROSE)
    assert all(0.6 < word.confidence <= 1 for word in page.words)


def test_without_tesseract_rapidocr_reads_unless_tesseract_was_asked_for(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    choose = choice.engine_named.__wrapped__
    assert choose("auto").name == "RapidOCR"
    with pytest.raises(UnreadableFile, match="Tesseract"):
        choose("tesseract")


def test_the_operators_choice_of_engine_holds_wherever_none_is_named(monkeypatch):
    monkeypatch.setenv("ASSAY_OCR_ENGINE", "rapidocr")
    assert choice.engine_named.__wrapped__("auto").name == "RapidOCR"


def map_of_a_farm():
    def draw(canvas):
        canvas.setFillGray(0.85)
        canvas.rect(0, 0, 200, 100, stroke=0, fill=1)
        canvas.setFillGray(0.25)
        canvas.rect(90, 5, 105, 50, stroke=0, fill=1)
        canvas.setFont("Helvetica", 7)
        canvas.drawString(10, 80, "Area 61.45 ha")
        canvas.drawString(130, 80, "North gate")
        canvas.setFillGray(1)
        canvas.drawString(110, 28, "Long meadow")

    image = scan(draw, size=(200, 100))
    ImageDraw.Draw(image).line([(10, 250), (120, 110), (220, 200)], 60, 3)
    return image


@pytest.mark.parametrize("engine", ENGINES)
def test_a_large_picture_on_a_text_page_is_read(tmp_path, engine):
    def draw(canvas):
        prose(canvas)
        pictured(map_of_a_farm(), (100, 50, 200, 100))(canvas)

    (page,) = read(tmp_path, pdf(draw), ocr_engine=engine)
    assert page.method is Method.TEXT
    assert page.text.splitlines() == [*PROSE, "Area 61.45 ha", "North gate", "Long meadow"]
    area = word(page, "61.45")
    assert (area.picture, area.ocr, page.words[0].picture) == (True, True, False)
    assert area.box[:2] == pytest.approx((127 / 420, 164 / 300), abs=0.01)


def test_a_repeated_logo_is_read_only_once(tmp_path):
    logo = scan(lambda canvas: canvas.drawString(10, 20, "Brook Registry"), size=(120, 50))

    def draw(canvas):
        prose(canvas)
        pictured(logo, (40, 40, 120, 50))(canvas)

    pages = read(tmp_path, pdf(draw, draw, draw))
    assert ["Registry" in page.text for page in pages] == [True, False, False]
    assert "logo" in pages[2].reasons[0]


def test_a_photo_without_writing_costs_almost_no_ocr(tmp_path, monkeypatch):
    given = []
    engine = engine_named("auto")
    monkeypatch.setattr(engine, "read_in_its_language", given.append)
    monkeypatch.setattr(
        engine, "read_lines", lambda images: [given.append(i) or [] for i in images]
    )

    def draw(canvas):
        prose(canvas)
        pictured(Image.effect_mandelbrot((500, 300), (-1, 0, -0.5, 0.4), 80), (40, 20, 300, 170))(
            canvas
        )

    assert read(tmp_path, pdf(draw))[0].text.splitlines() == PROSE
    assert sum(image.size for image in given) < 0.05 * 300 * 170 * 2.5**2


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("name", "number", "method", "shown"),
    [
        ("odd-files/czech-broken-map.pdf", 1, Method.TEXT, "Peněžní prostředky"),
        ("odd-files/font-without-map.pdf", 1, Method.OCR, "Phone"),
        ("botany-farm/4997Botany22 Public Project Plan.pdf", 9, Method.TEXT, "82.08"),
    ],
)
def test_real_pages(name, number, method, shown):
    with PdfFile(corpus_file(f"documents/{name}"), ReadOptions()) as file:
        page = file.read_page(number)
    assert page.method is method
    assert shown in page.text
