"""A batch of invented farms that share a plan, some with planted defects.

`python -m tests.farms FOLDER [COUNT]` writes one for `assay batch FOLDER --shared-plan`.
"""

import json
import sys
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from io import BytesIO
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

# Each farm is a square of about 30 hectares. They stand in rows of ten, edge to edge.
WEST, SOUTH, WIDTH, HEIGHT = -1.5, 52.0, 0.008, 0.005
HECTARES = 30.5

_GIVEN = [
    "Marta",
    "Edwin",
    "Ingrid",
    "Oskar",
    "Beatrix",
    "Caspar",
    "Leonie",
    "Tobias",
    "Odile",
    "Rufus",
]
_FAMILY = [
    "Ashgrove",
    "Birchall",
    "Cobbold",
    "Dunmore",
    "Elphick",
    "Farrant",
    "Garside",
    "Holloway",
    "Ibbotson",
    "Jessop",
]


class Defect(StrEnum):
    OTHER_OWNER = "the title names someone else"
    NO_TITLE = "there is no title"
    NO_BOUNDARY = "there is no boundary file"
    NO_RECORDS = "there are no farm records"
    CLEARED = "woodland was cleared"
    OVERLAP = "its land overlaps that of the farm before"
    SAME_TITLE = "it gives the title number of the farm before"


# What the four farm requirements of the bundled checklist are about, in their order.
SUBJECTS = TENURE, CLEARING, BOUNDARY, ECOSYSTEM = "tenure", "clearing", "boundary", "ecosystem"
FLAGS = {
    Defect.OTHER_OWNER: {TENURE},
    Defect.NO_TITLE: {TENURE},
    Defect.NO_BOUNDARY: {BOUNDARY},
    Defect.NO_RECORDS: {ECOSYSTEM},
    Defect.CLEARED: {CLEARING, ECOSYSTEM},
    Defect.OVERLAP: {BOUNDARY},
    Defect.SAME_TITLE: {TENURE},
}


@dataclass(frozen=True)
class Farm:
    number: int
    defect: Defect | None = None

    @property
    def name(self):
        return f"Farm {self.number}"

    @property
    def owner(self):
        return f"{_GIVEN[self.number % 10]} {_FAMILY[self.number // 10 % 10]}"

    def files(self):
        files = {
            "statement.md": statement(self),
            "title.md": title(
                "Quentin Zellweger" if self.defect is Defect.OTHER_OWNER else self.owner,
                self.number - (self.defect is Defect.SAME_TITLE),
            ),
            "boundary.geojson": boundary(self.number, 0.25 * (self.defect is Defect.OVERLAP)),
            "land cover.pdf": land_cover(),
            "records.csv": records(),
        }
        missing = {
            Defect.NO_TITLE: "title.md",
            Defect.NO_BOUNDARY: "boundary.geojson",
            Defect.NO_RECORDS: "records.csv",
        }
        files.pop(missing.get(self.defect), None)
        return files


def farms(count=100):
    """One farm in ten has a defect, and each kind comes in turn."""
    kinds = list(Defect)
    return [
        Farm(number, kinds[number // 10 % len(kinds)] if number % 10 == 5 else None)
        for number in range(1, count + 1)
    ]


def planted(batch):
    """The cells that should be flagged, as (farm, subject). A clash flags both of its farms."""
    cells = set()
    for farm in batch:
        shared = farm.defect in (Defect.OVERLAP, Defect.SAME_TITLE)
        for each in (farm, replace(farm, number=farm.number - 1))[: 1 + shared]:
            cells |= {(each.name, subject) for subject in FLAGS.get(farm.defect, ())}
    return cells


def files_of(batch, *, plan=True):
    files = {"plan.md": shared_plan()} if plan else {}
    for farm in batch:
        files |= {f"{farm.name}/{name}": content for name, content in farm.files().items()}
    return files


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def shared_plan():
    return b"""# Project Plan

This plan and its farms are invented.

Project name: Invented Vale

Project ID: C06-900

The project start date is 1 January 2022.

## 1 Summary

The farms of Invented Vale adopt cover crops and reduced tillage under one plan.

## 2 Buffer pool

The farm will put 20% of every issuance into the buffer pool.

## 3 Monitoring plan

Soil carbon is sampled every year at forty fixed points, and monitored by an accredited laboratory.

## 4 Stakeholder consultation

All neighbours were consulted about the project at a meeting in the village hall.
"""


def statement(farm):
    history = (
        "Four hectares of woodland were cleared in 2020 to make new arable fields."
        if farm.defect is Defect.CLEARED
        else "The land has been farmed as arable cropland for over forty years. "
        "The land use has not changed, and no natural habitat was cleared."
    )
    return f"""# Project Plan: annex for one farm

## 1 Land tenure

The land is owned by {farm.owner}, who holds the freehold.

## 2 Project area

The total project area is {HECTARES} hectares. The field boundaries are mapped in a GIS file.

## 3 Land use history

{history}
""".encode()


def title(owner, number):
    return f"""# Land Registry: official copy of register of title

Title number XX{100_000 + number}

## B: Proprietorship Register

Title absolute. Freehold.

PROPRIETOR: {owner.upper()} of Invented Vale, Nowhere Lane.
""".encode()


def boundary(number, shift=0.0):
    """`shift` moves it west, over its neighbour, by a share of its width."""
    west, south = WEST + (number % 10 - shift) * WIDTH, SOUTH + number // 10 * HEIGHT
    east, north = west + WIDTH, south + HEIGHT
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    return json.dumps({"type": "Polygon", "coordinates": [ring]}).encode()


@cache
def land_cover():
    """One map of the whole vale, which every farm sends."""
    pdf = BytesIO()
    page = Canvas(pdf, invariant=True)
    for line, text in enumerate(["Land cover map, 2012", "Legend", "Arable", "Scale 1:10,000"]):
        page.drawString(72, 760 - 40 * line, text)
    page.save()
    return pdf.getvalue()


def records():
    crops = ["Wheat", "Barley", "Oats", "Wheat", "Maize", "Barley"]
    lines = [f"{2016 + n},Long Field,{crop},Min tillage,7.{n}" for n, crop in enumerate(crops)]
    return "\n".join(["Year,Field,Crop,Cultivation,Yield", *lines]).encode()


if __name__ == "__main__":
    write(Path(sys.argv[1]), files_of(farms(*map(int, sys.argv[2:]))))
