"""Measures the shapes of any boundary file, and writes a page that states the result."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyproj
import shapely
from shapely.geometry.base import BaseGeometry

from documents.reading import limits
from documents.reading.codec import storable
from documents.reading.detect import Format
from documents.reading.formats.flow import Grid, GridCell, Paragraph, Part, typeset
from documents.reading.formats.maps.geometry import (
    cut_at_180,
    hectares,
    polygons_in,
    simple_parts,
    unwrapped,
)
from documents.reading.formats.runs import Run
from documents.reading.formats.source import damage_refused
from documents.reading.model import Boundary, BoundaryLayer, Form, LayerUse, Reading, UnreadableFile

LONGITUDE_LATITUDE = pyproj.CRS("EPSG:4326")
LISTED_FEATURES = 2_000  # A grid of sampling cells can have a million, which nobody would cite.

_SAME_LAND = 0.995  # Of the whole file: an outline and its fields, traced one over the other.
_REPAIRED = "An outline crosses itself. It was repaired before it was measured."
_OVERLAP_WORTH_A_NOTE = 0.001  # Less comes of drawing neighbouring fields by hand.
_DRAWN_POINTS = 20_000  # An outline with more is simplified for drawing, once it is measured.
_DRAWN_DETAIL = 1 / 2_000  # Of the width of a usual field.

pyproj.network.set_network_enabled(False)  # A file's projection must not cause a download.


@dataclass(slots=True)
class Feature:
    shape: BaseGeometry | None
    attributes: Mapping[str, object] = field(default_factory=dict)


@dataclass(slots=True)
class Layer:
    features: list[Feature]
    projection: pyproj.CRS = LONGITUDE_LATITUDE
    name: str = ""


def by_layer(features: Iterable[Feature], projection: pyproj.CRS) -> list[Layer]:
    """For a format without layers. GIS programs name them in an attribute when they merge some."""
    layers: dict[str, Layer] = {}
    for feature in features:
        named = (value for key, value in feature.attributes.items() if key.lower() == "layer")
        name = str(next(named, None) or "")
        layers.setdefault(name, Layer([], projection, name)).features.append(feature)
    return list(layers.values())


def projection_from(definition: str) -> pyproj.CRS:
    try:
        return pyproj.CRS(definition.strip())
    except (pyproj.exceptions.CRSError, ValueError) as error:
        raise UnreadableFile(
            f"The projection ({definition.strip()[:60]!r}) is not known, so the area cannot be "
            "measured. Export the boundary in WGS 84."
        ) from error


def reading_of(
    kind: Format,
    layers: Sequence[Layer],
    notes: Sequence[str] = (),
    uses: Iterable[tuple[str, str]] = (),
) -> Reading:
    """`uses` gives the `LayerUse` that a person chose for each layer."""
    features = [feature for layer in layers for feature in layer.features]
    if not features:
        raise UnreadableFile("The boundary file holds no shapes.")
    points = int(shapely.get_num_coordinates([feature.shape for feature in features]).sum())
    limits.refuse_above(limits.MAX_POINTS, points, "points")
    notes = list(notes)
    with damage_refused("boundary's geometry"):
        boundary = _measure(layers, notes, dict(uses))
    if len(features) > LISTED_FEATURES:
        notes.append(
            f"All {len(features):,} features are measured; the attributes of the first "
            f"{LISTED_FEATURES:,} are listed."
        )
    reading = typeset(kind.value, _page(boundary, layers), Form.OUTLINE)
    reading.boundary, reading.notes = boundary, notes
    return reading


def _measure(layers: Sequence[Layer], notes: list[str], uses: Mapping[str, str]) -> Boundary | None:
    found = [(layer, _polygons(layer)) for layer in layers]
    if not any(polygons for _, polygons in found):
        found = [(layer, _closed_lines(layer)) for layer in layers]
        if not any(polygons for _, polygons in found):
            return None
        notes.append("The file has no polygons. Its closed lines were measured as outlines.")
    found = [(layer, polygons) for layer, polygons in found if polygons]
    drawn: dict[str, list[BaseGeometry]] = defaultdict(list)
    for layer, polygons in found:
        name = " ".join(storable(layer.name).split()) or "Unnamed"
        drawn[name] += _repaired(_in_degrees(polygons, layer.projection), notes)
    lands = {name: shapely.union_all(polygons) for name, polygons in drawn.items()}
    whole = shapely.union_all(list(lands.values()))
    area = hectares(whole)
    listed = [BoundaryLayer(name, round(hectares(land), 4)) for name, land in lands.items()]
    if len(listed) == 1 or all(each.area_hectares >= _SAME_LAND * area for each in listed):
        listed = []
    if listed and lands.keys() <= uses.keys():
        for each in listed:
            each.use = LayerUse(uses[each.name])
        whole = _land(lands, listed, LayerUse.COUNT) - _land(lands, listed, LayerUse.SUBTRACT)
        area = hectares(whole)
    else:
        overlap = sum(hectares(shape) for shapes in drawn.values() for shape in shapes) - area
        if overlap > _OVERLAP_WORTH_A_NOTE * area:
            notes.append(f"Polygons overlap by {overlap:,.2f} hectares, which are counted once.")
    projections = ", ".join(dict.fromkeys(layer.projection.name for layer, _ in found))
    boundary = Boundary(round(area, 4), projections, _outlines(whole), listed)
    if listed:
        state = "are counted until a reviewer chooses" if boundary.awaits_choice else "were chosen"
        notes.append(f"Its layers differ, and {state}: {boundary.layers_in_words}.")
    return boundary if area or listed else None


def _repaired(polygons: np.ndarray, notes: list[str]) -> list[BaseGeometry]:
    shapes = np.array([unwrapped(polygon) for polygon in polygons])
    if not shapely.is_valid(shapes).all():
        if _REPAIRED not in notes:
            notes.append(_REPAIRED)
        shapes = shapely.make_valid(shapes, method="structure", keep_collapsed=False)
    return [cut_at_180(shape) for shape in shapes]


def _land(
    lands: Mapping[str, BaseGeometry], layers: Sequence[BoundaryLayer], use: LayerUse
) -> BaseGeometry:
    return shapely.union_all([lands[layer.name] for layer in layers if layer.use is use])


def _polygons(layer: Layer) -> list[BaseGeometry]:
    return [polygon for feature in layer.features for polygon in polygons_in(feature.shape)]


def _closed_lines(layer: Layer) -> list[BaseGeometry]:
    parts = (part for feature in layer.features for part in simple_parts(feature.shape))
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


def _outlines(shape: BaseGeometry) -> list[list[list[tuple[float, float]]]]:
    if shapely.get_num_coordinates(shape) > _DRAWN_POINTS:
        # By its area and not its extent, or fields that lie far apart would lose their shape.
        shape = shape.simplify(math.sqrt(shape.area / len(polygons_in(shape))) * _DRAWN_DETAIL)
    return [
        [[(round(x, 7), round(y, 7)) for x, y in ring.coords] for ring in shapely.get_rings(part)]
        for part in polygons_in(shape)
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
