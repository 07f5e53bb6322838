import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from documents.reading.images import ImageFile
from documents.reading.model import Method, Page, ReadOptions, UnreadableFile
from documents.reading.ocr.choice import engine_named
from documents.reading.ocr.scan import fill_page
from documents.reading.ocr.tesseract import Tesseract, installed_languages
from tests.documents.reading.printed.samples import (
    ENGINES,
    LONGER,
    PROSE,
    crooked,
    ink_in,
    prose,
    scan,
    word,
)

ORIENTATION = 0x0112


def read(folder, image, kind="PNG", engine="auto", **saving):
    image.save(folder / "file", kind, **saving)
    with ImageFile(folder / "file", ReadOptions(ocr_engine=engine)) as file:
        return [file.read_page(number) for number in range(1, file.page_count + 1)]


@pytest.mark.parametrize(("turn", "skew"), [(0, -4), (90, 1.5), (180, 0), (270, -2)])
def test_a_page_is_turned_and_straightened_and_its_boxes_are_as_shown(tmp_path, turn, skew):
    image = crooked(scan(prose), turn + skew)
    (page,) = read(tmp_path, image)
    assert page.text.splitlines() == PROSE
    assert (page.turn, page.skew) == (turn, pytest.approx(skew, abs=0.15))
    assert min(ink_in(image, word.box) for word in page.words) > 0.06
    starts = [page.upright(word(page, text).box).x0 for text in ("The", "Sampling", "A")]
    assert max(starts) - min(starts) < 0.004


@pytest.mark.parametrize("engine", ENGINES)
def test_a_faint_coarse_photo_in_a_shadow_is_read(tmp_path, engine):
    grey = 150 + np.asarray(scan(prose, dpi=110)) * (100 / 255)
    shaded = grey * np.linspace(0.55, 1, grey.shape[1])
    (page,) = read(tmp_path, Image.fromarray(shaded.astype(np.uint8)), "JPEG", engine, quality=85)
    assert page.text.splitlines() == PROSE
    assert "enlarged" in page.reasons[-1]
    assert "contrast" in page.reasons[-1]


ACCENTED = [
    "A área de plantação pertence aos irmãos Gonçalves.",
    "El dueño firmó la declaración según el artículo.",
    "Le maraîcher a semé du blé près de la forêt.",
    "Zemědělec půdu měří každý čtvrtý týden.",
    "Môj sused nemá žiadne ďalšie mäso.",
]


def typed(lines):
    image = Image.new("L", (1100, 100 + 50 * len(lines)), 255)
    font = ImageFont.truetype("DejaVuSerif.ttf", 30)
    ImageDraw.Draw(image).multiline_text((60, 50), "\n".join(lines), font=font, spacing=20)
    return image


def test_scans_keep_their_accents_where_tesseract_has_only_english():
    page = Page(1)
    reader = Tesseract(["eng"]) if "eng" in installed_languages() else engine_named("rapidocr")
    fill_page(page, np.asarray(typed(ACCENTED)), reader)
    assert page.text.splitlines() == ACCENTED


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("por", [ACCENTED[0], "Não há criação de gado nas várzeas."]),
        ("slk", ["Roľník má šesť kráv a žiadne ďalšie zvieratá.", "Účasť je dobrovoľná."]),
    ],
)
def test_a_scan_is_read_in_the_installed_language_that_suits_it(tmp_path, language, lines):
    if language not in installed_languages():
        pytest.skip(f"Tesseract has no {language} here")
    assert read(tmp_path, typed(lines))[0].text.splitlines() == lines


def test_a_language_that_is_asked_for_and_missing_is_named(tmp_path, monkeypatch):
    engine_named("auto")  # It is kept, and must not be chosen under this setting.
    monkeypatch.setenv("ASSAY_OCR_LANGUAGES", "eng+xyz")
    (page,) = read(tmp_path, typed(PROSE[:1]))
    assert page.text == PROSE[0]
    assert any("xyz, which Tesseract does not have" in reason for reason in page.reasons)


def test_small_signs_in_figures_are_read_by_their_shape(tmp_path):
    lines = ["Field A holds 1,204.5 t in 2019–2023", "Field B holds 0.75 t in 2021–2024"]
    assert read(tmp_path, scan(lambda canvas: prose(canvas, lines)))[0].text.splitlines() == lines


def test_a_speckled_copy_is_cleaned(tmp_path):
    grey = np.array(scan(prose))
    grey[np.random.default_rng(1).random(grey.shape) < 0.004] = 0
    (page,) = read(tmp_path, Image.fromarray(grey))
    assert page.text.splitlines() == PROSE
    assert "specks" in page.reasons[-1]


def test_a_crooked_sheet_on_a_dark_desk_is_read(tmp_path):
    photo = np.asarray(ImageOps.expand(crooked(scan(prose), -6), 150, fill=40))
    grainy = photo * 0.8 + np.random.default_rng(1).normal(0, 4, photo.shape)
    (page,) = read(tmp_path, Image.fromarray(grainy.clip(0, 255).astype(np.uint8)))
    assert page.text.splitlines() == PROSE


def test_light_writing_on_a_dark_page_is_read(tmp_path):
    assert read(tmp_path, ImageOps.invert(scan(prose)))[0].text.splitlines() == PROSE


def test_size_italics_and_bold_are_measured(tmp_path):
    def draw(canvas):
        canvas.setFont("Helvetica-Bold", 16)
        canvas.drawString(40, 270, "Land tenure")
        prose(canvas, ["Describe who holds the land."], "Helvetica-Oblique")
        prose(canvas, top=230)

    (page,) = read(tmp_path, scan(draw), dpi=(200, 200))
    assert [word.text for word in page.words if word.bold] == ["Land", "tenure"]
    assert " ".join(w.text for w in page.words if w.italic) == "Describe who holds the land."
    assert word(page, "tenure").size == pytest.approx(16, rel=0.1)
    assert word(page, "river").size == pytest.approx(11, rel=0.1)


@pytest.mark.parametrize(("engine", "grey"), [("auto", 0.25), ("auto", 0.7), ("rapidocr", 0.25)])
def test_a_ruled_table_keeps_its_rules_its_dark_header_and_its_lone_figures(tmp_path, engine, grey):
    rows = [("Field", "Cores"), ("Orchard", "1"), ("Paddock", "7"), ("Meadow", "12")]

    def draw(canvas):
        canvas.setFillGray(grey)
        canvas.rect(40, 240, 240, 20, fill=1)
        canvas.grid([40, 160, 280], [180, 200, 220, 240, 260])
        for number, (name, count) in enumerate(rows):
            canvas.setFillGray(0 if number else 1)
            canvas.drawString(44, 246 - 20 * number, name)
            canvas.drawString(200, 246 - 20 * number, count)

    (page,) = read(tmp_path, crooked(scan(draw), 1), engine=engine)
    assert page.text.splitlines() == [" ".join(row) for row in rows]
    assert sum(rule.x1 - rule.x0 > 0.5 for rule in page.rules) == 5
    assert sum(rule.y1 - rule.y0 > 0.15 for rule in page.rules) == 3


def test_tick_boxes_underlines_and_rows_of_dots(tmp_path):
    def draw(canvas):
        prose(canvas, ["Keeping sheep by the quay", "Ownership" + "." * 60 + "4"])
        canvas.setLineWidth(0.6)
        canvas.line(40, 248.5, 175, 248.5)
        for y, label in [(200, "Leased from the DOE"), (180, "Owned outright")]:
            canvas.rect(40, y, 8, 8)
            canvas.drawString(54, y, label)
        canvas.lines([(40, 180, 48, 188), (40, 188, 48, 180)])

    assert read(tmp_path, scan(draw))[0].text.splitlines() == [
        "Keeping sheep by the quay",
        "Ownership .... 4",
        "☐ Leased from the DOE",
        "☒ Owned outright",
    ]


def test_two_columns_of_prose_are_not_mixed(tmp_path):
    left, right = "the sheep graze by the river", "and cattle stand in the yard"

    def draw(canvas):
        for row in range(9):
            canvas.drawString(40, 270 - 14 * row, left)
            canvas.drawString(210, 270 - 14 * row, right)

    assert read(tmp_path, scan(draw))[0].text.splitlines() == [left] * 9 + [right] * 9


def test_writing_that_cannot_be_made_out_is_a_failed_page_not_an_empty_one(tmp_path):
    blurred = scan(lambda canvas: prose(canvas, LONGER)).filter(ImageFilter.GaussianBlur(7))
    (page,) = read(tmp_path, blurred)
    assert (page.method, page.words) == (Method.FAILED, [])


def test_a_blank_scan_is_read_and_has_no_words(tmp_path):
    grain = np.random.default_rng(1).normal(235, 5, (900, 700)).clip(0, 255).astype(np.uint8)
    (page,) = read(tmp_path, Image.fromarray(grain))
    assert (page.method, page.words) == (Method.OCR, [])


def test_a_photo_is_shown_the_way_its_camera_says(tmp_path):
    tags = Image.Exif()
    tags[ORIENTATION] = 6
    (page,) = read(tmp_path, scan(prose).rotate(90, expand=True), "JPEG", exif=tags)
    assert (page.turn, page.width > page.height, page.text.splitlines()) == (0, True, PROSE)


def test_every_page_of_a_tiff_is_read(tmp_path):
    first, second = (scan(lambda canvas, n=n: prose(canvas, [PROSE[n]]), 300) for n in (0, 1))
    bilevel = [image.convert("1", dither=Image.Dither.NONE) for image in (first, second)]
    saving = {"save_all": True, "append_images": bilevel[1:], "compression": "group4"}
    assert [page.text for page in read(tmp_path, bilevel[0], "TIFF", **saving)] == PROSE[:2]


@pytest.mark.parametrize("kind", ["transparent", "16 bits"])
def test_unusual_pixels_are_shown_as_a_viewer_shows_them(tmp_path, kind):
    plain = scan(prose, 72)
    if kind == "transparent":
        image = Image.merge("LA", [Image.new("L", plain.size), ImageOps.invert(plain)])
    else:
        image = Image.fromarray(np.asarray(plain).astype(np.uint16) * 257)
    image.save(tmp_path / "file", "PNG", dpi=(144, 144))
    with ImageFile(tmp_path / "file", ReadOptions()) as file:
        shown = file.render(1, 2).convert("L")
    assert np.abs(np.asarray(shown, int) - np.asarray(plain)).max() <= 1


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
def test_a_picture_that_is_cut_short_says_so(tmp_path, kind):
    path = tmp_path / "file"
    scan(prose).save(path, kind)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(UnreadableFile, match="cut short"), ImageFile(path, ReadOptions()) as file:
        file.read_page(1)


def test_too_many_pixels_are_refused_before_decoding(tmp_path):
    path = tmp_path / "file"
    Image.new("L", (1, 1)).save(path, "PNG")
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(UnreadableFile, match="30,000 by 30,000 pixels"):
        ImageFile(path, ReadOptions())
