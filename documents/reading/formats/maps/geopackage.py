"""GeoPackage: an SQLite database with a table for each layer."""

import contextlib
import sqlite3
from pathlib import Path

from shapely.geometry.base import BaseGeometry

from documents.reading.formats.maps import boundary, curves
from documents.reading.formats.source import Source, damage_refused
from documents.reading.model import Reading, UnreadableFile

# Views are left out: a view is a program, written by whoever sent the file.
_LAYERS = """
    SELECT table_name, column_name, organization, organization_coordsys_id, definition
    FROM gpkg_geometry_columns
    JOIN sqlite_master ON name = table_name COLLATE NOCASE AND type = 'table'
    LEFT JOIN gpkg_spatial_ref_sys USING (srs_id)
"""
_HEADER_BYTES = 8
_ENVELOPE_BYTES = (0, 32, 48, 48, 64)  # By the kind that the header's flags name.


def read(source: Source) -> Reading:
    _refuse_if_cut(source.path)
    address = f"{source.path.absolute().as_uri()}?mode=ro&immutable=1"
    with (
        damage_refused("GeoPackage"),
        contextlib.closing(sqlite3.connect(address, uri=True)) as database,
    ):
        database.execute("PRAGMA trusted_schema = OFF")
        database.text_factory = lambda raw: raw.decode(errors="replace")  # Always UTF-8.
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        if ("gpkg_geometry_columns",) not in tables.fetchall():
            raise UnreadableFile("This is a database, but not a GeoPackage with shapes in it.")
        found = database.execute(_LAYERS).fetchall()
        layers = [_layer(database, *row) for row in found]
    return boundary.reading_of(source.format, layers, uses=source.options.layers)


def _refuse_if_cut(path: Path) -> None:
    """SQLite reads the missing end of its last page as zeros, which would move the outline."""
    with path.open("rb") as file:
        page_size = int.from_bytes(file.read(18)[16:], "big")
    if not page_size or path.stat().st_size % page_size:
        raise UnreadableFile("The GeoPackage is truncated or damaged. Ask for it again.")


def _layer(
    database: sqlite3.Connection,
    table: str,
    column: str,
    authority: str | None,
    code: int | None,
    definition: str | None,
) -> boundary.Layer:
    if (authority or "").upper() == "EPSG":
        definition = f"EPSG:{code}"
    elif (definition or "undefined") == "undefined" or code in (0, -1):
        raise UnreadableFile(
            f'The layer "{table}" states no projection, so its area cannot be measured.'
        )
    quoted = table.replace('"', '""')
    rows = database.execute(f'SELECT * FROM "{quoted}"')
    names = [name for name, *_ in rows.description]
    place = [name.lower() for name in names].index(column.lower())
    features = []
    for row in rows:
        attributes = dict(zip(names, row, strict=True))
        features.append(boundary.Feature(_shape(attributes.pop(names[place])), attributes))
    return boundary.Layer(features, boundary.projection_from(definition or ""), table)


def _shape(blob: bytes | None) -> BaseGeometry | None:
    if not blob:
        return None
    envelope = _ENVELOPE_BYTES[blob[3] >> 1 & 0b111]
    return curves.flat_shape(blob[_HEADER_BYTES + envelope :])
