from types import SimpleNamespace

import pytest

from documents.reading.model import Box, Form, Word
from documents.reading.tables import find_tables
from documents.reading.tables.rows import find_rows
from documents.reading.tables.shapes import Kind
from tests.documents.reading.tables.printing import Sheet, texts, unwrapped

EDGES = [50, 200, 300, 400]
HEADER = ["Field", "Area", "Stock"]
BODY = [
    ["Long Meadow", "12.5", "1,040"],
    ["Orchard beside the\nold mill race", "3.1", "260"],
    ["Top Piece", None, "915"],
    ["Brook Close", "7.0", "602"],
]
PROSE = [
    "The farm has grown winter cereals on these fields for many years and",
    "now brings in cover crops, which are grazed by sheep from a holding",
    "in the next parish before the spring crop is drilled into the stubble",
    "with as little disturbance of the soil as the season will allow for it.",
]
either_way = pytest.mark.parametrize("ruled", [True, False])


def only(*sheets):
    (table,) = find_tables([sheet.page for sheet in sheets])
    return table


@either_way
@pytest.mark.parametrize("ocr", [True, False])
def test_a_table_between_paragraphs_has_whole_cells_and_null_for_empty_ones(ruled, ocr):
    sheet = Sheet(ocr=ocr).lines(PROSE, 50, 100).lines(PROSE, 50, 300)
    table = only(sheet.table([HEADER, *BODY], EDGES, 180, header=1, ruled=ruled))
    assert texts(table) == unwrapped([HEADER, *BODY])
    assert table.header_rows == 1


def test_a_cell_has_the_box_and_lowest_confidence_of_its_words():
    sheet = Sheet(ocr=True).table([HEADER, *BODY], EDGES, 100, header=1)
    words = sheet.page.words
    words[4] = words[4]._replace(confidence=0.4)
    cell = only(sheet).rows[1][0]
    assert (cell.words, cell.confidence) == ([3, 4], 0.4)
    assert cell.box == Box.around([words[3].box, words[4].box])


def test_rows_are_classified():
    rows = [HEADER, ["Name", "ha", "tonnes"], *BODY[:2], ["Total", "15.6", "1,300"]]
    sheet = Sheet().table(rows, EDGES, 100, header=2).write("Grassland", 54, 260, bold=True)
    sheet.write(PROSE[0], 50, 320).write("1.", 50, 400).write("Sampling", 90, 400)
    (panel,), _ = find_rows(sheet.page)
    assert [row.kind for row in panel.rows] == [
        Kind.HEADER,
        Kind.SUBHEADER,
        Kind.DATA,
        Kind.DATA,
        Kind.CONTINUATION,
        Kind.TOTAL,
        Kind.SECTION_HEADER,
        Kind.BOILERPLATE,
        Kind.UNKNOWN,
    ]


@either_way
def test_keys_and_values_have_no_header(ruled):
    rows = [
        ["Organisation", "Hill Top Farming"],
        ["Contact", "Ada Lindqvist"],
        ["Address", "Mill Lane, Upper Slaughter,\nnear the river"],
        ["Telephone", "01632 960001"],
    ]
    table = only(Sheet().table(rows, [50, 200, 500], 100, ruled=ruled))
    assert (texts(table), table.header_rows) == (unwrapped(rows), 0)


def test_a_heading_over_two_columns_stands_in_the_first():
    sheet = Sheet().write("Soil carbon", 240, 86, bold=True).rule(200, 99, 360, 99)
    table = only(sheet.table([["Field", "Area\n(ha)", "Stock\n(t)"], *BODY], EDGES, 100, header=1))
    assert texts(table)[:2] == [[None, "Soil carbon", None], ["Field", "Area (ha)", "Stock (t)"]]
    assert (table.header_rows, table.rows[0][1].span) == (2, 2)


def test_a_cell_merged_down_a_grid_is_one_cell():
    sheet = Sheet().table([["Soil", "CO2"], [None, "N2O"], ["Fuel", "CO2"]], EDGES[:3], 100)
    sheet.write("carbon", 54, 119).rule(200, 116, 300, 116)
    for y in (100, 132, 148):
        sheet.rule(50, y, 300, y)
    for x in EDGES[:3]:
        sheet.rule(x, 100, x, 148)
    assert texts(only(sheet)) == [["Soil carbon", "CO2"], [None, "N2O"], ["Fuel", "CO2"]]


def test_labels_beside_a_grid_are_its_first_column():
    rows = [["North", "1", "2"], ["South", "3", "4"], ["East", "5", "6"]]
    sheet = Sheet().table([row[:1] for row in rows], EDGES[:2], 100)
    assert texts(only(sheet.table([row[1:] for row in rows], EDGES[1:], 100, ruled=True))) == rows


def test_prose_beside_a_ruled_block_stays_out_of_it():
    rows = [["Year", "Yield"], ["2021", "8.2"], ["2022", "7.9"], ["2023", "8.8"]]
    sheet = Sheet().lines(PROSE * 2, 20, 90).table(rows, [400, 480, 560], 100, header=1)
    for y in (100, 116, 164):
        sheet.rule(400, y, 560, y)
    assert texts(only(sheet)) == rows


def test_section_headers_and_subtotals_do_not_end_a_table():
    rows = [HEADER, BODY[0], ["Subtotal", "12.5", "1,040"], ["Grassland", None, None], *BODY[2:]]
    assert texts(only(Sheet().table(rows, EDGES, 100, header=1))) == rows


def test_three_lines_of_prose_end_a_table():
    sheet = Sheet().table([HEADER, *BODY], EDGES, 100, header=1).lines(PROSE[:3], 54, 200)
    tables = find_tables([sheet.table(BODY, EDGES, 250).page])
    assert [len(table.rows) for table in tables] == [5, 4]


def test_a_new_header_ends_a_table():
    sheet = Sheet().table([HEADER, *BODY], EDGES, 100, header=1)
    sheet.table([["Farm", "Herd", "Flock"], *BODY], EDGES, 210, header=1)
    assert [table.rows[0][0].text for table in find_tables([sheet.page])] == ["Field", "Farm"]


def test_one_unruled_data_row_confirms_nothing():
    assert find_tables([Sheet().table([HEADER, BODY[0]], EDGES, 100, header=1).page]) == []


def test_leader_dots_are_orphans():
    sheet = Sheet().table([HEADER, *BODY], EDGES, 100, header=1).write("..........", 120, 119)
    table = only(sheet)
    assert texts(table) == unwrapped([HEADER, *BODY])
    assert [(sheet.page.words[o.word].text, o.reason) for o in table.orphans] == [
        ("..........", "leader dots")
    ]


@pytest.mark.parametrize(("x", "cell", "orphans"), [(345, "915 ok", 0), (500, "915", 1)])
def test_a_stray_word_joins_the_nearest_column_or_is_an_orphan(x, cell, orphans):
    rows = [HEADER, BODY[2], *[BODY[0]] * 8]
    table = only(Sheet().table(rows, EDGES, 100, header=1).write("ok", x, 119))
    assert table.rows[1][2].text == cell
    assert [orphan.reason for orphan in table.orphans] == ["too far from every column"] * orphans


def test_a_sideways_page_is_read_upright():
    page = Sheet().table([HEADER, *BODY], EDGES, 100, header=1, ruled=True).page

    def turned(box):
        return Box(box.y0, 1 - box.x1, box.y1, 1 - box.x0)

    page.words = [word._replace(box=turned(word.box)) for word in page.words]
    page.rules = [turned(rule) for rule in page.rules]
    page.turn, page.width, page.height = 90, page.height, page.width
    assert texts(find_tables([page])[0]) == unwrapped([HEADER, *BODY])


def test_pages_that_are_not_printed_are_left_to_their_format():
    page = Sheet().table([HEADER, *BODY], EDGES, 100, header=1).page
    page.form = Form.SHEET
    assert find_tables([page]) == []


@pytest.mark.parametrize(
    ("rows", "edges"),
    [
        ([["•", "Cover crops"], ["•", "Direct drilling"], ["•", "Hedges"]], [50, 70, 300]),
        ([["a)", "Cover crops"], ["b)", "Direct drilling"], ["c)", "Hedges"]], [50, 80, 300]),
        ([["1.1", "Summary", "2"], ["1.2", "Owners", "4"], ["2.1", "Area", "9"]], [50, 90, 500]),
        ([["Summary ......", "2"], ["Owners ......", "4"], ["Area ......", "9"]], [50, 500]),
        ([[line[:40], line[-40:]] for line in PROSE], [50, 310]),
        ([[str(left), str(left // 10)] for left in (400, 300, 200, 100)], [50, 400]),
    ],
    ids=["bullets", "lettered", "contents", "dotted contents", "two columns", "chart axes"],
)
def test_what_only_looks_like_a_table_is_left_as_text(rows, edges):
    assert find_tables([Sheet().table(rows, edges, 100).page]) == []


def test_a_scanned_chart_is_no_table_though_its_ticks_and_legend_are_read_as_words():
    rows = [["800 -", "Wheat", "Oats"], ["600-"], ["400 -", "Barley", "Rye"], ["200 -"], ["0"]]
    sheet = Sheet(ocr=True).table(rows, [50, 120, 220, 320], 100, ruled=True)
    assert find_tables([sheet.page]) == []


def test_a_box_around_prose_is_not_a_table():
    assert find_tables([Sheet().table([[p] for p in PROSE], [50, 500], 100, ruled=True).page]) == []


class TestAcrossPages:
    def first(self, ruled):
        sheet = Sheet().write("Farm plan", 50, 70).write("Page 1", 280, 730)
        return sheet.table([HEADER, *BODY], EDGES, 590, header=1, ruled=ruled)

    @either_way
    @pytest.mark.parametrize("repeated", [[HEADER], []])
    def test_the_header_stands_once(self, ruled, repeated):
        second = Sheet(2).write("Farm plan", 50, 70)
        second.table([*repeated, *BODY], EDGES, 130, header=len(repeated), ruled=ruled)
        table = only(self.first(ruled), second)
        assert (table.pages, texts(table)) == ([1, 2], unwrapped([HEADER, *BODY, *BODY]))
        assert len(table.orphans) == 3 * len(repeated)

    @either_way
    @pytest.mark.parametrize("between", ["Table 2: Later fields", "Second holding"])
    def test_a_title_begins_another_table(self, ruled, between):
        second = Sheet(2).write(between, 50, 90)
        second.table([HEADER, *BODY], EDGES, 130, header=1, ruled=ruled)
        assert [t.pages for t in find_tables([self.first(ruled).page, second.page])] == [[1], [2]]

    def test_columns_follow_a_shifted_margin(self):
        second = Sheet(2).table(BODY, [x + 40 for x in EDGES], 100)
        assert texts(only(self.first(False), second))[5:] == unwrapped(BODY)

    def test_a_column_that_one_page_leaves_empty_keeps_its_place(self):
        rows = [["Far Side", None, "410"], ["Near Side", None, "385"]]
        assert texts(only(self.first(False), Sheet(2).table(rows, EDGES, 100)))[5:] == rows

    @either_way
    def test_a_header_low_on_a_page_needs_data_on_the_next(self, ruled):
        first = Sheet().table([HEADER], EDGES, 700, header=1, ruled=ruled)
        table = only(first, Sheet(2).table(BODY, EDGES, 100, ruled=ruled))
        assert (texts(table), table.header_rows) == (unwrapped([HEADER, *BODY]), 1)
        assert find_tables([first.page, Sheet(2).lines(PROSE, 50, 100).page]) == []


class TestReadingAgain:
    def scan(self):
        rows = [HEADER, *[["Top Piece", "3.1", "260"]] * 9, ["Far Side", None, None]]
        sheet = Sheet(ocr=True).table(rows, EDGES, 100, header=1, ruled=True)
        return sheet.write("44.51375", 280, 263).page

    def test_a_word_across_a_rule_is_replaced_by_its_two_sides(self):
        page = self.scan()

        def read_print(places):
            sides = ["44.5" if box.x1 <= 0.501 else "1375" for _, box in places]
            return [SimpleNamespace(text=text, confidence=0.9) for text in sides]

        (table,) = find_tables([page], read_print=read_print)
        assert texts(table)[-1] == ["Far Side", "44.5", "1375"]
        assert page.quote(table.rows[-1][2].words) == "1375"

    def test_the_first_reading_stands_if_a_side_cannot_be_read(self):
        (table,) = find_tables([self.scan()], read_print=lambda places: [None] * len(places))
        assert "44.51375" in texts(table)[-1]


def test_one_outsize_word_does_not_pull_rows_together():
    sheet = Sheet(ocr=True).table([HEADER, *[BODY[2]] * 5], EDGES, 100, header=1, ruled=True)
    smudge = Box(0.36, 116 / 800, 0.38, 196 / 800)
    sheet.page.words.append(Word("ees", smudge, line=999, size=80, ocr=True))
    assert [row[2] for row in texts(only(sheet))] == ["Stock", *["915"] * 5]


def test_strips_of_shading_inside_a_cell_do_not_part_its_lines():
    rows = [["Risk", "Drought in\nSpring"], ["Action", "Irrigate from\nBrook"]]
    sheet = Sheet().table(rows, [50, 200, 400], 100, ruled=True)
    sheet.rule(204, 100, 204, 154).rule(396, 100, 396, 154)
    sheet.rule(204, 113.5, 396, 113.5).rule(204, 140.5, 396, 140.5)
    assert texts(only(sheet)) == unwrapped(rows)


@pytest.mark.parametrize(
    ("rows", "found"),
    [
        ([HEADER, *BODY], 1),
        ([["Upton", None, "Mill"], [None, "Wood", None], ["Ford", None, "Hall"]] * 2, 0),
    ],
    ids=["table", "map"],
)
def test_a_picture_holds_a_table_only_if_it_is_full_and_regular(rows, found):
    page = Sheet(ocr=True).table(rows, EDGES, 100).page
    page.words = [word._replace(picture=True) for word in page.words]
    assert len(find_tables([page])) == found


def test_a_cell_cut_by_the_page_break_does_not_end_the_table():
    first = Sheet().table([HEADER, *BODY], EDGES, 620, header=1)
    second = Sheet(2).write("or so", 204, 88).rule(50, 100, 400, 100).table(BODY, EDGES, 100)
    assert only(first, second).pages == [1, 2]


def test_a_figure_stated_above_a_grids_header_is_left_as_text():
    header, row = [*HEADER, "Clay", "Stone"], [*BODY[0], "31", "4"]
    rows = [["Sampling error", None, None, None, "7.1"], header, row, row]
    table = only(Sheet().table(rows, range(50, 551, 100), 100, header=2, ruled=True))
    assert (texts(table), table.header_rows) == (rows[1:], 1)
