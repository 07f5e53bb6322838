"""A shapefile: its shapes (.shp), projection (.prj) and attributes (.dbf), loose or zipped."""

import io
import warnings
from collections.abc import Mapping
from itertools import chain, repeat
from pathlib import PurePosixPath

import shapefile
from shapely.geometry import shape

from documents.reading import charsets
from documents.reading.detect import ZIP_MARKS
from documents.reading.formats.maps import boundary
from documents.reading.formats.source import Source, damage_refused
from documents.reading.model import Reading, UnreadableFile
from documents.reading.names import is_clutter
from documents.reading.zips import open_zip, read_member

_PARTS = {
    ".shp": "the shapes",
    ".prj": "the projection",
    ".shx": "the index",
    ".dbf": "the attributes",
}
_NEEDED = {".shp", ".prj"}

Attributes = Mapping[str, object]
_NO_ATTRIBUTES: Attributes = {}


def read(source: Source) -> Reading:
    parts = _parts(source)
    missing = [suffix for suffix in _PARTS if not parts.get(suffix, b"").strip()]
    named = " and ".join(f"{suffix} ({_PARTS[suffix]})" for suffix in missing)
    if _NEEDED.intersection(missing):
        raise UnreadableFile(
            f"The shapefile lacks its {named}, so its area cannot be measured. Send all its parts."
        )
    notes = [f"The shapefile lacks its {named}. Its area is measured without."] if missing else []
    projection = boundary.projection_from(charsets.decode(parts[".prj"]))
    records: list[Attributes | None] = []
    if ".dbf" not in missing:
        try:
            records = _records(parts[".dbf"])
        except UnreadableFile as error:
            notes.append(f"{error} The area is measured without it.")
    layers = boundary.by_layer(_features(parts[".shp"], records), projection)
    return boundary.reading_of(source.format, layers, notes, source.options.layers)


def _parts(source: Source) -> dict[str, bytes]:
    content = source.path.read_bytes()
    if not content.startswith(ZIP_MARKS):
        beside = {s: path.read_bytes() for s, path in source.companions.items() if s in _PARTS}
        return {**beside, ".shp": content}
    with open_zip(source.path) as archive:
        names = {
            PurePosixPath(n).suffix.lower(): n for n in archive.namelist() if not is_clutter(n)
        }
        return {suffix: read_member(archive, names[suffix]) for suffix in _PARTS if suffix in names}


def _features(content: bytes, records: list[Attributes | None]) -> list[boundary.Feature]:
    # A file that is cut between two shapes would be read without complaint, and measure less.
    if len(content) < 2 * int.from_bytes(content[24:28], "big"):
        raise UnreadableFile("The shapefile is truncated: its .shp is shorter than it says.")
    with damage_refused("shapefile"), warnings.catch_warnings(action="ignore"):
        drawn = shapefile.Reader(shp=io.BytesIO(content)).shapes()
        return [
            boundary.Feature(shape(outline) if outline.points else None, record)
            for outline, record in zip(drawn, chain(records, repeat(_NO_ATTRIBUTES)), strict=False)
            if record is not None
        ]


def _records(content: bytes) -> list[Attributes | None]:
    """None for a record that is marked as deleted."""
    with damage_refused("shapefile's .dbf"), warnings.catch_warnings(action="ignore"):
        # A .cpg that names the encoding is often wrong. The header is not text, but for names.
        header_bytes = int.from_bytes(content[8:10], "little")
        names = [
            content[at : at + 11].partition(b"\0")[0] for at in range(32, header_bytes - 1, 32)
        ]
        words = [*names, *content[header_bytes:].rstrip(b"\x1a").replace(b"\0", b" ").split()]
        encoding = charsets.encoding_of(b" ".join(dict.fromkeys(words)))
        table = shapefile.Reader(
            dbf=io.BytesIO(content), encoding=encoding, encodingErrors="replace"
        )
        records = table.iterRecords(deleted_as_None=True)
        return [None if record is None else record.as_dict() for record in records]
