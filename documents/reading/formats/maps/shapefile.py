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
    return boundary.reading_of(
        source.format, [boundary.Layer(_features(parts[".shp"], records), projection)], notes
    )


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
        # Latin-1 keeps the bytes as they are. A .cpg that names the encoding is often wrong.
        table = shapefile.Reader(dbf=io.BytesIO(content), encoding="latin-1")
        return [
            None if record is None else {_text(k): _value(v) for k, v in record.as_dict().items()}
            for record in table.iterRecords(deleted_as_None=True)
        ]


def _text(raw: str) -> str:
    return charsets.decode(raw.encode("latin-1"))


def _value(value: object) -> object:
    return _text(value) if isinstance(value, str) else value
