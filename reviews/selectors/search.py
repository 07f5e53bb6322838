"""Finds words in a submission, whatever their case and accents and wherever their lines break."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from documents.models import Page
from documents.reading import model
from reviews.models import Review, SubmittedFile
from reviews.selectors.files import files_in_use
from reviews.selectors.loose_matching import loose_pattern

MAX_HITS = 60  # More pages than anyone looks through; a longer phrase does better.
_LONGEST_QUERY = 200
_CONTEXT_WORDS, _REACH = 6, 120  # Shown on each side of a match, within so many characters.
_WORD = re.compile(r"\s*\S+\s*")


@dataclass(frozen=True)
class Hit:
    """A page that holds the words, and the first place where it does."""

    file: SubmittedFile
    page: int
    label: str
    before: str
    match: str
    after: str
    count: int


def search(review: Review, query: str) -> list[Hit]:
    pattern = _pattern(query)
    if not pattern:
        return []
    files = {file.reading_id: file for file in files_in_use(review).exclude(reading=None)}
    pages = Page.objects.filter(reading__in=list(files), text__iregex=pattern)
    hits = []
    for page in pages.defer("data").order_by("reading", "number")[:MAX_HITS]:
        if matches := list(re.finditer(pattern, page.text, re.IGNORECASE)):
            start, end = matches[0].span()
            before = "".join(_WORD.findall(page.text[:start][-_REACH:])[-_CONTEXT_WORDS:])
            after = "".join(_WORD.findall(page.text[end : end + _REACH])[:_CONTEXT_WORDS])
            file, match = files[page.reading_id], matches[0].group()
            hits.append(Hit(file, page.number, page.label, before, match, after, len(matches)))
    return sorted(hits, key=lambda hit: (hit.file.name, hit.page))


def words_matching(page: model.Page, query: str) -> list[int]:
    """The offsets of the words that each match on the page touches."""
    pattern = _pattern(query)
    if not pattern:
        return []
    starts = [0, *accumulate(len(word.text) + 1 for word in page.words)]
    return [
        offset
        for match in re.finditer(pattern, page.text, re.IGNORECASE)
        for offset in range(
            bisect_right(starts, match.start()) - 1, bisect_right(starts, match.end() - 1)
        )
    ]


def _pattern(query: str) -> str:
    return loose_pattern(query[:_LONGEST_QUERY])
