"""Writes boundaries as KML, for Google Earth and GIS programs."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, tostring

import shapely

from reviews.selectors.maps import MapLayer

_YELLOW = "ff3cd2ff"  # KML orders a colour as alpha, blue, green, red.


def kml_of(name: str, layers: Iterable[MapLayer]) -> bytes:
    root = Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = _named(root, "Document", name)
    style = SubElement(document, "Style", id="boundary")
    SubElement(SubElement(style, "LineStyle"), "color").text = _YELLOW
    SubElement(SubElement(style, "PolyStyle"), "fill").text = "0"  # The imagery shows through.
    for layer in layers:
        placemark = _named(_named(document, "Folder", layer.name), "Placemark", layer.name)
        SubElement(placemark, "styleUrl").text = "#boundary"
        geometry = SubElement(placemark, "MultiGeometry")
        for polygon in shapely.get_parts(shapely.orient_polygons(layer.shape)):
            element = SubElement(geometry, "Polygon")
            _add_ring(element, "outerBoundaryIs", polygon.exterior)
            for hole in polygon.interiors:
                _add_ring(element, "innerBoundaryIs", hole)
    return tostring(root, encoding="utf-8", xml_declaration=True)


def _named(parent: Element, tag: str, name: str) -> Element:
    element = SubElement(parent, tag)
    SubElement(element, "name").text = "".join(filter(str.isprintable, name))
    return element


def _add_ring(polygon: Element, side: str, ring: shapely.LinearRing) -> None:
    coordinates = SubElement(SubElement(SubElement(polygon, side), "LinearRing"), "coordinates")
    coordinates.text = " ".join(f"{x:.8f},{y:.8f}" for x, y in ring.coords)
