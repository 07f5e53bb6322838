import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.reading.model import Block, Box, Cell, Form, Page, Role, Table, Word
from tests.documents.reading.layout.printing import blocks, laid_out, printed, write

FORM = """
# 2 Safeguards

## 2.1 Consultation
/ Describe who was consulted before the work began, and by what means they were reached,
/ with dates. Where nobody was consulted, explain the reason.
The parish council met us twice in the spring and had no objection to any part of the plan.

## 2.2 Public Comment
/ State whether the public was invited to comment.
None.
"""


@pytest.mark.parametrize("scanned", [False, True])
def test_instructions_are_told_from_answers_with_or_without_styles(scanned):
    reading = laid_out(printed(FORM, scanned=scanned))

    assert [role for role, _ in blocks(reading)] == [
        *("heading", "heading", "instruction", "answer"),
        *("heading", "instruction", "answer"),
    ]
    assert [(s.number, s.title, s.parent) for s in reading.sections] == [
        ("2", "Safeguards", None),
        ("2.1", "Consultation", 0),
        ("2.2", "Public Comment", 0),
    ]
    assert reading.pages[0].blocks[-1].section == 2


def test_an_answer_typed_in_the_instructions_italics_is_still_an_answer():
    reading = laid_out(printed(FORM.replace("None.", "/ Two letters came, and both had a reply.")))

    assert blocks(reading, Role.ANSWER)[-1] == "Two letters came, and both had a reply."


@pytest.mark.parametrize(
    "line",
    [
        "Please provide a short description of the site.",
        "If the land is leased, indicate when the lease ends.",
        "Has the project been listed elsewhere?",
        "Guidance: one paragraph is enough.",
        "In this section, the applicant should set out the risks.",
        "List the permits that are held.",
        "Descrihe the soils of the site.",
    ],
)
def test_requests_are_known_by_their_wording(line):
    assert blocks(laid_out(printed(f"## 1.1 Site\n{line}")), Role.INSTRUCTION) == [line]


@pytest.mark.parametrize(
    "line",
    [
        "State forests adjoin the farm on two sides.",
        "Has the project been listed elsewhere? No",
        "Complete records are kept in the office.",
        "• Provide training to every new worker.",
    ],
)
def test_answers_that_open_like_requests_are_answers(line):
    assert blocks(laid_out(printed(f"## 1.1 Site\n{line}")), Role.ANSWER) == [line]


@pytest.mark.parametrize("number", ["3.2", "B.5", "4.1.2"])
def test_sections_keep_their_numbers(number):
    reading = laid_out(printed(f"## {number}. Monitoring plan\nCores are taken every autumn."))

    assert [section.name for section in reading.sections] == [f"{number} Monitoring plan"]


@pytest.mark.parametrize("scanned", [False, True])
def test_a_numbered_list_and_a_bare_answer_open_no_section(scanned):
    text = """
## 3.4 Additionality
1. The practices are new to the farm.
2. No law asks for them.

## 3.5 Deviations
* Not Applicable

## 3.6 Leakage
Yields are expected to stay as they are.
"""
    reading = laid_out(printed(text, scanned=scanned))

    assert [section.number for section in reading.sections] == ["3.4", "3.5", "3.6"]


def test_a_number_that_ocr_misread_is_mended_from_its_neighbours():
    page = Page(1, width=600, height=800)
    for at, heading in enumerate(["2. Safeguards", "24. Harm", "2:2. Neighbours", "2.3; Comments"]):
        write(page, heading, 120 + 60 * at, size=16, ocr=True)
        write(page, "Some ordinary words stand under each of them.", 145 + 60 * at, ocr=True)

    assert [section.number for section in laid_out(page).sections] == ["2", "2.1", "2.2", "2.3"]


@pytest.mark.parametrize("title, leader", [("Contents\n", " "), ("", " ........ ")])
def test_a_contents_page_opens_no_section(title, leader):
    entries = ["1 Summary", "2 Land", "2.1 Ownership", "3 Monitoring"]
    contents = title + "\n".join(f"{entry}{leader}{at + 2}" for at, entry in enumerate(entries))

    reading = laid_out(printed(contents), printed("# 1 Summary\nA mixed farm on clay.", 2))

    assert {block.role for block in reading.pages[0].blocks} == {Role.CONTENTS}
    assert [(section.name, section.page) for section in reading.sections] == [("1 Summary", 2)]


def test_headers_and_page_numbers_are_running():
    pages = [printed(f"Field {name} is in wheat.", at + 1) for at, name in enumerate("ABC")]
    for page in pages:
        write(page, "Project plan, second edition", 30)
        write(page, f"Page {page.number} of 3", 760)

    reading = laid_out(*pages)

    assert blocks(reading, Role.ANSWER) == [f"Field {name} is in wheat." for name in "ABC"]
    assert len(blocks(reading, Role.RUNNING)) == 6


def test_a_footnote_does_not_fill_the_section_above_it():
    page = printed("## 1.1 Site\nThe farm lies in a valley of old meadows.\n\n## 1.2 Laws")
    write(page, "1 County survey, page 4.", 680, size=8)

    assert laid_out(page).pages[0].blocks[-1].section is None


def test_words_added_to_the_file_later_join_the_section_where_they_show():
    page = printed("## 1.1 Site\n\n\n\n## 1.2 Laws\nAll of them are kept.")
    write(page, "The farm lies in a valley.", 142)

    reading = laid_out(page)

    assert blocks(reading)[1] == ("answer", "The farm lies in a valley.")
    assert reading.pages[0].blocks[1].section == 0


@pytest.mark.parametrize("form", [Form.PRINT, Form.FLOW])
def test_a_request_left_in_a_cell_is_no_part_of_its_row(form):
    page = write(Page(1, form=form), "Neighbours", 200)
    write(page, "Describe how they were told.", 200, x=200)
    box = Box(0, 0, 1, 1)
    row = [Cell("Neighbours", 1, box, [0]), Cell(page.quote(range(1, 6)), 1, box, [1, 2, 3, 4, 5])]
    if form is Form.FLOW:
        page.blocks = [Block(Role.TABLE_ROW, list(range(6)), table=0, row=0)]

    assert blocks(laid_out(page, tables=[Table([1], [row])])) == [
        ("table_row", "Neighbours"),
        ("instruction", "Describe how they were told."),
    ]


@pytest.mark.parametrize("form", [Form.PRINT, Form.FLOW])
@pytest.mark.parametrize(("is_restyled", "expected"), [(True, "Who By post."), (False, "Who")])
def test_an_answer_after_a_request_in_a_cell_shows_by_its_style(form, is_restyled, expected):
    page = write(Page(1, form=form), "Who", 200)
    write(page, "Describe the notice. By post.", 200, x=200)
    page.words[1:4] = [word._replace(italic=is_restyled) for word in page.words[1:4]]
    box = Box(0, 0, 1, 1)
    row = [Cell("Who", 1, box, [0]), Cell(page.quote(range(1, 6)), 1, box, [1, 2, 3, 4, 5])]
    if form is Form.FLOW:
        page.blocks = [Block(Role.TABLE_ROW, list(range(6)), table=0, row=0)]

    assert blocks(laid_out(page, tables=[Table([1], [row])]))[0] == ("table_row", expected)


PIECES = ["1.", "2.1", "A.3", "Contents", "Describe", "the", "Plan", "•", "....", "7", "é?", "²"]
WORDS = st.builds(
    lambda text, x, y, line, size, flag: Word(
        text, Box(x, y, x + 0.05, y + 0.01), line, size, bold=flag, ocr=not flag and size == 0
    ),
    st.sampled_from(PIECES),
    st.floats(0, 0.9),
    st.floats(0, 0.99),
    st.integers(0, 6),
    st.sampled_from([0, 8, 11, 16]),
    st.booleans(),
)


@settings(derandomize=True, max_examples=120, deadline=None)
@given(st.lists(st.lists(WORDS, max_size=25), max_size=3), st.sampled_from([0, 90]))
def test_every_word_is_in_exactly_one_block(pages, turn):
    reading = laid_out(
        *(
            Page(at + 1, sorted(words, key=lambda word: word.line), turn=turn)
            for at, words in enumerate(pages)
        )
    )

    for page in reading.pages:
        placed = sorted(word for block in page.blocks for word in block.words)
        assert placed == list(range(len(page.words)))
