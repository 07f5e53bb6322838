"""Whatever a page holds, each word is used once or set aside with a reason."""

from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.reading.tables import cells, find_tables
from documents.reading.tables.ledger import Ledger, LedgerError
from tests.documents.reading.tables.printing import Sheet, texts

STAGES = ["rows", "regions", "columns", "cells", "joining"]
TEXTS = [
    *("12.5", "1,040", "2022", "7", "-", "$", "•", "a)", "......", "------------", "x = y + z"),
    *("Total", "Field", "Long Meadow", "and so on", "Table 1", "Note: none", "Top\nof the hill"),
    *("a line that is long enough to be taken for prose", None, None),
]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=120)


def untidy_pages(seed):
    """Tables, loose words and stray rules, which may overlap and run over pages."""
    random = Random(seed)
    edges = sorted(random.sample(range(20, 580, 40), random.randint(2, 6)))
    pages = []
    for number in range(1, random.randint(2, 4)):
        sheet = Sheet(number, ocr=random.random() < 0.3)
        for y in random.sample([30, 100, 300, 620, 700], random.randint(0, 3)):
            rows = [random.choices(TEXTS, k=len(edges) - 1) for _ in range(random.randint(1, 9))]
            sheet.table(rows, edges, y, header=random.randint(0, 2), ruled=random.random() < 0.5)
        for _ in range(random.choice([0, 0, 3, 30])):
            x, y, length = random.uniform(0, 500), random.uniform(0, 780), random.uniform(0, 300)
            sheet.write(random.choice(TEXTS) or "", x, y)
            sheet.rule(x, y, *random.choice([(x + length, y), (x, y + length)]))
        rules = sheet.page.rules
        sheet.page.rules = random.sample(rules, int(len(rules) * random.choice([1, 1, 0.7])))
        pages.append(sheet.page)
    return pages


@seeded
@given(st.integers().map(untidy_pages))
def test_each_stage_takes_exactly_what_the_one_before_passed(pages):
    ledgers = []
    tables = find_tables(pages, report=ledgers.append)
    placed = [cell for table in tables for row in table.rows for cell in row if cell]
    for page in pages:
        own = [ledger for ledger in ledgers if ledger.page == page.number]
        assert [ledger.stage for ledger in own] == STAGES
        for earlier, later in pairwise(own):
            assert sorted(earlier.passed) == sorted(later.taken)
        used = [word for cell in placed if cell.page == page.number for word in cell.words]
        aside = [word for ledger in own for words in ledger.aside.values() for word in words]
        assert sorted(used + aside) == list(range(len(page.words)))


@seeded
@given(st.integers().map(untidy_pages))
def test_tables_are_rectangular_and_cells_say_what_their_words_say(pages):
    for table in find_tables(pages):
        (width,) = {len(row) for row in table.rows}
        assert 0 <= table.header_rows <= len(table.rows)
        for row in table.rows:
            assert len({cell.page for cell in row if cell}) == 1
            for column, cell in enumerate(row):
                if cell:
                    assert pages[cell.page - 1].quote(cell.words).startswith(cell.text)
                    assert column + cell.span <= width
                    assert not any(row[column + 1 : column + cell.span])


amounts = st.integers(0, 10**6).map(lambda cents: f"{cents / 100:,.2f}")


@seeded
@given(st.data(), st.integers(1, 4), st.booleans(), st.booleans())
def test_a_printed_table_is_read_back(data, columns, ruled, ocr):
    row = st.lists(amounts, min_size=columns, max_size=columns)
    body = data.draw(st.lists(row, min_size=2, max_size=12, unique_by=lambda cells: cells[0]))
    rows = [["Field", *["Stock"] * columns], *[[f"Plot {n}", *r] for n, r in enumerate(body)]]
    sheet = Sheet(ocr=ocr).table(
        rows, range(50, 151 + 100 * columns, 100), 90, header=1, ruled=ruled
    )
    assert [texts(table) for table in find_tables([sheet.page])] == [rows]


@pytest.mark.parametrize("passed", [[0], [0, 1, 1], [0, 1, 2], [0, 7]])
def test_a_ledger_refuses_a_lost_doubled_or_invented_word(passed):
    ledger = Ledger("cells", 4, [0, 1, 2])
    ledger.set_aside([2], "leader dots")
    with pytest.raises(LedgerError, match=r"cells stage .* page 4"):
        ledger.close(passed)


def test_a_stage_that_drops_a_row_raises(monkeypatch):
    join_lines = cells.join_lines
    monkeypatch.setattr(cells, "join_lines", lambda head, body, g: join_lines(head, body[1:], g))
    page = Sheet().table([["North", "1"]] * 3, [50, 150, 250], 100, ruled=True).page
    with pytest.raises(LedgerError):
        find_tables([page])
