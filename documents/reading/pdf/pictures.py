"""Which parts of a page may hold words that its text layer lacks."""

from collections.abc import Hashable
from typing import NamedTuple

from documents.reading.pdf.drawing import Drawing
from documents.reading.pdf.frame import Frame, Rect

LARGE = 0.02  # Of the page. Logos, icons and signatures are smaller.
LARGE_POINTS = 10_000  # On a poster, that share would pass over a picture as big as a hand.
TOUCHING = 1.0  # Points. Some programs store one picture as many strips.
MAX_TILES = 400  # More pictures than this are taken as one.
LETTER_SHAPES = (3.0, 40.0)  # The heights, in points, of letters that were turned into outlines.
OUTLINE_SEGMENTS = 400  # About twenty letters.
OUTLINE_GAP = 14.0
OUTLINE_SCALE = 3.0


class Region(NamedTuple):
    rect: Rect
    scale: float  # Its own resolution, in pixels to the point.
    mark: Hashable  # The same on each page that repeats it.


def _large_pictures(drawing: Drawing, frame: Frame) -> list[Region]:
    tiles = [
        Region(rect, (p.pixels[0] * p.pixels[1] / _area(p.rect)) ** 0.5, (p.pixels, p.stored_bytes))
        for p in drawing.pictures
        if _area(rect := frame.rect(frame.box(p.rect))) > 0
    ]
    least = min(LARGE * frame.width * frame.height, LARGE_POINTS)
    return [region for region in _merged(tiles, TOUCHING) if _area(region.rect) >= least]


def _outlined_writing(drawing: Drawing, frame: Frame) -> list[Region]:
    """Crowds of small curved shapes, which is what text becomes when it is saved as outlines."""
    low, high = LETTER_SHAPES
    shapes = [(rect, count) for rect, count in drawing.curves if low < rect.height < high]
    if sum(count for _, count in shapes) < OUTLINE_SEGMENTS:
        return []
    regions = []
    for crowd in _merged([Region(rect, OUTLINE_SCALE, ()) for rect, _ in shapes], OUTLINE_GAP):
        segments = sum(count for rect, count in shapes if _touch(rect, crowd.rect, 0))
        x0, y0, x1, y1 = crowd.rect
        rect = frame.rect(frame.box(Rect(x0 - low, y0 - low, x1 + low, y1 + low)))
        if segments >= OUTLINE_SEGMENTS and _area(rect) > 0:
            regions.append(Region(rect, OUTLINE_SCALE, (segments, round(rect.width))))
    return regions


def regions_of(drawing: Drawing, frame: Frame) -> list[Region]:
    return _merged(_large_pictures(drawing, frame) + _outlined_writing(drawing, frame), 0)


def share_of(regions: list[Region], frame: Frame) -> float:
    return sum(_area(region.rect) for region in regions) / (frame.width * frame.height)


def _merged(regions: list[Region], gap: float) -> list[Region]:
    if len(regions) > MAX_TILES:
        return [_union(regions)]
    merged: list[Region] = []
    for region in regions:
        while near := [other for other in merged if _touch(region.rect, other.rect, gap)]:
            merged = [other for other in merged if other not in near]
            region = _union([*near, region])
        merged.append(region)
    return merged


def _union(regions: list[Region]) -> Region:
    x0, y0, x1, y1 = zip(*(region.rect for region in regions), strict=True)
    marks = hash(tuple(region.mark for region in regions))
    return Region(Rect(min(x0), min(y0), max(x1), max(y1)), max(r.scale for r in regions), marks)


def _touch(one: Rect, other: Rect, gap: float) -> bool:
    across = max(one.x0, other.x0) - min(one.x1, other.x1)
    return across <= gap and max(one.y0, other.y0) - min(one.y1, other.y1) <= gap


def _area(rect: Rect) -> float:
    return rect.width * rect.height
