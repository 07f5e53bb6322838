"""Finds headings: by their style where there is one, and by their numbers and shape on a scan."""

import re
from collections.abc import Sequence

from documents.reading.layout.instructions import is_request
from documents.reading.layout.lines import Line, Style, is_just_below
from documents.reading.layout.outline import ANNEX, LARGER, Heading, number_in_sequence
from documents.reading.model import Role

NUMBER = re.compile(
    r"(?:(?i:section|part|chapter)\s+(?P<named>\d{1,2}(?:\.\d{1,2})*|[A-Z])\b[.:]?\s*[-–—]?\s*"
    r"|(?P<plain>(?:\d{1,2}|[A-Z](?=\.|\d))(?:[.,:]?(?<=[.,:A-Z])\d{1,2}){0,4})(?:[.,:;)]\s*|\s+))"
    r"(?=[^\W\d_])"
)
CAPTION = re.compile(r"(?:table|figure|fig|map|photo|plate|equation|source|note)\b\W*[\d:]", re.I)
BARE_ANSWER = re.compile(
    r"\W*(?:yes|no|none|nil|n/?a|tb[acd]|pending|not \w+|to (?:be \w+|follow))\W*", re.I
)
LEAD_IN = re.compile(r"(?:if|where)\b", re.I)
LARGER_ON_SCAN = 1.22  # The same as a ratio, where sizes are estimates.
LONGEST_STYLED = 16  # Words in a heading that has no number.
LONGEST_PLAIN = 8  # Words in one that has neither number nor style.
LONGEST_NUMBERED = 60  # Old templates number whole sentences.


def mark_headings(lines: Sequence[Line], body: Style) -> list[Heading]:
    candidates: list[Heading] = []
    index = 0
    while index < len(lines):
        heading = _candidate(lines, index, body)
        candidates += [heading] if heading else []
        index += len(heading.lines) if heading else 1
    number_in_sequence([heading for heading in candidates if heading.number])
    headings = [
        heading
        for heading in candidates
        if heading.in_sequence
        or not heading.number
        or (heading.styled and len(heading.title.split()) <= LONGEST_STYLED)
    ]
    for heading in headings:
        for line in heading.lines:
            line.role = Role.HEADING
    return headings


def _candidate(lines: Sequence[Line], index: int, body: Style) -> Heading | None:
    line = lines[index]
    if line.role is Role.HEADING:
        return _declared(line)
    if line.role or CAPTION.match(line.text) or BARE_ANSWER.fullmatch(line.text):
        return None
    above = lines[index - 1] if index else None
    styled = _stands_out(line, body)
    numbered = NUMBER.match(line.text)
    if (
        above
        and _runs_into(above, line)
        and not (numbered and (styled or "." in _number(numbered)))
    ):
        return None
    own = _wrapped(lines, index, styled=styled)
    text = " ".join(part.text for part in own)
    title = text[numbered.end() if numbered else 0 :].strip(" :")
    if sum(map(str.isalpha, title)) < max(3, len(title) / 3) or title[0].islower():
        return None
    if numbered:
        heading = Heading(own, _number(numbered), title.rstrip("."), styled)
        return heading if _may_be_numbered(heading, title) else None
    below = lines[index + len(own)] if index + len(own) < len(lines) else None
    if _may_be_unnumbered(text, line, above, below, body):
        return Heading(own, "", title, styled)
    return None


def _declared(line: Line) -> Heading | None:
    """A paragraph in a heading style, unless the style was put on ordinary text."""
    numbered = NUMBER.match(line.text)
    title = line.text[numbered.end() if numbered else 0 :].strip(" :.")
    line.role = None
    if not numbered and line.ends_sentence and len(line.words) > LONGEST_PLAIN:
        return None
    return Heading([line], _number(numbered) if numbered else "", title, styled=True)


def _number(match: re.Match[str]) -> str:
    return re.sub("[,:]", ".", match["named"] or match["plain"])  # As OCR misreads a full stop.


def _stands_out(line: Line, body: Style) -> bool:
    style = line.style
    if line.ocr:
        return line.size >= LARGER_ON_SCAN * body.size > 0
    if style.size < body.size - 1:
        return False
    emphasised = (style.bold and not body.bold) or (style.color != body.color and not style.italic)
    return style.size >= body.size + LARGER or (line.uniform and emphasised)


def _same_type(line: Line, other: Line) -> bool:
    sizes = sorted((line.size, other.size))
    return line.style == other.style and sizes[1] <= sizes[0] * LARGER_ON_SCAN**0.5


def _runs_into(above: Line, line: Line) -> bool:
    unfinished = above.role is None and above.is_full and not above.ends_sentence
    return unfinished and above.style.size == line.style.size and is_just_below(above, line, 1.6)


def _wrapped(lines: Sequence[Line], index: int, *, styled: bool) -> list[Line]:
    """A line, and those below it that carry on the same heading."""
    own = [lines[index]]
    for line in lines[index + 1 : index + 6]:
        last = own[-1]
        if line.role or NUMBER.match(line.text) or not is_just_below(last, line, 2.3):
            break
        if styled:
            wraps = line.text[0].islower() or last.box.x1 > last.margin - 0.25
            carries_on = wraps and _same_type(line, last)
        else:
            tail = line.text[0].islower() or (len(line.words) <= 4 and _is_title_case(line.text))
            carries_on = tail and not line.ends_sentence and last.box.x1 > last.margin - 0.2
        if not carries_on or last.text.endswith(":") or BARE_ANSWER.fullmatch(line.text):
            break
        own.append(line)
    return own


def _may_be_numbered(heading: Heading, title: str) -> bool:
    words = len(title.split())
    if heading.styled:
        return words <= LONGEST_NUMBERED
    if title.endswith((".", ",", ";")) and not _is_title_case(title):
        return False
    if len(heading.path) > 1:
        return words <= LONGEST_STYLED
    return words <= LONGEST_PLAIN and (_is_title_case(title) or not heading.lines[0].is_full)


def _may_be_unnumbered(
    text: str, line: Line, above: Line | None, below: Line | None, body: Style
) -> bool:
    words = len(text.split())
    is_statement = re.search(r"[.,;]$|: \S|[=☐☒☑@]|https?:", text) and not ANNEX.match(text)
    if line.is_bullet or is_statement or is_request(text) or LEAD_IN.match(text):
        return False
    if text.endswith("?") and line.style.size < body.size + LARGER and not line.style.bold:
        return False
    if _stands_out(line, body):
        return words <= LONGEST_STYLED
    if words > LONGEST_PLAIN or line.is_full or not _is_title_case(text):
        return False
    if above and is_just_below(above, line) and not NUMBER.match(above.text):
        return False
    if ANNEX.match(text):
        return True
    opens_prose = below is not None and below.role is None and len(below.words) > 5
    return opens_prose and not re.search(r"\d", text)


def _is_title_case(text: str) -> bool:
    words = [word for word in re.findall(r"[^\W\d_][\w'’-]*", text) if len(word) > 4]
    return text[0].isupper() and sum(word[0].isupper() for word in words) >= 0.75 * len(words)
