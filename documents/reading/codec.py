"""Pages and readings as plain JSON values, and back.

A page's words are kept as columns, and a column that holds only its default is left out.
That is several times smaller and quicker than an object for each word.
Words, rules, blocks and the rows of tables are loaded packed. Very long lists of them are
stored in compressed chunks.
"""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import chain, groupby, repeat
from typing import Any

from documents.reading.model import (
    Annotation,
    AnnotationKind,
    Block,
    Boundary,
    BoundaryLayer,
    Box,
    Cell,
    Form,
    HiddenText,
    LayerUse,
    Method,
    Orphan,
    Page,
    Reading,
    Role,
    Section,
    Table,
    Word,
    new_box,
    new_word,
)
from documents.reading.packed import Chunked, ChunkWriter, Packed, pack

Json = dict[str, Any]

BOX_STEPS = 10_000_000  # Fine enough for one line of a long Word file, which is a single page.
_BLOCK_WORDS = 4  # A block takes the memory of about so many words.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")  # PostgreSQL and UTF-8 refuse these.


def dump_page(page: Page) -> Json:
    return {
        "number": page.number,
        "method": page.method.value,
        "reasons": [storable(reason) for reason in page.reasons],
        "form": page.form.value,
        "label": storable(page.label),
        "width": page.width,
        "height": page.height,
        "turn": page.turn,
        "skew": page.skew,
        "words": _dump_words(page.words),
        "rules": _dump_boxes(page.rules),
        "pictures": _dump_boxes(page.pictures),
        "hidden": [
            [storable(hidden.text), hidden.reason, _dump_boxes([hidden.box] if hidden.box else [])]
            for hidden in page.hidden
        ],
        "blocks": _stored_blocks(page.blocks),
        "annotations": [_dump_annotation(each) for each in page.annotations],
    }


def load_page(data: Json) -> Page:
    return Page(
        number=data["number"],
        method=Method(data["method"]),
        reasons=list(data["reasons"]),
        form=Form(data["form"]),
        label=data["label"],
        width=data["width"],
        height=data["height"],
        turn=data["turn"],
        skew=data["skew"],
        words=_packed_words(data["words"]),
        rules=pack(data["rules"], _load_boxes, len(data["rules"]) // len(Box._fields)),
        pictures=_load_boxes(data["pictures"]),
        hidden=[
            HiddenText(text, reason, *_load_boxes(box)) for text, reason, box in data["hidden"]
        ],
        blocks=_packed_blocks(data["blocks"]),
        annotations=[_load_annotation(*each) for each in data.get("annotations", ())],
    )


def dump_parts(reading: Reading) -> Json:
    """Everything in a reading but its pages."""
    return {
        "format": reading.format,
        "tables": [_dump_table(table) for table in reading.tables],
        "sections": [asdict(s) | {"title": storable(s.title)} for s in reading.sections],
        "boundary": reading.boundary and _dump_boundary(reading.boundary),
        "notes": [storable(note) for note in reading.notes],
        "attachments": [storable(name) for name in reading.attachments],
    }


def load_reading(parts: Json, pages: Iterable[Page]) -> Reading:
    return Reading(
        format=parts["format"],
        pages=list(pages),
        tables=[_load_table(table) for table in parts["tables"]],
        sections=[Section(**section) for section in parts["sections"]],
        boundary=parts["boundary"] and _load_boundary(parts["boundary"]),
        notes=list(parts["notes"]),
        attachments=list(parts.get("attachments", ())),
    )


def word_writer() -> ChunkWriter[Word]:
    return ChunkWriter(_word_columns, _load_words)


def row_writer(columns: int) -> ChunkWriter[list[Cell | None]]:
    return ChunkWriter(_dump_rows, _load_rows, weight=max(1, columns))


def pack_words(words: Sequence[Word]) -> Sequence[Word]:
    return _packed_words(_dump_words(words))


def pack_blocks(blocks: Sequence[Block]) -> Sequence[Block]:
    return _packed_blocks(_stored_blocks(blocks))


def pack_rows(rows: Sequence[list[Cell | None]]) -> Sequence[list[Cell | None]]:
    return pack(_dump_rows(rows), _load_rows, len(rows))


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def _dump_boxes(boxes: Iterable[Box]) -> list[int]:
    return [round(edge * BOX_STEPS) for edge in chain.from_iterable(boxes)]


def _load_boxes(steps: list[int]) -> list[Box]:
    edges = iter([step / BOX_STEPS for step in steps])
    return list(map(new_box, zip(edges, edges, edges, edges, strict=True)))


def _dump_words(words: Sequence[Word]) -> Json:
    if isinstance(words, Packed):
        return words.plain()
    words = words if isinstance(words, Chunked) else word_writer().extend(words).finish()
    return words.stored() if isinstance(words, Chunked) else _word_columns(words)


def _word_columns(words: Sequence[Word]) -> Json:
    if not words:
        return {"text": [], "box": []}
    texts, boxes, *others = zip(*words, strict=True)
    if _UNSTORABLE.search("".join(texts)):
        texts = tuple(map(storable, texts))
    columns: Json = {"text": list(texts), "box": _dump_boxes(boxes)}
    for (name, default), column in zip(Word._field_defaults.items(), others, strict=True):
        if column.count(default) < len(column):
            columns[name] = _runs(column, type(default))
    return columns


def _packed_words(columns: Json) -> Sequence[Word]:
    if "chunks" in columns:
        return Chunked.from_stored(columns, _load_words)
    return pack(columns, _load_words, len(columns["text"]))


def _load_words(columns: Json) -> list[Word]:
    others = [
        chain.from_iterable(map(repeat, columns[name][::2], columns[name][1::2]))
        if name in columns
        else repeat(default)
        for name, default in Word._field_defaults.items()
    ]
    texts = map(sys.intern, columns["text"])  # A long document repeats a few thousand words.
    rows = zip(texts, _load_boxes(columns["box"]), *others, strict=False)
    return list(map(new_word, rows))


def _runs(column: tuple[Any, ...], kind: type) -> list[Any]:
    """A column as value, count, value, count. `kind` turns NumPy's numbers into Python's."""
    runs: list[Any] = []
    for value, run in groupby(column):
        runs += kind(value), len(list(run))
    return runs


def _dump_annotation(annotation: Annotation) -> list[Any]:
    text, author = storable(annotation.text), storable(annotation.author)
    box = _dump_boxes([annotation.box] if annotation.box else [])
    return [annotation.kind.value, text, list(map(int, annotation.words)), box, author]


def _load_annotation(
    kind: str, text: str, words: list[int], box: list[int], author: str
) -> Annotation:
    return Annotation(AnnotationKind(kind), text, words, next(iter(_load_boxes(box)), None), author)


def _stored_blocks(blocks: Sequence[Block]) -> Any:
    if not isinstance(blocks, Chunked):
        blocks = ChunkWriter(_dump_blocks, _load_blocks, _BLOCK_WORDS).extend(blocks).finish()
    return blocks.stored() if isinstance(blocks, Chunked) else _dump_blocks(blocks)


def _packed_blocks(stored: Any) -> Sequence[Block]:
    if isinstance(stored, dict):
        return Chunked.from_stored(stored, _load_blocks)
    return pack(stored, _load_blocks, len(stored))


def _dump_blocks(blocks: Iterable[Block]) -> list[Any]:
    return [[b.role.value, b.words, b.section, b.table, b.row] for b in blocks]


def _load_blocks(blocks: list[Any]) -> list[Block]:
    return [Block(Role(role), *rest) for role, *rest in blocks]


def _dump_table(table: Table) -> Json:
    return {
        "pages": table.pages,
        "header_rows": table.header_rows,
        "rows": _stored_rows(table.rows),
        "orphans": [[orphan.page, orphan.word, orphan.reason] for orphan in table.orphans],
    }


def _stored_rows(rows: Sequence[list[Cell | None]]) -> Any:
    """Packed rows become one string, or every cell of the reading would be in memory at once."""
    if isinstance(rows, Chunked):
        return rows.stored()
    return json.dumps(rows.plain()) if isinstance(rows, Packed) else _dump_rows(rows)


def _load_table(data: Json) -> Table:
    rows = json.loads(data["rows"]) if isinstance(data["rows"], str) else data["rows"]
    return Table(
        pages=data["pages"],
        header_rows=data["header_rows"],
        rows=Chunked.from_stored(rows, _load_rows)
        if isinstance(rows, dict)
        else pack(rows, _load_rows, len(rows)),
        orphans=[Orphan(*orphan) for orphan in data["orphans"]],
    )


def _dump_rows(rows: Sequence[list[Cell | None]]) -> list[Any]:
    return [[cell and _dump_cell(cell) for cell in row] for row in rows]


def _load_rows(rows: list[Any]) -> list[list[Cell | None]]:
    return [[cell and _load_cell(*cell) for cell in row] for row in rows]


def _dump_cell(cell: Cell) -> list[Any]:
    box = _dump_boxes([cell.box])
    return [storable(cell.text), cell.page, box, cell.words, float(cell.confidence), cell.span]


def _load_cell(text: str, page: int, box: list[int], *rest: Any) -> Cell:
    return Cell(text, page, new_box([step / BOX_STEPS for step in box]), *rest)


def _dump_boundary(boundary: Boundary) -> Json:
    return {
        "area_hectares": boundary.area_hectares,
        "projection": storable(boundary.projection),
        "polygons": [[list(map(list, ring)) for ring in rings] for rings in boundary.polygons],
        "layers": [[each.name, each.area_hectares, each.use] for each in boundary.layers],
    }


def _load_boundary(data: Json) -> Boundary:
    polygons = [[[(x, y) for x, y in ring] for ring in rings] for rings in data["polygons"]]
    layers = [
        BoundaryLayer(name, hectares, use and LayerUse(use))
        for name, hectares, use in data.get("layers", ())
    ]
    return Boundary(data["area_hectares"], data["projection"], polygons, layers)
