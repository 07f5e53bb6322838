import json
import math
import struct

import pytest
import shapely
from shapely.affinity import translate

from documents.reading.model import UnreadableFile
from tests.documents.reading.formats.samples import (
    SQUARE,
    geopackage,
    kml,
    layered_kml,
    projected,
    read,
    rows,
    shapefile_parts,
    zipped,
)

WITH_POND = SQUARE - SQUARE.buffer(-450)  # Less one hectare.


def geojson(*shapes, **members):
    features = [{"type": "Feature", "geometry": shape.__geo_interface__} for shape in shapes]
    return json.dumps({"type": "FeatureCollection", "features": features, **members})


def wkb(kind, *parts):
    return struct.pack("<BII", 1, kind, len(parts)) + b"".join(parts)


def points(*places):
    return [struct.pack(f"<{len(place)}d", *place) for place in places]


def ring(line, *extra):
    return struct.pack("<I", len(line.coords)) + b"".join(
        points(*((*p, *extra) for p in line.coords))
    )


def in_degrees(*shapes):
    return geojson(*(projected(shape, "EPSG:4326") for shape in shapes))


def zipped_shapefile(parts):
    members = {f"Farm/Edge{suffix.upper()}": part for suffix, part in parts.items()}
    return zipped(members | {"__MACOSX/Farm/._Edge.shp": b"clutter"})


FILES = {
    "geojson": in_degrees,
    "geojson with a projection": lambda shape: geojson(
        shape, crs={"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3035"}}
    ),
    "geojson after a comment": lambda shape: f"\ufeff// Exported\r\n{in_degrees(shape)}",
    "kml": kml,
    "kmz": lambda shape: zipped({"doc.kml": kml(shape), "files/pin.png": b""}),
    "geopackage": geopackage,
    "geopackage with heights and measures": lambda shape: geopackage(
        wkb(3003, *(ring(each, 5, 7) for each in shapely.get_rings(shape)))
    ),
    "geojson with some heights": lambda shape: in_degrees(shape).replace("], [", ", 80], [", 2),
    "shapefile": lambda shape: zipped_shapefile(shapefile_parts(shape)),
    # On this map the square covers 241 hectares.
    "shapefile in Web Mercator": lambda shape: zipped_shapefile(
        shapefile_parts(shape, projection="EPSG:3857")
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_the_true_area_is_measured_and_stated(tmp_path, name):
    reading = read(tmp_path, FILES[name](WITH_POND))

    assert reading.format == name.split()[0]
    assert reading.boundary.area_hectares == pytest.approx(99, abs=0.005)
    assert "area of 99.00 hectares" in " ".join(reading.pages[0].text.split())
    ((outer, _pond),) = reading.boundary.polygons
    assert outer[0] == pytest.approx((11.1, 50.1), abs=0.05)


X, Y = SQUARE.bounds[:2]
WEST, NORTH, EAST = (X - 500, Y), (X, Y + 500), (X + 500, Y)


@pytest.mark.parametrize(
    ("outline", "circles"),
    [
        (wkb(8, *points(WEST, EAST, WEST)), 1),
        (wkb(9, wkb(8, *points(WEST, NORTH, EAST)), wkb(2, *points(EAST, WEST))), 0.5),
        (wkb(9, wkb(8, *points(EAST, WEST, NORTH)), wkb(2, *points(NORTH, (X, Y), EAST))), 0.75),
    ],
    ids=["circle", "half", "three quarters"],
)
def test_a_curved_boundary_is_measured_along_its_arcs(tmp_path, outline, circles):
    reading = read(tmp_path, geopackage(wkb(12, wkb(10, outline))))
    assert reading.boundary.area_hectares == pytest.approx(circles * math.pi * 25, abs=0.02)


def test_a_field_across_180_degrees_measures_as_it_would_elsewhere(tmp_path):
    def fields(*edges):
        return geojson(*(shapely.box(west, -16.8, east, -16.79) for west, east in edges))

    across = read(tmp_path, fields((179.995, -179.995), (179.97, 179.98))).boundary
    elsewhere = read(tmp_path, fields((0.995, 1.005), (0.97, 0.98))).boundary
    assert across.area_hectares == pytest.approx(elsewhere.area_hectares, abs=0.01)
    assert all(abs(x) <= 180 for rings in across.polygons for x, _ in rings[0])


@pytest.mark.parametrize(("steps_short", "hectares"), [(0, 100), (1, 100), (150, None)])
def test_a_walked_track_is_measured_if_it_ends_near_its_start(tmp_path, steps_short, hectares):
    walk = projected(SQUARE.segmentize(10), "EPSG:4326").exterior.coords
    marks = "".join(f'<trkpt lat="{y}" lon="{x}"/>' for x, y in walk[: len(walk) - steps_short])
    reading = read(tmp_path, f'<gpx version="1.1"><trk><trkseg>{marks}</trkseg></trk></gpx>')
    assert (reading.boundary and round(reading.boundary.area_hectares)) == hectares


def test_layers_are_listed_only_where_they_cover_different_land(tmp_path):
    assert not read(tmp_path, layered_kml(Farm=SQUARE, Fields=SQUARE)).boundary.layers
    wood = SQUARE.buffer(-400)
    merged = json.loads(in_degrees(SQUARE, wood))
    for feature, name in zip(merged["features"], ("Farm", "Wood"), strict=True):
        feature["properties"] = {"layer": name}
    for content in (layered_kml(Farm=SQUARE, Wood=wood), json.dumps(merged)):
        boundary = read(tmp_path, content).boundary
        assert boundary.layers_in_words == "“Farm”: 100.00 ha; “Wood”: 4.00 ha"
        assert boundary.awaits_choice


def test_overlaps_count_once(tmp_path):
    reading = read(tmp_path, in_degrees(SQUARE, translate(SQUARE, 500)))
    assert reading.boundary.area_hectares == pytest.approx(150, abs=0.02)
    assert "overlap" in reading.notes[0]


def test_the_halves_of_a_crossed_outline_do_not_cancel(tmp_path):
    a, b, c, d, _ = SQUARE.exterior.coords
    reading = read(tmp_path, in_degrees(shapely.Polygon([a, c, b, d])))
    assert reading.boundary.area_hectares == pytest.approx(50, abs=0.02)
    assert "crosses itself" in reading.notes[0]


def test_a_boundary_drawn_as_a_closed_path_is_measured(tmp_path):
    reading = read(tmp_path, kml(SQUARE, "LineString"))
    assert reading.boundary.area_hectares == pytest.approx(100, abs=0.005)
    assert rows(reading.tables[0]) == [["Name"], ["Long Meadow"]]


def test_sampling_points_are_no_boundary(tmp_path):
    reading = read(tmp_path, in_degrees(SQUARE.centroid))
    assert reading.boundary is None
    assert "hectares" not in reading.pages[0].text


def test_a_loose_shapefile_is_read_with_its_parts(tmp_path):
    parts = shapefile_parts(SQUARE)
    reading = read(tmp_path, parts.pop(".shp"), parts)
    assert (rows(reading.tables[0]), reading.notes) == ([["owner"], ["Jiří Dvořák"]], [])


@pytest.mark.parametrize("suffix", [".dbf", ".shx"])
def test_a_missing_part_that_the_area_does_not_need_is_noted(tmp_path, suffix):
    parts = shapefile_parts(SQUARE)
    del parts[suffix]
    reading = read(tmp_path, zipped_shapefile(parts))
    assert reading.boundary.area_hectares == pytest.approx(100, abs=0.005)
    assert suffix in reading.notes[0]


@pytest.mark.parametrize("suffix", [".prj", ".shp"])
def test_a_missing_part_that_the_area_needs_is_named(tmp_path, suffix):
    parts = shapefile_parts(SQUARE)
    del parts[suffix]
    with pytest.raises(UnreadableFile, match=f"lacks its {suffix}"):
        read(tmp_path, zipped_shapefile(parts))


@pytest.mark.parametrize("suffix", [".shx", ".dbf", ".prj"])
def test_a_part_sent_alone_says_what_it_is(tmp_path, suffix):
    with pytest.raises(UnreadableFile, match=rf"\({suffix}\) of a shapefile"):
        read(tmp_path, shapefile_parts(SQUARE)[suffix])


def test_a_shapefile_cut_between_shapes_is_not_measured_short(tmp_path):
    parts = shapefile_parts(SQUARE, translate(SQUARE, 2000))
    with pytest.raises(UnreadableFile, match="truncated"):
        read(tmp_path, parts[".shp"][: len(shapefile_parts(SQUARE)[".shp"])], parts)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (geojson(SQUARE), "do not fit the projection"),
        (geojson(SQUARE, crs="EPSG:1"), "is not known"),
        (geojson(), "no shapes"),
        (geojson(SQUARE)[:-30], "truncated"),
        (geopackage(SQUARE, code=-1), "states no projection"),
        (geopackage(SQUARE)[:-20], "truncated"),
        ('<!DOCTYPE kml [<!ENTITY a "b">]><kml><Placemark>&a;</Placemark></kml>', "entities"),
        ("<kml><NetworkLink/></kml>", "not fetched"),
    ],
    ids=range(8),
)
def test_what_cannot_be_measured_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(tmp_path, content)
