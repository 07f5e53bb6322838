"""A whole OpenDocument file: text (.odt), a spreadsheet (.ods) or slides (.odp)."""

import zipfile
from collections.abc import Iterator
from itertools import chain
from xml.etree.ElementTree import Element

from documents.reading.detect import Format
from documents.reading.formats import counting
from documents.reading.formats.flow import Paragraph, Part, typeset, typeset_pages
from documents.reading.formats.markup import parse_xml
from documents.reading.formats.opendocument.spreadsheet import sheets_of
from documents.reading.formats.opendocument.styles import Styles
from documents.reading.formats.opendocument.text import Place, Text
from documents.reading.formats.pictures import PictureReader
from documents.reading.formats.runs import Style
from documents.reading.formats.sheets.grid import reading_of
from documents.reading.formats.slides import HIDDEN_SLIDE
from documents.reading.formats.source import Source, damage_refused
from documents.reading.formats.titles import with_plain_headings
from documents.reading.model import Reading, Role, UnreadableFile
from documents.reading.zips import check_member, chunks, open_zip, read_member

_KIND = "OpenDocument file"


def read(source: Source) -> Reading:
    pictures = PictureReader(source.options)
    with open_zip(source.path) as archive, damage_refused(_KIND):
        if b"encryption-data" in _content(archive, "META-INF/manifest.xml"):
            raise UnreadableFile(
                "The file is password-protected. Send a copy without the password."
            )
        check_member(main := archive.getinfo("content.xml"))
        counting.refuse_long_markup(chunks(archive, main))
        root = parse_xml(_content(archive, "content.xml"), _KIND)
        shared = parse_xml(_content(archive, "styles.xml") or b"<absent/>", _KIND)
        styles = Styles(shared, root)
        text = Text(styles, lambda name: pictures.read(_content(archive, name)))
        if (body := root.find("body/spreadsheet")) is not None:
            reading = reading_of(Format.ODS, sheets_of(body, styles, text))
        elif (body := root.find("body/text")) is not None:
            parts = chain(_running(shared), text.parts(body, Place()))
            reading = typeset(Format.ODT.value, with_plain_headings(parts))
        else:
            slides = [_slide(page, styles, text) for page in root.iterfind("body/*/page")]
            reading = typeset_pages(Format.ODP.value, slides or [[]])
    if root.find("body/*/tracked-changes/*") is not None:
        reading.notes.append("The file has tracked changes. It is read as if all were accepted.")
    pictures.report(reading, text.unread)
    return reading


def _content(archive: zipfile.ZipFile, name: str) -> bytes:
    return read_member(archive, name) if name in archive.NameToInfo else b""


def _running(shared: Element) -> Iterator[Part]:
    text = Text(Styles(shared), lambda name: [])
    parts = (text.parts(each, Place(role=Role.RUNNING)) for each in shared.iter("master-page"))
    return iter({p.text: p for p in chain(*parts) if isinstance(p, Paragraph)}.values())


def _slide(page: Element, styles: Styles, text: Text) -> Iterator[Part]:
    is_hidden = styles.settings(page.get("style-name")).get("visibility") == "hidden"
    return text.parts(page, Place(Style(unseen=HIDDEN_SLIDE if is_hidden else ""), on_colour=True))
