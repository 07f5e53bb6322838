"""GPX, as a phone or a GPS receiver records a walk around a field."""

import shapely
from shapely.geometry.base import BaseGeometry

from documents.reading.formats import text
from documents.reading.formats.maps import boundary
from documents.reading.formats.markup import parse_xml
from documents.reading.formats.source import Source, damage_refused
from documents.reading.model import Reading

# Nobody ends a walk on the very spot where it began. As a share of the walk's length.
_WIDEST_GAP = 0.02


def read(source: Source) -> Reading:
    root = parse_xml(text.text_of(source).lstrip(), "GPX file")
    features = []
    with damage_refused("GPX file"):
        for walk in (each for each in root if each.tag in ("trk", "rte", "wpt")):
            marks = (each.attrib for each in walk.iter() if "lat" in each.attrib)
            shape = _shape([(float(mark["lon"]), float(mark["lat"])) for mark in marks])
            name = walk.findtext("name")
            features.append(boundary.Feature(shape, {"Name": name} if name else {}))
    notes = []
    if any(isinstance(feature.shape, shapely.LineString) for feature in features):
        notes.append("A track ends far from its start. It encloses no area, and is not measured.")
    return boundary.reading_of(source.format, [boundary.Layer(features)], notes)


def _shape(points: list[tuple[float, float]]) -> BaseGeometry:
    if len(points) < 3:
        return shapely.MultiPoint(points)
    walked, enclosed = shapely.LineString(points), shapely.Polygon(points)
    return enclosed if enclosed.length <= (1 + _WIDEST_GAP) * walked.length else walked
