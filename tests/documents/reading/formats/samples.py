"""Small invented files in each format, and a reader that checks what every reading must hold."""

import contextlib
import io
import re
import sqlite3
import struct
import zipfile

import pyproj
import shapefile
import shapely

from documents.reading import formats
from documents.reading.detect import detect

# A square kilometre in a projection that keeps areas, so it is 100 hectares on the ground.
EQUAL_AREA = pyproj.CRS("EPSG:3035")
SQUARE = shapely.box(4_400_000, 3_000_000, 4_401_000, 3_001_000)

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def read(folder, content, companions=None):
    path = folder / "nameless"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    parts = {}
    for suffix, part in (companions or {}).items():
        parts[suffix] = folder / suffix.lstrip(".")
        parts[suffix].write_bytes(part)
    reading = formats.read(formats.Source(path, detect(path), companions=parts))
    assert_sound(reading)
    return reading


def assert_sound(reading):
    for number, page in enumerate(reading.pages, 1):
        assert page.number == number
        assert sorted(i for block in page.blocks for i in block.words) == [*range(len(page.words))]
        for word in page.words:
            assert word.text.split() == [word.text]
            assert 0 <= word.box.x0 <= word.box.x1 <= 1 and 0 <= word.box.y0 < word.box.y1 <= 1
    for table in reading.tables:
        assert len({len(row) for row in table.rows}) == 1
        for cell in (cell for row in table.rows for cell in row if cell):
            assert reading.pages[cell.page - 1].quote(cell.words) == cell.text


def blocks(reading):
    return [(b.role.value, page.quote(b.words)) for page in reading.pages for b in page.blocks]


def rows(table):
    return [[cell and cell.text for cell in row] for row in table.rows]


def hidden(reading):
    return {(item.reason, item.text) for page in reading.pages for item in page.hidden}


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def compound_file(tree):
    """An old Office container. `tree` holds streams of under 4 KB, and dicts of further ones."""
    none, end, entries, small, small_chain = 0xFFFFFFFF, 0xFFFFFFFE, [], b"", []

    def chain(table, count):
        start = len(table)
        table += [*range(start + 1, start + count), end]
        return start

    def add(members):
        nonlocal small
        sibling = none
        for name, content in members.items():
            if isinstance(content, dict):
                entries.append((name, 1, sibling, add(content), 0, 0))
            else:
                count = len(content) // 64 + 1
                entries.append((name, 2, sibling, none, chain(small_chain, count), len(content)))
                small += content.ljust(64 * count, b"\0")
            sibling = len(entries)
        return sibling

    first = add(tree)
    directory = b"".join(
        struct.pack(
            "<64sHBB3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, none, *rest
        )
        for name, kind, *rest in [("Root Entry", 5, none, first, 1, len(small)), *entries]
    )
    table, body, starts = [0xFFFFFFFD], b"", []
    for part in (small, struct.pack(f"<{len(small_chain)}I", *small_chain), directory):
        count = -(-len(part) // 512)
        starts.append(chain(table, count))
        body += part.ljust(512 * count, b"\0")
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x10I",
        *(0x3E, 3, 0xFFFE, 9, 6, 0, 1, starts[2], 0, 4096),
        *(starts[1], starts[2] - starts[1], end, 0, 0),
    )
    sectors = struct.pack(f"<{len(table)}I", *table).ljust(512, b"\xff")
    return header.ljust(512, b"\xff") + sectors + body


def saved(book):
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def run(text, look=""):
    return f"<r><rPr>{look}</rPr><t>{text}</t></r>"


def paragraph(inside, look=""):
    return f"<p><pPr>{look}</pPr>{inside if '<' in inside else run(inside)}</p>"


def word_parts(body, picture=None, **others):
    """`others` are parts by their kind, such as styles="<style ..."."""
    parts = {"document": f"<body>{body}</body>", **others}
    links = "".join(
        f'<Relationship Id="{kind}" Type="{_OFFICE}/{kind}" Target="{kind}.xml"/>'
        for kind in [*others, "image"]
    )
    return {
        "[Content_Types].xml": "<Types/>",
        "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
        **{f"word/{k}.xml": f'<{k} xmlns="{_WORD}">{xml}</{k}>' for k, xml in parts.items()},
        **({"word/image.xml": picture} if picture else {}),
    }


def word_file(body, **others):
    return zipped(word_parts(body, **others))


def projected(shape, projection):
    transformer = pyproj.Transformer.from_crs(EQUAL_AREA, projection, always_xy=True)
    return shapely.transform(shape, transformer.transform, interleaved=False)


def shapefile_parts(*shapes, projection="EPSG:3035"):
    files = {suffix: io.BytesIO() for suffix in ("shp", "shx", "dbf")}
    with shapefile.Writer(**files, encoding="cp1250") as writer:
        writer.field("owner", "C")
        for shape in shapes:
            writer.shape(projected(shape, projection).__geo_interface__)
            writer.record("Jiří Dvořák")
    parts = {f".{suffix}": file.getvalue() for suffix, file in files.items()}
    return parts | {".prj": pyproj.CRS(projection).to_wkt("WKT1_ESRI").encode()}


def kml(shape, tag="Polygon"):
    shape = projected(shape, "EPSG:4326")

    def points(ring):
        return f"<coordinates>{' '.join(f'{x}, {y},0' for x, y in ring.coords)}</coordinates>"

    inside = points(shape.exterior)
    if tag == "Polygon":
        inside = f"<outerBoundaryIs><LinearRing>{inside}</LinearRing></outerBoundaryIs>" + "".join(
            f"<innerBoundaryIs><LinearRing>{points(hole)}</LinearRing></innerBoundaryIs>"
            for hole in shape.interiors
        )
    return (
        '<?xml version="1.0"?><kml xmlns="http://www.opengis.net/kml/2.2"><Placemark>'
        f"<name>Long Meadow</name><{tag}>{inside}</{tag}></Placemark></kml>"
    )


def layered_kml(**layers):
    marks = {
        name: re.search("<Placemark>.*</Placemark>", kml(shape))[0]
        for name, shape in layers.items()
    }
    folders = "".join(f"<Folder><name>{name}</name>{mark}</Folder>" for name, mark in marks.items())
    return f"<kml><Document>{folders}</Document></kml>"


def geopackage(shape, code=3035):
    """`shape` may be given as well-known binary."""
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        database.executescript(f"""
            PRAGMA page_size = 512;
            CREATE TABLE gpkg_spatial_ref_sys
                (srs_id, organization, organization_coordsys_id, definition);
            INSERT INTO gpkg_spatial_ref_sys VALUES
                (3035, 'EPSG', 3035, ''), (-1, 'NONE', -1, 'undefined');
            CREATE TABLE gpkg_geometry_columns (table_name, column_name, srs_id);
            INSERT INTO gpkg_geometry_columns VALUES ('our "fields"', 'geom', {code});
            CREATE TABLE 'our "fields"' (geom, name);
        """)
        blob = b"GP\x00\x03" + bytes(4 + 32) + getattr(shape, "wkb", shape)
        database.execute("""INSERT INTO 'our "fields"' VALUES (?, 'Long Meadow')""", [blob])
        database.commit()
        return database.serialize()
