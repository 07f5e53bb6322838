"""Rich Text (.rtf). Libraries that reduce it to plain text keep what is struck out or deleted."""

import codecs
import contextlib
import re
from dataclasses import dataclass, field, replace

from documents.reading import limits
from documents.reading.formats import counting
from documents.reading.formats.flow import Paragraph, Part, table_parts, typeset
from documents.reading.formats.pictures import PictureReader
from documents.reading.formats.runs import BODY_SIZE, DELETED, HIDDEN, Run, Style, why_illegible
from documents.reading.formats.source import Source
from documents.reading.formats.titles import with_plain_headings
from documents.reading.formats.word import symbols
from documents.reading.model import (
    STRUCK,
    Annotation,
    AnnotationKind,
    Reading,
    Role,
    UnreadableFile,
)

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,9})? ?|(?P<hex>(?:\\'[0-9a-fA-F]{2})+)"
    rb"|\\(?P<sign>[^'])|(?P<brace>[{}])|(?P<text>[^\\{}]+)"
)
_CONTROL_WORD = re.compile(rb"\\[a-zA-Z]+-?\d* ?")
_CHARACTERS = {
    "line": "\n",
    "tab": " ",
    "emspace": " ",
    "enspace": " ",
    "~": " ",
    "_": "-",
    "bullet": "•",
    "emdash": "—",
    "endash": "–",
    "lquote": "‘",
    "rquote": "’",
    "nestcell": " ",
    "ldblquote": "“",
    "rdblquote": "”",
    "\\": "\\",
    "{": "{",
    "}": "}",
}
_SWITCHES = {"b", "i", "strike", "striked", "deleted", "v", "up", "fs", "f", "cf", "uc"}
_BACKGROUNDS = {"highlight", "cb", "chcbpat", "cbpat"}
_SHIFTS = {"super": 1, "sub": -1, "nosupersub": 0}
# Groups that are not the document's text. So is any unknown one that is marked with \*.
_SKIPPED = {"info", "nonshppict", "shprslt", "sp", "nonesttables", "xe"}
_COLLECTED = {"stylesheet", "fldinst", "fonttbl", "colortbl", "pict", "annotation"}
_RUNNING = {f"{edge}{pages}" for edge in ("header", "footer") for pages in ("", "l", "r", "f")}
_APART = {"footnote", "shptxt", *_RUNNING}
_ENTERED = {"shppict", "shpinst", "formfield"}
_CODE_PAGES = {77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "big5", 161: "cp1253"}
_CODE_PAGES |= {162: "cp1254", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251"}
_CODE_PAGES |= {222: "cp874", 238: "cp1250"}
_NOT_A_HEADING = 9
_HEADING_STYLE = re.compile(r"\s*heading ([1-9])", re.IGNORECASE)  # In any language of Word.
_CHECK_BOX, _AS_BY_DEFAULT = 1, 25  # A form field's type, and its state if it was never touched.


def read(source: Source) -> Reading:
    pictures = PictureReader(source.options)
    document = _Document(source.path.read_bytes(), pictures)
    reading = typeset(source.format.value, with_plain_headings(document.parts))
    pictures.report(reading, document.unread)
    reading.attachments = [f"Object {number}" for number in range(1, document.objects + 1)]
    return reading


def parts_of(content: bytes, pictures: PictureReader) -> list[Part]:
    return _Document(content, pictures).parts


@dataclass
class _Story:
    """Text that runs on by itself: the body, a header, a footnote or a text box."""

    role: Role = Role.ANSWER
    parts: list[Part] = field(default_factory=list)
    line: Paragraph = field(default_factory=lambda: Paragraph([]))
    anchored: list[Part] = field(default_factory=list)
    cell: list[Part] = field(default_factory=list)
    row: list[tuple[list[Part], int]] = field(default_factory=list)
    rows: list[list[tuple[list[Part], int]]] = field(default_factory=list)

    def end_paragraph(self, *, in_table: bool = False, level: int = 0) -> None:
        line = replace(self.line, role=self.role)
        made = [line.as_heading(level) if level and line.text else line, *self.anchored]
        self.line, self.anchored = Paragraph([]), []
        if in_table:
            self.cell += made
        else:
            self.parts += [*table_parts(self.rows), *self.cell, *made]
            self.rows, self.cell = [], []


@dataclass
class _Group:
    story: _Story
    settings: dict[str, int] = field(default_factory=dict)  # Control words in force.
    collects: str = ""  # A name in `_COLLECTED`, or "nothing".
    optional: bool = False


class _Document:
    def __init__(self, content: bytes, pictures: PictureReader) -> None:
        counting.refuse_long_markup(
            _CONTROL_WORD.sub(b"", content[start : start + limits.MB]).replace(b"\n", b"")
            for start in range(0, len(content), limits.MB)
        )
        self.objects = 0
        self.unread: set[str] = set()
        self._style_names: dict[int, str] = {}
        self._form_field: dict[str, int] = {}
        self._pictures = pictures
        self._body = _Story()
        self._groups = [_Group(self._body)]
        self._code_page = "cp1252"
        self._font_pages: dict[int, str] = {}
        self._font_names: dict[int, str] = {}
        self._colours = [0]
        self._collected: list[str] = []
        self._stand_ins = 0  # Characters after a \u, for readers that know no Unicode.
        self._shaded_row = False
        self._parse(content)
        self._body.end_paragraph()
        self.parts = self._body.parts

    def _parse(self, content: bytes) -> None:
        at = content.index(b"{")
        while token := _TOKEN.search(content, at):
            at = token.end()
            if token["word"] == b"bin":
                at += max(0, int(token["number"] or 0))
                self._add_text(content[token.end() : at].hex())
            elif name := token["word"] or token["sign"]:
                self._control(name.decode("latin-1"), int(token["number"] or 1))
            elif token["brace"] == b"{":
                outer = self._groups[-1]
                self._groups.append(replace(outer, settings=dict(outer.settings), optional=False))
            elif token["brace"]:
                self._close(self._groups.pop())
                if len(self._groups) == 1:
                    return
            elif token["hex"]:
                self._add_bytes(bytes.fromhex(token["hex"].replace(b"\\'", b"").decode()))
            else:
                self._add_bytes(token["text"].translate(None, b"\r\n"))
        raise UnreadableFile("The Rich Text file is truncated: its end is missing.")

    def _control(self, word: str, number: int) -> None:
        group = self._groups[-1]
        optional, group.optional = group.optional, word == "*"
        if group.collects == "nothing":
            return
        self.objects += word == "objdata"
        if word == "moMath":
            self.unread.add("equations")
        if word in _APART:
            group.story = _Story(Role.RUNNING if word in _RUNNING else Role.ANSWER)
            group.settings |= {"intbl": 0, "shift": 0}
        elif word in _COLLECTED and not group.collects:
            group.collects, self._collected = word, []
        elif word in _SKIPPED or (optional and word not in _ENTERED):
            group.collects = "nothing"
        elif word in _CHARACTERS:
            self._add_text(_CHARACTERS[word])
        elif word == "u":
            self._add_text(chr(number % 0x10000))
            self._stand_ins = group.settings.get("uc", 1)
        elif word in ("par", "\n", "\r", "sect", "page", "cell", "row") and not group.collects:
            self._end(word, group)
        else:
            self._set(word, number, group.settings)
            self._define(word, number, group.settings)

    def _set(self, word: str, number: int, settings: dict[str, int]) -> None:
        if word in _SWITCHES or word in _BACKGROUNDS or word in ("intbl", "outlinelevel", "s"):
            settings[word] = number
        elif word in _SHIFTS:
            settings["shift"] = _SHIFTS[word]
        elif word in ("plain", "pard"):
            of_paragraph = {"intbl", "outlinelevel", "cbpat", "s"}
            for name in of_paragraph if word == "pard" else settings.keys() - {"uc", *of_paragraph}:
                settings.pop(name, None)
        elif word in ("trowd", "clcbpat"):
            self._shaded_row = word == "clcbpat"

    def _define(self, word: str, number: int, settings: dict[str, int]) -> None:
        if word == "ansicpg":
            with contextlib.suppress(LookupError):
                self._code_page = codecs.lookup(f"cp{number}").name
        elif word == "fcharset" and number in _CODE_PAGES:
            self._font_pages[settings.get("f", 0)] = _CODE_PAGES[number]
        elif word in ("fftype", "ffres", "ffdefres"):
            self._form_field[word] = number
        elif word in ("red", "green", "blue"):
            self._colours[-1] = (self._colours[-1] << 8 | number % 256) & 0xFFFFFF

    def _end(self, word: str, group: _Group) -> None:
        story, settings = group.story, group.settings
        if word == "row":
            story.rows.append(story.row)
            story.row = []
            return
        level = (settings.get("outlinelevel", _NOT_A_HEADING) + 1) % (_NOT_A_HEADING + 1)
        if named := _HEADING_STYLE.match(self._style_names.get(settings.get("s", 0), "")):
            level = int(named[1])
        story.end_paragraph(in_table=word == "cell" or bool(settings.get("intbl")), level=level)
        if word == "cell":
            story.row.append((story.cell, 1))
            story.cell = []

    def _close(self, group: _Group) -> None:
        outer = self._groups[-1]
        self._stand_ins = 0
        if group.story is not outer.story:
            group.story.end_paragraph()
            outer.story.anchored += group.story.parts
        elif group.collects == "annotation" and not outer.collects:
            outer.story.line.comments.append(
                Annotation(AnnotationKind.NOTE, "".join(self._collected).strip())
            )
        elif group.collects == "fldinst" and not outer.collects:
            stated, self._form_field = self._form_field, {}
            if stated.get("fftype") == _CHECK_BOX:
                state = stated.get("ffres", _AS_BY_DEFAULT)
                ticked = stated.get("ffdefres", 0) if state == _AS_BY_DEFAULT else state
                self._add_text("☒" if ticked else "☐")
        elif group.collects == "pict" and not outer.collects:
            with contextlib.suppress(ValueError):
                outer.story.anchored += self._pictures.read(bytes.fromhex("".join(self._collected)))

    def _add_bytes(self, raw: bytes) -> None:
        skipped = min(max(self._stand_ins, 0), len(raw))
        self._stand_ins -= skipped
        page = self._font_pages.get(self._groups[-1].settings.get("f", 0), self._code_page)
        self._add_text(raw[skipped:].decode(page, "replace"))

    def _add_text(self, text: str) -> None:
        group = self._groups[-1]
        font = group.settings.get("f", 0)
        if group.collects == "colortbl":
            self._colours += [0] * text.count(";")
        elif group.collects == "fonttbl":
            self._font_names[font] = self._font_names.get(font, "") + text.strip(";")
        elif group.collects == "stylesheet":
            self._style_names.setdefault(group.settings.get("s", 0), text)
        elif group.collects in _COLLECTED:
            self._collected.append(text)
        elif text and not group.collects:
            shown = symbols.in_font(text, self._font_names.get(font, ""))
            group.story.line.runs.append(Run(shown, self._style(group.settings)))

    def _style(self, settings: dict[str, int]) -> Style:
        on = {name for name, value in settings.items() if value}
        colour = settings.get("cf", 0)
        style = Style(
            size=abs(settings.get("fs", 0)) / 2 or BODY_SIZE,
            bold="b" in on,
            italic="i" in on,
            color=self._colours[colour] if 0 <= colour < len(self._colours) else 0,
            shift=1 if "up" in on else settings.get("shift", 0),
        )
        if "deleted" in on or "v" in on:
            return style._replace(unseen=DELETED if "deleted" in on else HIDDEN)
        if "strike" in on or "striked" in on:
            return style._replace(unseen=STRUCK)
        on_colour = bool(on & _BACKGROUNDS) or ("intbl" in on and self._shaded_row)
        return style._replace(unseen=why_illegible(style, on_colour=on_colour))
