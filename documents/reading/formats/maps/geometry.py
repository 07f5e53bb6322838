"""Areas of shapes whose points are in longitude and latitude."""

from collections.abc import Iterator

import numpy as np
import pyproj
import shapely
import shapely.affinity
from shapely.geometry.base import BaseGeometry

_EARTH = pyproj.Geod(ellps="WGS84")
_SQUARE_METRES_PER_HECTARE = 10_000


def simple_parts(shape: BaseGeometry | None) -> Iterator[BaseGeometry]:
    if hasattr(shape, "geoms"):
        for part in shapely.get_parts(shape):
            yield from simple_parts(part)
    elif shape is not None and not shape.is_empty:
        yield shape


def polygons_in(shape: BaseGeometry | None) -> list[shapely.Polygon]:
    return [part for part in simple_parts(shape) if isinstance(part, shapely.Polygon)]


def hectares(shape: BaseGeometry) -> float:
    def inside(ring: shapely.LinearRing) -> float:
        return abs(_EARTH.polygon_area_perimeter(*shapely.get_coordinates(ring).T)[0])

    metres = sum(inside(p.exterior) - sum(map(inside, p.interiors)) for p in polygons_in(shape))
    return metres / _SQUARE_METRES_PER_HECTARE


def unwrapped(polygon: shapely.Polygon) -> shapely.Polygon:
    """A field that crosses 180° takes the short way round, so that it runs on to 181°."""
    west, _, east, _ = polygon.bounds
    if east - west <= 180:
        return polygon
    return shapely.transform(polygon, lambda points: points + np.outer(points[:, 0] < 0, (360, 0)))


def cut_at_180(shape: BaseGeometry) -> BaseGeometry:
    """What lies beyond 180° is put back at -180°, where other files have the same land."""
    west, _, east, _ = shape.bounds
    if not (west < -180 or east > 180):
        return shape
    pieces = []
    for turn in (-360, 0, 360):
        inside = shape.intersection(shapely.box(turn - 180, -90, turn + 180, 90))
        pieces += polygons_in(shapely.affinity.translate(inside, -turn))
    return shapely.MultiPolygon(pieces)
