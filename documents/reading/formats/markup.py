"""Parses XML without loading entities, and drops the namespaces, which vary by version."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from documents.reading.model import UnreadableFile


def parse_xml(content: bytes | str, kind: str) -> Element:
    try:
        root = ElementTree.fromstring(content)
    except DefusedXmlException as error:
        raise UnreadableFile(
            f"The {kind} declares XML entities, which are never loaded. Save a fresh copy."
        ) from error
    except (ParseError, LookupError, ValueError) as error:  # The last two: an unknown encoding.
        raise UnreadableFile(f"The {kind} is truncated or damaged ({error}).") from error
    for element in root.iter():
        element.tag = _local(element.tag)
        if element.attrib:
            element.attrib = {_local(name): value for name, value in element.attrib.items()}
    return root


def _local(name: str) -> str:
    return name.rpartition("}")[2]
