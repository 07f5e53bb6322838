"""Invented papers in the layouts of HM Land Registry, printed to PDF and read back."""

import textwrap

import pytest
from reportlab.pdfgen.canvas import Canvas
from reviews.pipeline.extraction.registers import find_title_owners

from checklists.spec.kinds import DocumentKind
from documents.reading.reader import read_file
from reviews.pipeline.engines.base import Source
from reviews.pipeline.survey import survey
from reviews.pipeline.text.passages import passages_of
from tests.reviews.pipeline.values.drafting import document, reading_of, values_in

NUMBER, DATE, TEXT = 50, 80, 175  # Where each column begins, in points.


def printed(path, pages, by_column):
    """Each page is a list of rows, and each row a list of (place, text)."""
    canvas = Canvas(str(path))
    for rows in pages:
        canvas.setFont("Courier", 9)
        pieces = [(x, 790 - 13 * index, text) for index, row in enumerate(rows) for x, text in row]
        for piece in sorted(pieces, key=lambda piece: piece[0]) if by_column else pieces:
            canvas.drawString(*piece)
        canvas.showPage()
    canvas.save()
    reading = read_file(path)
    return Source("0" * 64, survey("0" * 64, reading).kind, reading, path)


def lines(*texts):
    return [[(NUMBER, text)] for text in texts]


def entry(number, text):
    rows = [[(TEXT, line)] for line in textwrap.wrap(text, 58)]
    if number:
        rows[0][:0] = [(NUMBER, str(number)), (DATE, "(14.06.2019)")]
    return [*rows, []]


def owners_in(source):
    found = find_title_owners(source.reading, passages_of(source.reading))
    return [(owner.mention.value, owner.passage.page, owner.title) for owner in found]


@pytest.mark.parametrize("by_column", [False, True])
def test_an_entry_goes_on_over_the_page_and_a_lender_is_no_owner(tmp_path, by_column):
    note = lines("An official copy of the register comes after this note.")
    first = [
        *lines("Title number ZZ123456 Edition date 14.06.2019", "A: Property Register"),
        *entry(1, "The Freehold land at Mill Farm, once conveyed by EVE MOSS of Bath."),
        *lines("B: Proprietorship Register", "Title absolute"),
        *entry(
            1,
            "PROPRIETOR: ADA FINCH of Mill Farm, Oxford OX1 2AB and HILL AND DALE TRUSTEES "
            "LIMITED (Co. Regn. No. 01234567) care of Reed & Moss LLP, Bath BA1 1AA and",
        ),
        [(280, "1 of 2")],
    ]
    second = [
        *lines("Title number ZZ123456", "B: Proprietorship Register continued"),
        *entry(None, "TOM REED of Oak House, Bath the trustees of the Finch 1987 Settlement."),
        *entry(2, "RESTRICTION: No sale without the consent of Oak Bank and EVE MOSS of Bath."),
        *lines("C: Charges Register"),
        *entry(1, "Proprietor: OAK BANK PLC (Co. Regn. No. 765432) of Bath."),
    ]
    source = printed(tmp_path / "copy", [note, first, second], by_column)
    assert source.kind is DocumentKind.LAND_TITLE
    assert owners_in(source) == [
        ("Ada Finch", 2, "ZZ123456"),
        ("Hill and Dale Trustees Limited", 2, "ZZ123456"),
        ("Tom Reed", 3, "ZZ123456"),
    ]


@pytest.mark.parametrize("by_column", [False, True])
def test_a_transfer_gives_its_buyers_and_not_its_seller(tmp_path, by_column):
    form = [
        *lines("HM Land Registry", "Transfer of whole of registered title(s) TR1"),
        [(230, "1"), (250, "Title number(s) of the property: ZZ123456")],
        [(NUMBER, "Name each seller."), (230, "4"), (250, "Transferor:")],
        [(250, "Eve Moss")],
        [(NUMBER, "Name all who will be the"), (230, "5")],
        [(NUMBER, "registered proprietors."), (250, "Ada Finch and Tom Reed")],
        [(NUMBER, "Complete for a company."), (250, "For UK incorporated companies/LLPs")],
    ]
    form[5].append((250, "Transferee for entry in the register:"))
    source = printed(tmp_path / "form", [form], by_column)
    assert source.kind is DocumentKind.LAND_TITLE
    assert owners_in(source) == [("Ada Finch", 1, ""), ("Tom Reed", 1, "")]


@pytest.mark.parametrize(
    "entry",
    [
        "PROPRIETOR: ADA FINCH and TOM\n1 (02.06.2011) JOHN REED of Bath.",
        "1\nPROPRIETOR: ADA FINCH and TOM\n(02.06.2011)\nJOHN REED of Bath.",
        "1 2011-06-02 PROPRIETOR: ADA FINCH and TOM JOHN REED of Bath\n"
        "2 2011-06-02 A deed was made by Ann Webb and EVE MOSS of Bath.",
        "1 (02.06.2011) PROPRIETOR: ADA FINCH of Bath and TOM\n~ Printed for a customer\n---\n"
        "Title number ZZ123456\nB: Proprietorship Register continued\nJOHN REED of Bath.",
        "1 (02.06.2011) PROPRIETOR:\nADA FINCH of 1 High ST.\nBath and TOM JOHN REED of Bath.",
        "1 (02.06.2011) PERCHENNOG/PROPRIETOR: ADA FINCH and TOM JOHN REED of Bala.\n"
        "C: Cofrestr Arwystlon / Charges Register\n1 (02.06.2011) Proprietor: OAK BANK of Bath.",
    ],
)
def test_what_stands_around_an_entry_is_no_part_of_a_name(entry):
    register = document(f"B: Proprietorship Register\n{entry}", DocumentKind.LAND_TITLE)
    assert values_in(register, "owner_name") == ["Ada Finch", "Tom John Reed"]


def test_a_title_plan_is_a_map_however_many_labels_it_has():
    note = "HM Land Registry\nOfficial copy of title plan\nTitle number ZZ123456\nFreehold\n"
    assert survey("0", reading_of(note + "Track Pond Copse\n" * 300)).kind is DocumentKind.MAP
