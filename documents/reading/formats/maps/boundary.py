"""Measures the shapes of any boundary file, and writes a page that states the result."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyproj
import shapely
from shapely.geometry.base import BaseGeometry

from documents.reading import limits
from documents.reading.detect import Format
from documents.reading.formats.flow import Grid, GridCell, Paragraph, Part, typeset
from documents.reading.formats.runs import Run
from documents.reading.formats.source import damage_refused
from documents.reading.model import Boundary, Form, Reading, UnreadableFile

LONGITUDE_LATITUDE = pyproj.CRS("EPSG:4326")
LISTED_FEATURES = 2_000  # A grid of sampling cells can have a million, which nobody would cite.

_EARTH = pyproj.Geod(ellps="WGS84")
_SQUARE_METRES_PER_HECTARE = 10_000
_OVERLAP_WORTH_A_NOTE = 0.001  # Less comes of drawing neighbouring fields by hand.
_DRAWN_POINTS = 20_000  # An outline with more is simplified for drawing, once it is measured.
_DRAWN_DETAIL = 1 / 2_000  # Of its extent: about a pixel.

pyproj.network.set_network_enabled(False)  # A file's projection must not cause a download.


@dataclass(slots=True)
class Feature:
    shape: BaseGeometry | None
    attributes: Mapping[str, object] = field(default_factory=dict)


@dataclass(slots=True)
class Layer:
    features: list[Feature]
    projection: pyproj.CRS = LONGITUDE_LATITUDE


def projection_from(definition: str) -> pyproj.CRS:
    try:
        return pyproj.CRS(definition.strip())
    except (pyproj.exceptions.CRSError, ValueError) as error:
        raise UnreadableFile(
            f"The projection ({definition.strip()[:60]!r}) is not known, so the area cannot be "
            "measured. Export the boundary in WGS 84."
        ) from error


def reading_of(kind: Format, layers: Sequence[Layer], notes: Sequence[str] = ()) -> Reading:
    features = [feature for layer in layers for feature in layer.features]
    if not features:
        raise UnreadableFile("The boundary file holds no shapes.")
    points = int(shapely.get_num_coordinates([feature.shape for feature in features]).sum())
    limits.refuse_above(limits.MAX_POINTS, points, "points")
    notes = list(notes)
    with damage_refused("boundary's geometry"):
        boundary = _measure(layers, notes)
    if len(features) > LISTED_FEATURES:
        notes.append(
            f"All {len(features):,} features are measured; the attributes of the first "
            f"{LISTED_FEATURES:,} are listed."
        )
    reading = typeset(kind.value, _page(boundary, layers), Form.OUTLINE)
    reading.boundary, reading.notes = boundary, notes
    return reading


def _measure(layers: Sequence[Layer], notes: list[str]) -> Boundary | None:
    found = [(layer, _polygons(layer)) for layer in layers]
    if not any(polygons for _, polygons in found):
        found = [(layer, _closed_lines(layer)) for layer in layers]
        if not any(polygons for _, polygons in found):
            return None
        notes.append("The file has no polygons. Its closed lines were measured as outlines.")
    found = [(layer, polygons) for layer, polygons in found if polygons]
    drawn = np.concatenate([_in_degrees(shapes, layer.projection) for layer, shapes in found])
    if not shapely.is_valid(drawn).all():
        notes.append("An outline crosses itself. It was repaired before it was measured.")
        drawn = shapely.make_valid(drawn, method="structure", keep_collapsed=False)
    whole = shapely.union_all(drawn)
    area = _hectares(whole)
    overlap = sum(map(_hectares, drawn)) - area
    if overlap > _OVERLAP_WORTH_A_NOTE * area:
        notes.append(f"Polygons overlap by {overlap:,.2f} hectares, which are counted once.")
    projections = ", ".join(dict.fromkeys(layer.projection.name for layer, _ in found))
    return Boundary(round(area, 4), projections, _outlines(whole)) if area else None


def _simple_parts(shape: BaseGeometry | None) -> Iterator[BaseGeometry]:
    if hasattr(shape, "geoms"):
        for part in shapely.get_parts(shape):
            yield from _simple_parts(part)
    elif shape is not None and not shape.is_empty:
        yield shape


def _polygons(layer: Layer) -> list[BaseGeometry]:
    parts = (part for feature in layer.features for part in _simple_parts(feature.shape))
    return [part for part in parts if isinstance(part, shapely.Polygon)]


def _closed_lines(layer: Layer) -> list[BaseGeometry]:
    parts = (part for feature in layer.features for part in _simple_parts(feature.shape))
    lines = (part for part in parts if isinstance(part, shapely.LineString))
    return [shapely.Polygon(line) for line in lines if line.is_closed and len(line.coords) > 3]


def _in_degrees(polygons: list[BaseGeometry], projection: pyproj.CRS) -> np.ndarray:
    if not (projection.is_geographic or projection.is_projected):
        raise UnreadableFile(
            f"The projection ({projection.name}) does not place the boundary on the Earth."
        )
    transformer = pyproj.Transformer.from_crs(projection, LONGITUDE_LATITUDE, always_xy=True)
    moved = shapely.transform(polygons, transformer.transform, interleaved=False)
    if not (np.abs(shapely.get_coordinates(moved)) <= (360, 90)).all():
        raise UnreadableFile(
            f"The coordinates do not fit the projection ({projection.name}), so the area cannot "
            "be measured. Export the boundary with the projection that it was drawn in."
        )
    return moved


def _hectares(shape: BaseGeometry) -> float:
    def inside(ring: shapely.LinearRing) -> float:
        return abs(_EARTH.polygon_area_perimeter(*shapely.get_coordinates(ring).T)[0])

    polygons = [part for part in _simple_parts(shape) if isinstance(part, shapely.Polygon)]
    metres = sum(inside(p.exterior) - sum(map(inside, p.interiors)) for p in polygons)
    return metres / _SQUARE_METRES_PER_HECTARE


def _outlines(shape: BaseGeometry) -> list[list[list[tuple[float, float]]]]:
    if shapely.get_num_coordinates(shape) > _DRAWN_POINTS:
        west, south, east, north = shape.bounds
        shape = shape.simplify(max(east - west, north - south) * _DRAWN_DETAIL)
    return [
        [[(round(x, 7), round(y, 7)) for x, y in ring.coords] for ring in shapely.get_rings(part)]
        for part in _simple_parts(shape)
    ]


def _page(boundary: Boundary | None, layers: Sequence[Layer]) -> Iterator[Part]:
    if boundary is None:
        yield Paragraph([Run("This map file holds points or lines, and no outline to measure.")])
    else:
        area = f"{boundary.area_hectares:.{2 if boundary.area_hectares >= 1 else 4}f}"
        yield Paragraph(
            [Run(f"The boundary in this GIS file has a total area of {area} hectares.")]
        )
        count, projection = len(boundary.polygons), boundary.projection.replace("_", " ")
        polygons = "1 polygon" if count == 1 else f"{count} polygons"
        yield Paragraph([Run(f"Measured from {polygons} in the projection {projection}.")])
    room = LISTED_FEATURES
    for layer in layers:
        listed = [feature.attributes for feature in layer.features[:room] if feature.attributes]
        room = max(0, room - len(layer.features))
        names = list(dict.fromkeys(name for attributes in listed for name in attributes))
        rows: list[Sequence[object]] = [names]
        rows += ([attributes.get(name) for name in names] for attributes in listed)
        yield Grid([[_cell(value) for value in row] for row in rows], header_rows=1)


def _cell(value: object) -> GridCell:
    if value is None or isinstance(value, bytes):
        return GridCell()
    text = f"{value:.12g}" if isinstance(value, float) else str(value)
    return GridCell([Paragraph([Run(text)])])
