"""The zip that an Office file is: its parts, and the links between them."""

import posixpath
import zipfile
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from documents.reading.formats.markup import parse_xml
from documents.reading.model import UnreadableFile
from documents.reading.zips import check_member, chunks, read_member

_USUAL_MAIN = {
    "Word file": "word/document.xml",
    "workbook": "xl/workbook.xml",
    "presentation": "ppt/presentation.xml",
}


class Package:
    def __init__(self, archive: zipfile.ZipFile, kind: str = "Word file") -> None:
        self.kind = kind
        self._archive = archive
        self._names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        self._links: dict[str, dict[str, tuple[str, str]]] = {}
        self.main = next(iter(self.linked("", "officeDocument")), _USUAL_MAIN[kind])
        if self.main not in self._names:
            raise UnreadableFile(f"The {kind} is damaged: the part with its text is missing.")

    def content(self, part: str) -> bytes:
        return read_member(self._archive, self._names[part]) if part in self._names else b""

    def chunks(self, part: str) -> Iterator[bytes]:
        """A part that may be too long to hold whole."""
        if part not in self._names:
            raise UnreadableFile(f"The {self.kind} is damaged: its part {part} is missing.")
        member = self._archive.getinfo(self._names[part])
        check_member(member)
        return chunks(self._archive, member)

    def xml(self, part: str) -> Element:
        """An empty element for a part that is not there."""
        content = self.content(part)
        return parse_xml(content, self.kind) if content else Element("absent")

    def linked(self, part: str, kind: str) -> list[str]:
        return [target for found, target in self._links_of(part).values() if found == kind]

    def beside_main(self, kind: str) -> Element:
        """The one part of a kind, such as "styles"."""
        return self.xml(next(iter(self.linked(self.main, kind)), ""))

    def target(self, part: str, link: str) -> str:
        return self._links_of(part).get(link, ("", ""))[1]

    def _links_of(self, part: str) -> dict[str, tuple[str, str]]:
        """Kind and target by id. A target is only ever looked up in this zip."""
        if part not in self._links:
            folder, name = posixpath.split(part)
            self._links[part] = {
                link.get("Id", ""): (
                    link.get("Type", "").rpartition("/")[2],
                    _resolved(folder, link.get("Target", "")),
                )
                for link in self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
            }
        return self._links[part]


def _resolved(folder: str, target: str) -> str:
    return posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip("/").lower()
