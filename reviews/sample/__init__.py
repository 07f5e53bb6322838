"""An invented submission, so that a new installation has something to show.

It is sound but for three defects: a buffer of 15%, a section that says "To be provided", and a
title held by someone whom the plan does not name.
"""

import csv
import io
import json
from pathlib import Path

import typst
from pyproj import Geod

NAME = "Larkrise Meadows (invented sample)"

_SOURCES = Path(__file__).parent
_FIELDS = ("Long Acre", "Mill Field", "Pond Close", "Top Piece")
_ROTATION = ("Winter wheat", "Oilseed rape", "Spring barley", "Field beans")
_CORNER = (-1.2, 52.4)  # Longitude and latitude.
_SIDE_METRES = 800  # A square of 64 hectares, as the plan says.


def files() -> dict[str, bytes]:
    return {
        "Project plan.pdf": pdf("plan"),
        "Titles/XX900101.pdf": pdf(
            "title", number="XX900101", land="Larkrise Farm", owner="Margaret Anne Exampleton"
        ),
        "Titles/XX900102.pdf": pdf(
            "title", number="XX900102", land="Top Piece", owner="Oswin Placeholder"
        ),
        "Land/Land cover map.pdf": pdf("map"),
        "Land/Boundary.geojson": boundary(NAME),
        "Land/Cropping records.csv": _records(),
    }


def pdf(source: str, **inputs: str) -> bytes:
    pdf = typst.compile(_SOURCES / f"{source}.typ", sys_inputs=inputs, ignore_system_fonts=True)
    assert isinstance(pdf, bytes)
    return pdf


def boundary(name: str) -> bytes:
    ring = [_CORNER]
    for bearing in (90, 0, 270):
        ring.append(Geod(ellps="WGS84").fwd(*ring[-1], bearing, _SIDE_METRES)[:2])
    geometry = {"type": "Polygon", "coordinates": [[*ring, _CORNER]]}
    feature = {"type": "Feature", "properties": {"name": name}, "geometry": geometry}
    return json.dumps({"type": "FeatureCollection", "features": [feature]}).encode()


def _records() -> bytes:
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow([f"Cropping records for {NAME}"])
    writer.writerow(["Harvest year", "Field", "Land use", "Crop", "Tillage"])
    for year in range(2018, 2025):
        for number, field in enumerate(_FIELDS):
            crop = _ROTATION[(year + number) % len(_ROTATION)]
            writer.writerow([year, field, "Arable", crop, "Ploughed"])
    return sheet.getvalue().encode()
