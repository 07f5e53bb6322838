"""How much land two outlines have in common. Outlines are in longitude and latitude."""

import math
from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from documents.reading.formats.maps.geometry import hectares
from documents.reading.model import Boundary

# Neighbours who each trace the hedge between them differ by about this much. It is no overlap.
SLIVER_METRES = 3.0

_METRES_PER_DEGREE = 111_200  # Of latitude. It is right to 0.6% anywhere on Earth.
_SQUARE_METRES_PER_HECTARE = 10_000


def outline_of(boundary: Boundary) -> BaseGeometry:
    polygons = [shapely.Polygon(outer, holes) for outer, *holes in boundary.polygons]
    if not polygons:
        return shapely.Polygon()
    # Rounding its corners for storage can make an outline touch itself.
    return shapely.union_all(shapely.make_valid(polygons, method="structure", keep_collapsed=False))


def share_counted_once(boundaries: Sequence[Boundary]) -> float:
    """The area of their union, as a share of the sum of their areas."""
    outlines = [outline_of(each) for each in boundaries if each.polygons]
    summed = sum(map(hectares, outlines))
    return hectares(shapely.union_all(outlines)) / summed if summed and outlines[1:] else 1.0


def hectares_in_common(ours: Sequence[BaseGeometry], theirs: Sequence[BaseGeometry]) -> float:
    """Land that lies in several files of one side counts once, and slivers not at all."""
    our_fields, their_fields = shapely.get_parts(ours), shapely.get_parts(theirs)
    here, there = shapely.STRtree(their_fields).query(our_fields, predicate="intersects")
    common = shapely.union_all(shapely.intersection(our_fields[here], their_fields[there]))
    if not common.area:
        return 0.0
    shrink = math.cos(math.radians(common.centroid.y))
    scale = (_METRES_PER_DEGREE * shrink, _METRES_PER_DEGREE)
    pieces = shapely.get_parts(shapely.transform(common, lambda points: points * scale))
    wide = (piece for piece in pieces if not piece.buffer(-SLIVER_METRES / 2).is_empty)
    return sum(piece.area for piece in wide) / _SQUARE_METRES_PER_HECTARE
