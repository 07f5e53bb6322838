"""Finds stored outlines by place, at a cost that does not grow with the registry.

An outline is indexed by its size class and its south-west corner. One that reaches a given box has
that corner within its class's width of the box, so each class is one short range of the index.
"""

from functools import reduce
from operator import or_

from django.db.models import Q

from reviews.models import Claim

Bounds = tuple[float, float, float, float]  # West, south, east and north, in degrees.

# In degrees: from about 2 km, which holds most farms, to the whole world.
_SIZE_CLASSES = [4.0**power for power in range(-3, 6)]


def size_class(bounds: Bounds) -> int:
    west, south, east, north = bounds
    extent = max(east - west, north - south)
    return next(index for index, width in enumerate(_SIZE_CLASSES) if extent <= width)


def ids_of_outlines_reaching(bounds: Bounds) -> list[int]:
    """Asked alone, since a join could lead the database to another index."""
    west, south, east, north = bounds
    corners = (
        Q(size_class=index, west__range=(west - width, east), south__range=(south - width, north))
        for index, width in enumerate(_SIZE_CLASSES)
    )
    reaching = Claim.objects.filter(reduce(or_, corners), east__gt=west, north__gt=south)
    return list(reaching.values_list("pk", flat=True))
