"""Well-known binary geometry with curves or measures, which Shapely cannot work on."""

import struct

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

_POINT, _LINE, _POLYGON, _ARCS, _COMPOUND_CURVE, _CURVE_POLYGON, _TRIANGLE = 1, 2, 3, 8, 9, 10, 17
_STEPS = 180  # For each arc. A circle of two arcs then measures 0.005% short.


def flat_shape(wkb: bytes) -> BaseGeometry:
    """Without heights or measures, and with each arc as short straight lines."""
    return _Reader(wkb).shape()


class _Reader:
    def __init__(self, wkb: bytes) -> None:
        self._wkb, self._at = wkb, 0

    def shape(self) -> BaseGeometry:
        order = "<" if self._wkb[self._at] else ">"
        self._at += 1
        code = self._integer(order)
        extra, kind = divmod(code & 0xFFFF, 1000)  # ISO counts in thousands; others set high bits.
        width = 2 + (0, 1, 1, 2)[extra] + (code >> 30).bit_count()
        if kind == _POINT:
            return shapely.Point(self._points(order, width, 1)[0])
        count = self._integer(order)
        if kind in (_LINE, _ARCS):
            points = self._points(order, width, count)
            return shapely.LineString(_straightened(points) if kind == _ARCS else points)
        if kind in (_POLYGON, _TRIANGLE):
            return _polygon(
                [self._points(order, width, self._integer(order)) for _ in range(count)]
            )
        parts = [self.shape() for _ in range(count)]
        if kind == _COMPOUND_CURVE:
            return shapely.LineString(shapely.get_coordinates(parts))
        if kind == _CURVE_POLYGON:
            return _polygon([shapely.get_coordinates(part) for part in parts])
        return shapely.GeometryCollection(parts)

    def _integer(self, order: str) -> int:
        self._at += 4
        return struct.unpack_from(f"{order}I", self._wkb, self._at - 4)[0]

    def _points(self, order: str, width: int, count: int) -> np.ndarray:
        numbers = np.frombuffer(self._wkb, f"{order}f8", width * count, self._at)
        self._at += numbers.nbytes
        return numbers.reshape(count, width)[:, :2].astype(float)


def _polygon(rings: list[np.ndarray]) -> BaseGeometry:
    return shapely.Polygon(rings[0], rings[1:]) if rings else shapely.Polygon()


def _straightened(points: np.ndarray) -> np.ndarray:
    """Each arc is given by its start, a point on it, and its end."""
    places = points[:, 0] + 1j * points[:, 1]
    arcs = [_arc(*places[first : first + 3]) for first in range(0, len(places) - 2, 2)]
    line = np.concatenate([*arcs, places[-1:]])
    return np.column_stack([line.real, line.imag])


def _arc(start: complex, middle: complex, end: complex) -> np.ndarray:
    """Its points, but for the last."""
    if start == end:
        centre, sweep = (start + middle) / 2, 2 * np.pi
    else:
        ratio = (middle - start) / (end - start)
        if abs(ratio.imag) < 1e-9:
            return np.array([start, middle])
        centre = start + (end - start) * (ratio - abs(ratio) ** 2) / (2j * ratio.imag)
        sweep = np.angle((end - centre) / (start - centre)) % (2 * np.pi)
        sweep -= 2 * np.pi * (ratio.imag > 0)  # The middle lies to the left: it runs clockwise.
    turns = np.exp(1j * np.linspace(0, sweep, _STEPS, endpoint=False))
    return start + (start - centre) * (turns - 1)
