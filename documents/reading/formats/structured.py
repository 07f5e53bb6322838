"""JSON and XML data. Records that repeat are a table, and a lone record is labels and values."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import groupby
from xml.etree.ElementTree import Element

from documents.reading import limits
from documents.reading.detect import Format
from documents.reading.formats import counting, text
from documents.reading.formats.flow import Grid, GridCell, Paragraph, Part, typeset
from documents.reading.formats.markup import parse_xml
from documents.reading.formats.runs import Run
from documents.reading.formats.source import Source
from documents.reading.model import Reading, UnreadableFile

_BETWEEN_VALUES = re.compile(r"(?:\s+|//.*)*")  # Exporters put comments above the data.
_SHAPES = re.compile(
    r'"type"\s*:\s*"(?:Feature|FeatureCollection|(?:Multi)?(?:Point|LineString|Polygon))"'
    r'|"spatialReference"\s*:'
)
_MAP_KEYS = {"features", "geometry", "geometries", "coordinates"}


@dataclass(slots=True)
class Record:
    members: list[tuple[str, "Node"]]  # Not a dict: of two members of one name, neither is lost.


Node = str | bool | None | Record | list["Node"]


def read(source: Source) -> Reading:
    content = text.text_of(source)
    if source.format is Format.XML:
        counting.refuse_long_markup([content.replace("><", "> <").encode()])
        root = parse_xml(content.lstrip(), "XML file")
        return typeset(Format.XML.value, _parts(_node_of(root), root.tag))
    has_shapes = _SHAPES.search(content) is not None
    if not has_shapes:
        limits.refuse_above(limits.MAX_WORDS, content.count(","), "values")
    values = list(_json_values(content, "GeoJSON" if has_shapes else "JSON"))
    data = values[0] if len(values) == 1 else values  # One record to a line.
    if has_shapes and _is_map(data):
        del values, data
        geojson = import_module(f"{__package__}.maps.geojson")  # It loads the projections.
        return geojson.read(replace(source, format=Format.GEOJSON))
    return typeset(Format.JSON.value, _parts(data, ""))


def _json_values(content: str, kind: str) -> Iterator[Node]:
    """Numbers stay as they were written."""
    decoder = json.JSONDecoder(
        object_pairs_hook=Record, parse_float=str, parse_int=str, parse_constant=str, strict=False
    )
    at = 0
    while (gap := _BETWEEN_VALUES.match(content, at)) and gap.end() < len(content):
        try:
            value, at = decoder.raw_decode(content, gap.end())
        except json.JSONDecodeError as error:
            raise UnreadableFile(f"The {kind} file is truncated or mistyped ({error}).") from error
        yield value


def _is_map(data: Node) -> bool:
    first = data[0] if isinstance(data, list) and data else data
    return isinstance(first, Record) and not _MAP_KEYS.isdisjoint(dict(first.members))


def _node_of(element: Element) -> Node:
    own = " ".join("".join(element.itertext()).split())
    if (element.text or "").strip() or any((child.tail or "").strip() for child in element):
        return Record([(element.tag, own), *element.items()]) if element.attrib else own
    members: list[tuple[str, Node]] = [*element.items()]
    for tag, alike in groupby(element, lambda child: child.tag):
        nodes = list(map(_node_of, alike))
        members.append((tag, nodes if len(nodes) > 1 else nodes[0]))
    return Record(members) if members else ""


def _parts(node: Node, name: str, level: int = 1) -> Iterator[Part]:
    """A part of the data is named by a heading, under which its own values stand."""
    if name:
        yield Paragraph.heading([Run(name)], level)
    if isinstance(node, Record):
        plain = [[key, _text(value)] for key, value in node.members if _is_plain(value)]
        yield _grid(plain, header_rows=0)
        for key, value in node.members:
            if not _is_plain(value):
                yield from _parts(value, key, level + bool(name))
    elif not isinstance(node, list) or _is_plain(node):
        yield Paragraph([Run(_text(node))])
    elif table := _table(node):
        yield table
    else:
        for number, item in enumerate(node, 1):
            yield from _parts(item, f"{name or 'Item'} {number}", level + bool(name))


def _table(items: list[Node]) -> Grid | None:
    if all(isinstance(item, list) and _is_plain(item) for item in items):
        return _grid([list(map(_text, item)) for item in items if isinstance(item, list)], None)
    records = []
    for item in items:
        columns = list(_columns(item, "")) if isinstance(item, Record) else [("", item)]
        record = {name: _text(value) for name, value in columns if name and _is_plain(value)}
        if len(record) < len(columns):
            return None
        records.append(record)
    names = list(dict.fromkeys(name for record in records for name in record))
    limits.refuse_above(limits.MAX_TABLE_SLOTS, len(names) * len(records), "table cells")
    return _grid([names, *([record.get(name, "") for name in names] for record in records)], 1)


def _columns(record: Record, outer: str) -> Iterator[tuple[str, Node]]:
    for key, value in record.members:
        name = outer if key == outer else f"{outer} {key}".strip()
        if isinstance(value, Record):
            yield from _columns(value, name)
        else:
            yield name, value


def _is_plain(node: Node) -> bool:
    items = node if isinstance(node, list) else [node]
    return not any(isinstance(item, Record | list) for item in items)


def _text(node: Node) -> str:
    if isinstance(node, list):
        return "; ".join(map(_text, node))
    return "" if node is None else str(node).lower() if isinstance(node, bool) else str(node)


def _grid(rows: list[list[str]], header_rows: int | None) -> Grid:
    return Grid([[GridCell([Paragraph([Run(cell)])]) for cell in row] for row in rows], header_rows)
