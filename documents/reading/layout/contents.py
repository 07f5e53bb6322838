"""Tables of contents, which name every topic and answer none."""

import re
from collections.abc import Sequence
from string import digits

from documents.reading.layout.lines import Line, in_reading_order
from documents.reading.model import Form, Role

TITLE = re.compile(
    r"[\W\d]*(?:(?:table of )?contents?|index|(?:list|table) of (?:tables|figures))\W*", re.I
)
LEADER = re.compile(r"(?:[.…·_] ?){4}\s*(?:\d{1,3}|[ivx]+|error!.*)$", re.I)
ENDS_IN_PAGE = re.compile(r"[\s.]\d{1,3}$|\.{4}")
NUMBERED = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.?\s+\w")
FEWEST_ENTRIES = 3
LONGEST_WRAP = 3  # Lines of one entry that can come before its page number.


def mark_contents(pages: Sequence[list[Line]]) -> None:
    is_open = False
    for lines in pages:
        if not lines or lines[0].page.form is Form.SHEET:
            continue
        shown = in_reading_order([line for line in lines if line.role is None])
        entries = _entries(shown, carried_over=is_open)
        words = {word for line in entries for word in line.words}
        for line in lines:
            if line.words[0] in words:
                line.role = Role.CONTENTS
        is_open = bool(entries) and entries[-1] is shown[-1]


def _entries(lines: list[Line], *, carried_over: bool) -> list[Line]:
    led = [index for index, line in enumerate(lines) if LEADER.search(line.text)]
    title = next((index for index, line in enumerate(lines) if TITLE.fullmatch(line.text)), None)
    if title is None and not carried_over:
        # A form has dotted leaders too, but its numbers do not lead to pages in order.
        numbers = [int(n) for index in led for n in re.findall(r"\d{1,3}$", lines[index].text)]
        in_order = len(numbers) > FEWEST_ENTRIES and numbers == sorted(numbers)
        return lines[led[0] : led[-1] + 1] if in_order else []
    start = 0 if title is None or carried_over else title
    end, count, seen = start, 0, set()
    for index in range(start, len(lines)):
        text = lines[index].text
        # The body can follow on the same page, and opens by repeating an entry.
        if index - end > LONGEST_WRAP or (text.casefold() in seen and index not in led):
            break
        seen.add(text.casefold().rstrip(digits).rstrip(" .…"))
        listed = title is not None and NUMBERED.match(text) and index == end + (end == start)
        if index in led or ENDS_IN_PAGE.search(text) or listed:
            end, count = index + 1, count + 1
    enough = count >= FEWEST_ENTRIES or (carried_over and bool(led) and led[0] < end)
    return lines[start:end] if enough else []
