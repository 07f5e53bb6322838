"""Which words of a document are passages, and what each is read with."""

import pytest

from documents.reading.reader import read_file
from reviews.pipeline.text.passages import passages_of
from tests.reviews.pipeline.drafting import reading_of


@pytest.mark.parametrize(
    ("rows", "columns", "kept"),
    [
        (59, 8, [*range(1, 60)]),
        (100, 7, [*range(1, 55), *range(96, 101)]),
        (100, 8, [*range(1, 12), *range(96, 101)]),
    ],
)
def test_a_long_table_gives_its_first_and_last_rows_and_a_wide_one_fewer(
    tmp_path, rows, columns, kept
):
    lines = [[f"Column {at}" for at in range(columns)]]
    lines += [[str(row)] * columns for row in range(1, rows + 1)]
    (tmp_path / "data.csv").write_text("\n".join(map(",".join, lines)))
    firsts = [each.text.split()[0] for each in passages_of(read_file(tmp_path / "data.csv"), 60)]
    assert [int(first) for first in firsts if first.isdigit()] == kept


def test_a_short_reply_is_read_with_the_forms_question_and_quoted_without_it():
    lines = [
        *("# Permits", "? Tick one. Is a permit needed?", "☐ Yes ☒ No", "It is a garden."),
        *("? Who checks the work?", "An engineer of the county comes in every spring."),
        *("# Is it safe?", "Yes."),
    ]
    passages = passages_of(reading_of("\n".join(lines)))
    assert [each.labelled_text for each in passages] == [
        *("Is a permit needed? ☒ No", "It is a garden."),
        *("An engineer of the county comes in every spring.", "Yes."),
    ]
    assert passages[0].text.strip() == "☒ No"
