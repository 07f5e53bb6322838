"""Invented papers in the layouts of HM Land Registry, printed to PDF and read back."""

import textwrap

import pytest
from reportlab.pdfgen.canvas import Canvas

from checklists.spec.kinds import DocumentKind
from documents.reading.reader import read_file
from tests import stand_in
from tests.reviews.pipeline.drafting import (
    Draft,
    checklist_of,
    document,
    evidence_in,
    survey_of,
    title,
    values_in,
)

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
    return Draft("0" * 64, DocumentKind.LAND_TITLE, read_file(path), path, stand_in.MODELS)


def lines(*texts):
    return [[(NUMBER, text)] for text in texts]


def entry(number, text):
    rows = [[(TEXT, line)] for line in textwrap.wrap(text, 58)]
    if number:
        rows[0][:0] = [(NUMBER, str(number)), (DATE, "(14.06.2019)")]
    return [*rows, []]


def owners_in(source):
    found = evidence_in(source, checklist_of(fields=["owner_name"]))
    return [(name.value, each.citation.page, name.title) for each in found for name in each.values]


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
    assert survey_of(source).kind is DocumentKind.LAND_TITLE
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
    assert survey_of(source).kind is DocumentKind.LAND_TITLE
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
    assert survey_of(document(note + "Track Pond Copse\n" * 100)).kind is DocumentKind.MAP


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (
            "ADA FINCH and THOMAS JOHN\nFINCH of Mill Farm, Oxford OX1 2AB.",
            ["Ada Finch", "Thomas John Finch"],
        ),
        (
            "ADA FINCH of 1 Mill Lane, Oxford OX1\n2AB and TOM REED of 2 High St, Bath BA1 1AA.",
            ["Ada Finch", "Tom Reed"],
        ),
        (
            "ADA FINCH, TOM REED and EVE MCKAY all of Mill Farm.",
            ["Ada Finch", "Tom Reed", "Eve McKay"],
        ),
        (
            "HILL AND DALE FARMS LIMITED (Co. Regn. No.\n01234567) of PO BOX 12, Oxford.",
            ["Hill and Dale Farms Limited"],
        ),
        (
            "J.R. FINCH & SONS (KENT) LLP (LLP Regn. No. OC1) of Kent.",
            ["J.R. Finch & Sons (Kent) LLP"],
        ),
        ("ADA FINCH care of Reed and Moss LLP, 1 High St, Bath and of DX 123 BATH.", ["Ada Finch"]),
        (
            "ADA FINCH of Mill Farm and TOM REED of Bath as trustees of the A B FINCH WILL TRUST.",
            ["Ada Finch", "Tom Reed"],
        ),
        ("The Honourable ADA FINCH-REED of Mill Farm.", ["Ada Finch-Reed"]),
        (
            "THE RIGHT HONOURABLE TOM REED BARON MOSS of Moss Hall.",
            ["The Right Honourable Tom Reed Baron Moss"],
        ),
        ("Ada Finch of Mill Farm, Oxford and Tom Reed of Bath.", ["Ada Finch", "Tom Reed"]),
        (
            "ADA FINCH of Mill Farm, Oxford\n2 (01.02.2012) RESTRICTION: No sale without TOM REED "
            "of Bath.",
            ["Ada Finch"],
        ),
    ],
)
def test_the_proprietors_in_a_register_entry(entry, expected):
    assert values_in(title(f"1 (02.06.2011) PROPRIETOR: {entry}"), "owner_name") == expected


def test_sellers_and_lenders_are_not_owners():
    register = document(
        "A copy of the register follows this note.\n---\nTitle number AB12345\n"
        "A: Property Register\n1 A Conveyance of 4 acres was made between (1) TOM FINCH (Vendor).\n"
        "B: Proprietorship Register\n---\nTitle number AB12345\n"
        "B: Proprietorship Register continued\n1 (02.06.2011) PROPRIETOR: EVE MOSS of Bath.\n"
        "C: Charges Register\n---\n3 (17.08.2015) Proprietor: TOM FINCH of Oxford.",
        DocumentKind.LAND_TITLE,
    )
    assert values_in(register, "owner_name") == ["Eve Moss"]


def test_those_for_whom_an_executor_acts_are_not_proprietors():
    entry = "PROPRIETOR: EVE MOSS of Bath as executor of ADA FINCH and TOM FINCH"
    assert values_in(title(entry), "owner_name") == ["Eve Moss"]
