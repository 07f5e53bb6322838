"""Files of characters: CSV, Markdown or plain text, whichever the content turns out to be."""

import re
from collections.abc import Iterator

from documents.reading import charsets, limits
from documents.reading.detect import Format
from documents.reading.formats import counting, markdown
from documents.reading.formats.flow import Paragraph, typeset
from documents.reading.formats.runs import Run
from documents.reading.formats.sheets import delimited
from documents.reading.formats.source import Source
from documents.reading.formats.titles import with_plain_headings
from documents.reading.model import Reading, UnreadableFile

_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]")
_MOST_CONTROL = 0.02  # Random bytes hold five times this share; text holds next to none.
_LEFTOVERS = re.compile(r"[\x00\ufeff]|\x1b\[[\d;]*m")  # Padding, and a terminal's colours.
_FENCED = re.compile(r"\s*```\w*\n((?:(?!```).*\n)*)```\s*")  # As data is copied out of a chat.
_WRAPPED_FROM = 60  # Characters. A shorter line was ended on purpose, unless all are as short.
_NARROWEST, _FULL_SHARE = 32, 0.75
_NUMBERED_TITLE = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.?\s+[^\W\d_a-z][^.:;!?]{2,70}")
_OPENS_ITEM = re.compile(r"[-*•☐☒\[]|\d{1,2}[.)]|[A-Z][\w ()/]{0,40}:")


def read(source: Source) -> Reading:
    text = text_of(source)
    if not markdown.has_table(text) and (reading := delimited.read(text)):
        return reading
    if markdown.is_markdown(text):
        return markdown.read(text)
    return typeset(Format.TEXT.value, with_plain_headings(paragraphs_of(text)))


def text_of(source: Source) -> str:
    limits.refuse_above(limits.MAX_TEXT_BYTES, source.path.stat().st_size, "bytes of text")
    text = charsets.decode(source.path.read_bytes()).rstrip("\x00\x1a")
    if _CONTROL.subn("", text)[1] > max(1, _MOST_CONTROL * len(text)):
        raise UnreadableFile(
            "This kind of file is not read. Send a PDF, a Word file, a workbook, a picture, "
            "text or a boundary file."
        )
    text = re.sub(r"\r+\n|\r", "\n", _LEFTOVERS.sub("", text))
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if not text.strip():
        raise UnreadableFile("The file holds no text.")
    return text


def paragraphs_of(text: str) -> Iterator[Paragraph]:
    counting.refuse_long_text(text)
    widest = max(map(len, text.splitlines()), default=0)
    full = min(_WRAPPED_FROM, max(_NARROWEST, _FULL_SHARE * widest))
    for passage in re.split(r"\n\s*\n|\f", text):
        lines: list[str] = []
        for line in map(str.strip, passage.splitlines()):
            if lines and not _continues(lines[-1], line, full):
                yield _paragraph(" ".join(lines))
                lines = []
            lines.append(line)
        yield _paragraph(" ".join(lines))


def _continues(above: str, line: str, full: float) -> bool:
    wrapped = len(above) >= (_WRAPPED_FROM if above.endswith(".") else full)
    return line[:1].islower() or (wrapped and not _OPENS_ITEM.match(line))


def _paragraph(text: str) -> Paragraph:
    title = _NUMBERED_TITLE.fullmatch(text)
    if title and "." in text.split()[0]:
        return Paragraph.heading([Run(text)], title[1].count(".") + 1)
    return Paragraph([Run(text)])
