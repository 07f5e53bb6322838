import pytest

from documents.reading.model import Box, ReadOptions
from documents.reading.pixels import read_print
from tests.documents.reading.printed.samples import (
    ENGINES,
    PROSE,
    edited,
    pdf,
    prose,
    read,
    with_wrong_map,
    word,
)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_print_is_read_whatever_the_text_layer_claims(tmp_path, engine):
    (page,) = read(tmp_path, with_wrong_map(PROSE, {"5": "8"}))
    places = [(1, word(page, text).box) for text in ("38%", "14/03/2024,")]
    nowhere = [(1, Box(0.5, 0.8, 0.6, 0.84)), (2, places[0][1])]
    printed = read_print(
        tmp_path / "file", places + nowhere, options=ReadOptions(ocr_engine=engine)
    )
    assert [each and each.text for each in printed] == ["35%", "14/03/2024,", None, None]
    assert printed[0].confidence > 0.8


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_print_is_read_light_on_dark_and_on_a_rotated_page(tmp_path, rotation):
    def draw(canvas):
        canvas.rect(0, 150, 420, 150, fill=1)
        canvas.setFillGray(1)
        prose(canvas, ["Held for 1 year, or 10 at 9% and 16.90 in all"])

    (page,) = read(tmp_path, edited(pdf(draw), lambda page: page.set_rotation(rotation)))
    values = ["1", "10", "9%", "16.90"]
    printed = read_print(tmp_path / "file", [(1, word(page, text).box) for text in values])
    assert [each.text for each in printed] == values
