"""Finds a model's quote among the words of a page.

Spacing, case, punctuation and ligatures may differ. Letters and numbers may not, and a match
begins and ends where a word does, so that "5%" is never found in "15%".
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from documents.reading.model import EVIDENCE_ROLES, Page, Role
from reviews.pipeline.text import citations

TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
LEADING_MARK = re.compile(r"^\s*\[(template|contents|margin|picture|sheet)\]", re.MULTILINE)
NOT_EVIDENCE = {
    Role.INSTRUCTION: "is the template's instruction",
    Role.CONTENTS: "is an entry in the contents",
    Role.RUNNING: "is a running header or footer",
}


class Rejected(Exception):
    """A proposal does not stand. The message completes "The quote ..." or "The value ..."."""


def locate(page: Page, text: str, *, heading_will_do: bool = False) -> list[int]:
    """The offsets of the quote's words, at its first place on the page that can be evidence."""
    text = LEADING_MARK.sub("", text)
    role = {word: block.role for block in page.blocks for word in block.words}
    shown = list(role)  # In the order in which the model saw them.
    fault = ""
    for words in matches(page, shown, text):
        roles = {role[word] for word in words}
        if barred := [why for each, why in NOT_EVIDENCE.items() if each in roles]:
            fault = fault or barred[0]
        elif heading_will_do or roles & EVIDENCE_ROLES:
            return words
        else:
            fault = fault or "is only a heading"
    if not fault and any(matches(page, shown, text, any_numbers=True)):
        fault = "changes a number"
    raise Rejected(fault or "is not on the page")


def matches(
    page: Page, among: Sequence[int], text: str, *, any_numbers: bool = False
) -> Iterator[list[int]]:
    """Each run of these words that spells the text."""
    wanted = "".join(_tokens(text, any_numbers))
    if not wanted:
        return
    spelt: list[str] = []
    starts: dict[int, int] = {}  # From a position in the spelling to a position in `among`.
    ends: dict[int, int] = {}
    length = 0
    for position, word in enumerate(among):
        for token in _tokens(page.words[word].text, any_numbers):
            starts[length] = position
            length += len(token)
            ends[length] = position
            spelt.append(token)
    spelling = "".join(spelt)
    start = -1
    while (start := spelling.find(wanted, start + 1)) >= 0:
        if start in starts and start + len(wanted) in ends:
            yield list(among[starts[start] : ends[start + len(wanted)] + 1])


def whole_sentences(page: Page, words: Sequence[int]) -> list[int]:
    """Widens a quote, so that it cannot leave off a "not" or an "unless"."""
    quoted = set(words)
    return [
        word
        for block in page.blocks
        if not quoted.isdisjoint(block.words)
        for sentence in citations.sentences(page, block)
        if not quoted.isdisjoint(sentence)
        for word in sentence
    ]


def spelling(text: str) -> str:
    return "".join(_tokens(text, any_numbers=False))


def stands_in(quote: str, text: str) -> bool:
    """As `matches`, for text that was already taken from a page."""
    wanted, within = (" ".join(_tokens(each, any_numbers=False)) for each in (quote, text))
    return bool(wanted) and f" {wanted} " in f" {within} "


def figures(text: str) -> set[str]:
    return {token for token in _tokens(text, any_numbers=False) if token.startswith("(")}


def _tokens(text: str, any_numbers: bool) -> Iterator[str]:
    for token in TOKEN.findall(unicodedata.normalize("NFKC", text).casefold()):
        if not token[0].isdigit():
            yield token
        else:
            # Brackets keep "10 20" apart from "1020".
            yield "()" if any_numbers else f"({token})"
