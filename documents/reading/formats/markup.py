"""Parses XML without loading entities, and drops the namespaces, which vary by version."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree
from lxml import etree

from documents.reading.model import UnreadableFile


def parse_xml(content: bytes | str, kind: str) -> Element:
    try:
        root = ElementTree.fromstring(content)
    except DefusedXmlException as error:
        raise _has_entities(kind) from error
    except (ParseError, LookupError, ValueError) as error:  # The last two: an unknown encoding.
        raise _damaged(kind, error) from error
    for element in root.iter():
        element.tag = local_name(element.tag)
        if element.attrib:
            # Of two of one name, such as a slide's id and r:id, that with a namespace counts.
            named = sorted(element.items(), key=lambda pair: pair[0].startswith("{"))
            element.attrib = {local_name(name): value for name, value in named}
    return root


def stream_xml(chunks: Iterable[bytes], kind: str, *tags: str) -> Iterator[tuple[str, Element]]:
    """Each element of these tags, held only until the next. Its children keep their namespaces."""
    wanted = [f"{{*}}{tag}" for tag in tags]
    parser = etree.XMLPullParser(tag=wanted, resolve_entities=False, remove_comments=True)
    try:
        for chunk in chunks:
            if b"<!ENTITY" in chunk:
                raise _has_entities(kind)
            parser.feed(chunk)
            for _, element in parser.read_events():
                yield local_name(element.tag), element
                element.clear()
        parser.close()
    except etree.XMLSyntaxError as error:
        raise _damaged(kind, error) from error


def _has_entities(kind: str) -> UnreadableFile:
    return UnreadableFile(
        f"The {kind} declares XML entities, which are never loaded. Save a fresh copy."
    )


def _damaged(kind: str, error: Exception) -> UnreadableFile:
    return UnreadableFile(f"The {kind} is truncated or damaged ({error}).")


def local_name(name: str) -> str:
    return name.rpartition("}")[2]
