"""Files without printed pages. Each module has a `read(source)`, which runs in a child process."""

from importlib import import_module

from documents.reading import codec
from documents.reading.detect import Format
from documents.reading.formats.source import Source
from documents.reading.model import Reading, UnreadableFile

__all__ = ["Source", "read", "read_encoded"]

# By name, so that a process loads only the libraries of the formats that it meets.
_MODULES = {
    Format.DOCX: "word.document",
    Format.XLSX: "sheets.xlsx",
    Format.XLS: "sheets.xls",
    Format.TEXT: "text",
    Format.XLSB: "sheets.xlsb",
    Format.XML_WORKBOOK: "sheets.xml_workbook",
    Format.PPTX: "slides",
    Format.DOC: "converted",
    Format.PPT: "converted",
    Format.RTF: "rich_text",
    Format.ODT: "opendocument.document",
    Format.ODS: "opendocument.document",
    Format.ODP: "opendocument.document",
    Format.HTML: "web_page",
    Format.EMAIL: "mail.mime",
    Format.OUTLOOK: "mail.outlook",
    Format.JSON: "structured",
    Format.XML: "structured",
    Format.GEOJSON: "structured",  # Only its whole content tells it from other JSON.
    Format.GPX: "maps.gpx",
    Format.KML: "maps.kml",
    Format.KMZ: "maps.kml",
    Format.GEOPACKAGE: "maps.geopackage",
    Format.SHAPEFILE: "maps.shapefile",
}


def read(source: Source) -> Reading:
    if source.format not in _MODULES:
        raise UnreadableFile("This is an archive of files. Unpack it, and read each of them.")
    module = import_module(f"{__name__}.{_MODULES[source.format]}")
    try:
        return module.read(source)
    except RecursionError:
        raise UnreadableFile("The file's parts are nested too deeply to be read.") from None


def read_encoded(source: Source) -> tuple[codec.Json, list[codec.Json]]:
    """The reading's parts and pages as `codec` writes them, which is quick to send."""
    reading = read(source)
    return codec.dump_parts(reading), [codec.dump_page(page) for page in reading.pages]
