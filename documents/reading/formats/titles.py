"""Headings in a file that gives them no style and no number."""

import re
from collections.abc import Iterable
from itertools import chain, pairwise

from documents.reading.formats.flow import Grid, Paragraph, Part
from documents.reading.model import Role

FEWEST_HEADINGS = 5  # Fewer such lines are a letter's address, greeting and signature.
LONGEST_HEADING = 8  # Words.
_TITLE = re.compile(r"[^\W\d_a-z][^\d.,:;!?|☐☑☒]*[^\W\d_]\)?:?")
_NUMBERED = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.? [A-Z]")


def with_plain_headings(parts: Iterable[Part]) -> Iterable[Part]:
    """A few words alone on a line, over a sentence, are a heading if the file has no others."""
    filled: list[Part] = []
    rest, marked = iter(parts), 0
    for part in rest:
        if isinstance(part, Grid) or part.comments or any(r.text.strip() for r in part.runs):
            filled.append(part)
            marked += _is_marked(part)
        if marked == FEWEST_HEADINGS:
            return chain(filled, rest)
    titles = {
        index: part
        for index, (part, below) in enumerate(pairwise(filled))
        if isinstance(part, Paragraph) and _is_title(part) and _is_sentence(below)
    }
    if len(titles) >= FEWEST_HEADINGS:
        for index, title in titles.items():
            filled[index] = title.as_heading(2)
    return filled


def _is_marked(part: Part) -> bool:
    if not isinstance(part, Paragraph) or part.role is Role.RUNNING or not part.text:
        return False
    return part.role is Role.HEADING or part.bold or _NUMBERED.match(part.text) is not None


def _is_title(paragraph: Paragraph) -> bool:
    text = paragraph.text
    short = len(text.split()) <= LONGEST_HEADING
    return paragraph.role is Role.ANSWER and short and _TITLE.fullmatch(text) is not None


def _is_sentence(part: Part) -> bool:
    return isinstance(part, Paragraph) and part.text.endswith((".", "?"))
