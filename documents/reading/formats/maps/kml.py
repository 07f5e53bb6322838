"""KML, and KMZ, which is KML in a zip. Both are always in WGS 84."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import shapely
from shapely.geometry.base import BaseGeometry

from documents.reading import charsets, limits
from documents.reading.detect import Format
from documents.reading.formats.maps import boundary
from documents.reading.formats.markup import parse_xml
from documents.reading.formats.source import Source, damage_refused
from documents.reading.model import Reading, UnreadableFile
from documents.reading.names import is_clutter
from documents.reading.zips import open_zip, read_member

# Google Earth opens files that use a prefix without declaring it, so exporters write them.
_UNDECLARED = re.compile(r"""\sxsi:schemaLocation=("[^"]*"|'[^']*')|(?<=[</])(gx|atom):(?=\w)""")


def read(source: Source) -> Reading:
    roots = [_parse(content) for content in _documents(source)]
    with damage_refused("KML file"):
        layers = [layer for root in roots for layer in _layers(root, ()) if layer.features]
    notes = []
    if source.format is Format.KML or len(roots) == 1:
        if roots[0].find(".//NetworkLink") is not None:
            notes.append("The file links to a map kept elsewhere, which was not fetched.")
        if notes and not layers:
            raise UnreadableFile(f"{notes[0]} Send that map itself.")
    return boundary.reading_of(source.format, layers, notes, source.options.layers)


def _documents(source: Source) -> list[bytes]:
    if source.format is Format.KML:
        return [source.path.read_bytes()]
    with open_zip(source.path) as archive:
        names = [name for name in archive.namelist() if name.lower().endswith(".kml")]
        return [read_member(archive, name) for name in names if not is_clutter(name)]


def _parse(content: bytes) -> Element:
    limits.refuse_above(limits.MAX_TEXT_BYTES, len(content), "bytes of text")
    return parse_xml(_UNDECLARED.sub("", charsets.decode(content).lstrip()), "KML file")


def _layers(parent: Element, path: tuple[str, ...]) -> Iterator[boundary.Layer]:
    """Each folder is a layer, named with the folders around it."""
    marks = [parent] if parent.tag == "Placemark" else parent.findall("Placemark")
    name = " / ".join(path) or parent.findtext("name", "")
    yield boundary.Layer([_feature(mark) for mark in marks], name=name)
    for number, child in enumerate(parent, 1):
        if child.tag != "Placemark" and len(child):
            is_layer = child.tag == "Folder" or (child.tag == "Document" and parent.tag != "kml")
            label = child.findtext("name") or f"Folder {number}"
            yield from _layers(child, (*path, label) if is_layer else path)


def _feature(placemark: Element) -> boundary.Feature:
    attributes = {"Name": placemark.findtext("name")}
    if description := placemark.findtext("description"):
        attributes["Description"] = re.sub(r"<[^<>]*>", " ", description)
    for data in placemark.iter("Data"):
        attributes[data.get("name", "")] = data.findtext("value")
    for data in placemark.iter("SimpleData"):
        attributes[data.get("name", "")] = data.text
    stated = {name: value for name, value in attributes.items() if value}
    return boundary.Feature(shapely.GeometryCollection(list(_shapes(placemark))), stated)


def _shapes(placemark: Element) -> Iterator[BaseGeometry]:
    rings: set[Element] = set()
    for polygon in placemark.iter("Polygon"):
        rings.update(polygon.iter("LinearRing"))
        holes = [_points(ring) for ring in polygon.iterfind("innerBoundaryIs/LinearRing")]
        for outer in polygon.iterfind("outerBoundaryIs/LinearRing"):
            yield shapely.Polygon(_points(outer), holes)
    for line in (*placemark.iter("LineString"), *placemark.iter("LinearRing")):
        if line not in rings and len(points := _points(line)) > 1:
            yield shapely.LineString(points)


def _points(element: Element) -> list[tuple[float, float]]:
    text = " ".join(element.findtext("coordinates", "").split())
    places = [place.split(",") for place in re.sub(" ?, ?", ",", text).split()]
    return [(float(longitude), float(latitude)) for longitude, latitude, *_ in places]
