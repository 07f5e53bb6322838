"""GeoJSON, in WGS 84 or in the projection that its `crs` names."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pyproj
from shapely.geometry import GeometryCollection, shape
from shapely.geometry.base import BaseGeometry

from documents.reading.formats import text
from documents.reading.formats.maps import boundary
from documents.reading.formats.source import Source, damage_refused
from documents.reading.model import Reading, UnreadableFile

_LEADING_COMMENTS = re.compile(r"\A(\s*//.*\n)+")


def read(source: Source) -> Reading:
    with damage_refused("GeoJSON file"):
        content = json.loads(_LEADING_COMMENTS.sub("", text.text_of(source)), strict=False)
        if isinstance(content, list):
            content = {"features": content}
        if "spatialReference" in content and "type" not in content:
            raise UnreadableFile("This is Esri JSON, which is not read. Export it as GeoJSON.")
        layers = boundary.by_layer(_features(content), _projection(content.get("crs")))
    return boundary.reading_of(source.format, layers, uses=source.options.layers)


def _features(node: dict[str, Any]) -> Iterator[boundary.Feature]:
    if "features" in node:
        for feature in node["features"]:
            yield from _features(feature)
    elif "geometry" in node or node.get("type") == "Feature":
        geometry = _shape(node["geometry"]) if node.get("geometry") else None
        yield boundary.Feature(geometry, dict(node.get("properties") or {}))
    else:
        yield boundary.Feature(_shape(node))


def _shape(geometry: dict[str, Any]) -> BaseGeometry:
    if "geometries" in geometry:
        return GeometryCollection([_shape(part) for part in geometry["geometries"]])
    return shape(geometry | {"coordinates": _flat(geometry["coordinates"])})


def _flat(coordinates: list[Any]) -> list[Any]:
    """Some points of an outline may have a height, and others none."""
    if coordinates and isinstance(coordinates[0], list):
        return [_flat(inner) for inner in coordinates]
    return coordinates[:2]


def _projection(crs: dict[str, Any] | str | None) -> pyproj.CRS:
    if not crs:
        return boundary.LONGITUDE_LATITUDE
    if isinstance(crs, str):
        return boundary.projection_from(crs)
    stated = crs["properties"]
    return boundary.projection_from(stated.get("name") or f"EPSG:{stated.get('code')}")
