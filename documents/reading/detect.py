"""Tells what a file is from its content. Stored files have no name, and names mislead."""

import io
import re
import zipfile
from enum import StrEnum
from pathlib import Path

import olefile

from documents.reading import limits
from documents.reading.model import UnreadableFile
from documents.reading.names import is_clutter, is_one_shapefile
from documents.reading.zips import open_zip, read_member


class Format(StrEnum):
    PDF = "pdf"
    IMAGE = "image"
    DOCX = "docx"
    XLSX = "xlsx"
    XLS = "xls"
    CSV = "csv"
    TEXT = "text"
    GEOJSON = "geojson"
    KML = "kml"
    KMZ = "kmz"
    GEOPACKAGE = "geopackage"
    SHAPEFILE = "shapefile"
    FOLDER = "zip"
    ARCHIVE = "archive"  # 7z or tar.
    DOC = "doc"
    RTF = "rtf"
    ODT = "odt"
    ODS = "ods"
    ODP = "odp"
    PPTX = "pptx"
    PPT = "ppt"
    XLSB = "xlsb"
    XML_WORKBOOK = "xml workbook"
    HTML = "html"
    JSON = "json"
    XML = "xml"
    GPX = "gpx"
    EMAIL = "eml"
    OUTLOOK = "msg"


PRINTED = frozenset({Format.PDF, Format.IMAGE})

HEAD_BYTES = 8192
ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
OFFICE_97 = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_GEOJSON = (
    rb'(?s)(//[^\n]*\n\s*)*(\[\s*)?\{.*("(features|geometry|coordinates)"\s*:|"FeatureCollection")'
)
_JSON = rb'(//[^\n]*\n\s*)*(\[\s*)*(\{\s*["}]|\[\s*("|-?\d[\d.]*\s*,))'
# A run of header lines, among them one that mail programs write and people do not.
_EMAIL = (
    rb"(?i)(\xef\xbb\xbf)?(From [^\n]*\n)?([\w-]+:[^\n]*\n([ \t][^\n]*\n)*)*"
    rb"(mime-version|message-id|content-type|return-path|delivered-to|dkim-signature"
    rb"|received(?=: (from|by) )):"
)
_XML_ROOTS = {
    rb"<(\w+:)?(kml|Placemark)[\s>]": Format.KML,
    rb"<gpx[\s>]": Format.GPX,
    rb"<(\w+:)?Workbook\s[^>]*office:spreadsheet": Format.XML_WORKBOOK,
    rb"(?i)<(!doctype html|html)[\s>]|<t[dh][\s>]": Format.HTML,
    rb"(?i)\A<(head|body|meta|style|div|p|h1)[\s>]": Format.HTML,
    rb"\A<\?xml|\A<([\w:.-]+)(\s[^<>]*=[^<>]*)?>\s*<\w": Format.XML,
}
_OPENDOCUMENT = {"text": Format.ODT, "spreadsheet": Format.ODS}
_OFFICE_97_STREAMS = {
    "__properties_version1.0": Format.OUTLOOK,
    "worddocument": Format.DOC,
    "powerpoint document": Format.PPT,
    "workbook": Format.XLS,
    "book": Format.XLS,
}
_AS_PDF = "Save it as a PDF and send that."

_SIGNATURES = [
    (rb"\x89PNG|\xff\xd8\xff|II[*+]\x00|MM\x00[*+]|GIF8[79]a|RIFF....WEBP", Format.IMAGE),
    (rb"BM....\x00{4}|\x00{3}\x0cjP  |....ftypavi[fs]", Format.IMAGE),
    (rb"\x00\x00\x27\x0a.{24}\xe8\x03(?!.{70}\x00\x00\x00\x32)", Format.SHAPEFILE),
    (rb"....ftyp(hei|hev|mif1|msf1)", Format.IMAGE),
    (rb"7z\xbc\xaf|\x1f\x8b|\xfd7zXZ|BZh\d1AY|.{257}ustar(\x00|  \x00)", Format.ARCHIVE),
    (rb"(\xef\xbb\xbf)?\s*\{\\rtf", Format.RTF),
    (_EMAIL, Format.EMAIL),
    (rb"SQLite format 3\x00", Format.GEOPACKAGE),
    # Mail gateways and web servers leave a few bytes before the header, and viewers allow it.
    (rb"%PDF-|.{1,1024}%PDF-\d\.\d\s.*\d\s+obj", Format.PDF),
]
_REFUSED = [
    (
        rb"\x00\x00\x27\x0a.{96}\x00\x00\x00\x32",
        "This is the index (.shx) of a shapefile. Send it with its .shp, .dbf and .prj.",
    ),
    (rb"....ftyp|RIFF....(WAVE|AVI )|ID3[\x02-\x04]", "This is a video or sound recording."),
    (rb"Rar!\x1a", "This is a RAR archive, which is not read. Unpack it, or send it as a zip."),
    (
        rb"[\x03\x30\x83].[\x01-\x0c][\x01-\x1f].{8}\x00\x00",
        "This is the attribute table (.dbf) of a shapefile. Send it with its .shp and .prj.",
    ),
    (
        rb"(\xef\xbb\xbf)?\s*(PROJCS|GEOGCS|PROJCRS|GEOGCRS)\[",
        "This is the projection (.prj) of a shapefile. Send it with its .shp and .dbf.",
    ),
    (
        rb'\[InternetShortcut\]|version https://git-lfs|\{[^{}]*"doc_id"|L\x00{3}\x01\x14\x02',
        "This is a link to a file, not the file itself.",
    ),
    (rb"%P(DF?)?\Z", "The PDF is truncated: its end is missing."),
]


def detect(path: Path) -> Format:
    """Raises `UnreadableFile` for what is not read. CSV is told from text once it is decoded."""
    head = _head(path)
    if head.startswith(ZIP_MARKS):
        with open_zip(path) as archive:
            return zip_format(archive)
    if head.startswith(OFFICE_97):
        return _office_97_format(path.read_bytes())
    return format_of_head(head)


def format_of_head(content: bytes) -> Format:
    """For a file that is neither a zip nor an old Office file."""
    head = content[:HEAD_BYTES]
    for pattern, found in _SIGNATURES:
        if re.match(pattern, head, re.DOTALL):
            return found
    for pattern, message in _REFUSED:
        if re.match(pattern, head, re.DOTALL):
            raise UnreadableFile(message)
    return _text_format(head)


def zip_format(archive: zipfile.ZipFile) -> Format:
    names = [name for name in archive.namelist() if not name.endswith("/")]
    lowered = {name.lower().replace("\\", "/"): name for name in names if not is_clutter(name)}
    if "[content_types].xml" in lowered:
        return _office_format(set(lowered))
    if {"mimetype", "meta-inf/manifest.xml"} <= lowered.keys():
        kind = read_member(archive, lowered["mimetype"]).decode("ascii", "replace")
        return _OPENDOCUMENT.get(kind.rpartition(".")[2].partition("-")[0], Format.ODP)
    if "index/document.iwa" in lowered:
        raise UnreadableFile(f"This is a Pages, Numbers or Keynote file. {_AS_PDF}")
    if is_one_shapefile(lowered):
        return Format.SHAPEFILE
    return Format.KMZ if _is_kmz(set(lowered)) else Format.FOLDER


def _head(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise UnreadableFile("This is a folder or a device, not a file.")
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError as error:
        raise UnreadableFile(f"The file cannot be opened: {error.strerror}.") from error
    if not head:
        raise UnreadableFile("The file is empty (0 bytes).")
    if size > limits.MAX_FILE_BYTES:
        raise UnreadableFile(
            f"The file is {limits.megabytes(size)}; the limit is "
            f"{limits.megabytes(limits.MAX_FILE_BYTES)}. Split it into smaller files."
        )
    return head


def _office_format(names: set[str]) -> Format:
    if any(name.startswith("word/") for name in names):
        return Format.DOCX
    if "xl/workbook.bin" in names:
        return Format.XLSB
    if any(name.startswith("xl/") for name in names):
        return Format.XLSX
    if any(name.startswith("ppt/") for name in names):
        return Format.PPTX
    raise UnreadableFile(
        f"This is a drawing or another kind of Office file that is not read. {_AS_PDF}"
    )


def _is_kmz(names: set[str]) -> bool:
    """One KML file, with nothing beside it but the icons and overlays that it may use."""
    maps = {name for name in names if name.endswith(".kml")}
    art = {name for name in names if name.endswith((".png", ".jpg", ".jpeg", ".gif", ".dae"))}
    others = names - maps - art - {name for name in names if name.endswith(".xsl")}
    in_folders = all(name.startswith(("files/", "images/")) for name in art)
    return not others and ("doc.kml" in maps or (len(maps) == 1 and in_folders))


def _office_97_format(content: bytes) -> Format:
    """By the outermost streams: a file may hold others, as a report holds a workbook."""
    try:
        with olefile.OleFileIO(io.BytesIO(content)) as container:
            streams = {entry.name.lower() for entry in container.root.kids}
    except Exception as error:  # It may raise anything at a damaged file.
        raise UnreadableFile(
            "This Office file is truncated or damaged. Ask for it again."
        ) from error
    if "encryptedpackage" in streams:
        raise UnreadableFile("The file is password-protected. Send a copy without the password.")
    for stream, kind in _OFFICE_97_STREAMS.items():
        if stream in streams:
            return kind
    raise UnreadableFile(f"This old Office file is truncated, or of a kind not read. {_AS_PDF}")


def _text_format(head: bytes) -> Format:
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    start = re.sub(rb"\A```\w*\s+(?=[^`]*(```\s*)?\Z)", b"", start)
    if start.startswith(b"<"):
        for pattern, kind in _XML_ROOTS.items():
            if re.search(pattern, start):
                return kind
    if re.match(_GEOJSON, start):
        return Format.GEOJSON
    return Format.JSON if re.match(_JSON, start) else Format.TEXT
