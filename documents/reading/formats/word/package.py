"""The zip that a Word file is: its parts, and the links between them."""

import posixpath
import zipfile
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from documents.reading.formats.markup import parse_xml
from documents.reading.model import UnreadableFile
from documents.reading.zips import read_member


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        self._links: dict[str, dict[str, tuple[str, str]]] = {}
        self.main = next(iter(self.linked("", "officeDocument")), "word/document.xml")
        if self.main not in self._names:
            raise UnreadableFile("The Word file is damaged: the part with its text is missing.")

    def content(self, part: str) -> bytes:
        return read_member(self._archive, self._names[part]) if part in self._names else b""

    def xml(self, part: str) -> Element:
        """An empty element for a part that is not there."""
        content = self.content(part)
        return parse_xml(content, "Word file") if content else Element("absent")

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
