"""Reading order where text stands side by side."""

import pytest

from documents.reading.layout import lay_out
from documents.reading.model import Reading
from tests.documents.reading.printed.samples import pdf, read

LEFT = ["The flock was counted twice", "and the loss comes to about", "17% of the lambs born."]
RIGHT = ["The tenant and owner agree", "that the reserve will hold", "35% of each issue."]
LAST = ["Hedges are cut in the late", "winter, and never in more than", "1 year of three."]
ABOVE = "This opening line runs right across the page, from one margin to the other."


def paragraphs(folder, columns, order, drop=0):
    def draw(canvas):
        canvas.drawString(20, 280, ABOVE)
        lines = [
            (row, side, text) for side, some in enumerate(columns) for row, text in enumerate(some)
        ]
        for row, side, text in sorted(lines) if order == "across" else lines:
            canvas.drawString(20 + 170 * side, 240 - 14 * row - drop * side, text)
        canvas.drawString(20, 120, ABOVE)

    (page,) = read(folder, pdf(draw, size=(560, 300)))
    lay_out(Reading("pdf", [page]))
    first, *middle, last = [page.quote(block.words) for block in page.blocks]
    assert first == last == ABOVE
    return middle


@pytest.mark.parametrize("drop", [0, 6])
@pytest.mark.parametrize("order", ["across", "down"])
@pytest.mark.parametrize("columns", [[LEFT, RIGHT], [LEFT, RIGHT, LAST]])
def test_short_columns_are_read_one_after_the_other(tmp_path, columns, order, drop):
    assert paragraphs(tmp_path, columns, order, drop) == [" ".join(some) for some in columns]


@pytest.mark.parametrize("order", ["across", "down"])
def test_a_sentence_runs_on_in_the_next_column(tmp_path, order):
    left = [*LEFT[:2], "the same as the reserve, at"]
    right = ["35% of each issue, which the", "tenant and the owner agree", "to hold for ten years."]
    assert paragraphs(tmp_path, [left, right], order) == [" ".join(left + right)]


def test_labels_stay_beside_their_answers(tmp_path):
    labels = ["Name of the owner", "Share in the reserve", "Start of the project"]
    answers = ["Ida Marsh and sons", "35% of each issue", "14 March 2024"]
    read_as = " ".join(paragraphs(tmp_path, [labels, answers], "across"))
    assert read_as == " ".join(map(" ".join, zip(labels, answers, strict=True)))
