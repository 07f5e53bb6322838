"""Finds a model's quote among the words of a page.

Spacing, case, punctuation and ligatures may differ. Letters, numbers and ticks may not, and a
match begins and ends where a word does, so that "5%" is never found in "15%".
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from documents.reading.model import EVIDENCE_ROLES, Block, Page, Role, Word
from reviews.pipeline.text import citations

TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
BOXES = str.maketrans({"☐": " unticked ", "☒": " ticked ", "☑": " ticked "})
GAP = re.compile(r"\.{3,}|…|\n")
NEAR_PAGES = 2  # A page's printed number is often not its place in the file.
NEAR_SHARE = 0.5  # Of a quote's words.
LEADING_MARK = re.compile(r"^\s*\[(template|contents|margin|picture|sheet)\]", re.MULTILINE)
NOT_EVIDENCE = {
    Role.INSTRUCTION: "is the template's instruction",
    Role.CONTENTS: "is an entry in the contents",
    Role.RUNNING: "is a running header or footer",
}


class Rejected(Exception):
    """A proposal does not stand. The message completes "The quote ..." or "The value ..."."""


def find(pages: Sequence[Page], page: Page, text: str, *, heading_will_do: bool) -> list[int]:
    """As `locate`, but the quote may skip whole sentences, or run over an edge of its page."""
    try:
        return locate(page, text, heading_will_do=heading_will_do)
    except Rejected:
        if words := _in_pieces(page, text) or _overleaf(pages, page, text):
            return words
        raise


def locate(page: Page, text: str, *, heading_will_do: bool = False) -> list[int]:
    """The offsets of the quote's words, at its first place on the page that can be evidence."""
    text = LEADING_MARK.sub("", text)
    role = {word: block.role for block in page.blocks for word in block.words}
    shown = list(role)  # In the order in which the model saw them.
    fault = ""
    # A sentence that repeats its heading is not quoted by quoting the heading.
    is_a_heading = not figures(text) and any(
        _letters(page.quote(block.words)) == _letters(text)
        for block in page.blocks
        if block.role is Role.HEADING
    )
    for words in matches(page, shown, text):
        roles = {role[word] for word in words}
        if barred := [why for each, why in NOT_EVIDENCE.items() if each in roles]:
            fault = fault or barred[0]
        elif heading_will_do or (
            roles & EVIDENCE_ROLES and (not is_a_heading or _is_whole(page, words))
        ):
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
    boxes = BOXES if text.translate(BOXES) != text else {}  # A quote may leave them all out.
    wanted = "".join(_tokens(text.translate(boxes), any_numbers))
    if not wanted:
        return
    spelt: list[str] = []
    starts: dict[int, int] = {}  # From a position in the spelling to a position in `among`.
    ends: dict[int, int] = {}
    length = 0
    for position, word in enumerate(among):
        for token in _tokens(page.words[word].text.translate(boxes), any_numbers):
            starts[length] = position
            length += len(token)
            ends[length] = position
            spelt.append(token)
    spelling = "".join(spelt)
    start = -1
    while (start := spelling.find(wanted, start + 1)) >= 0:
        if start in starts and start + len(wanted) in ends:
            yield list(among[starts[start] : ends[start + len(wanted)] + 1])


def nearest(pages: Sequence[Page], number: int, text: str) -> tuple[int, list[int]] | None:
    """The page and the words of the sentence that a rejected quote most likely meant."""
    wanted = set(_letters(text))
    shared, best = NEAR_SHARE * len(wanted), None
    for page in (each for each in pages if abs(each.number - number) <= NEAR_PAGES):
        for block in (each for each in page.blocks if each.role in EVIDENCE_ROLES):
            for sentence in citations.sentences(page, block):
                if (count := len(wanted.intersection(_letters(page.quote(sentence))))) > shared:
                    shared, best = count, (page.number, sentence)
    return best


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


def _in_pieces(page: Page, text: str) -> list[int]:
    """Each piece is whole sentences, in order, so that no sentence is made of two."""
    try:
        pieces = [locate(page, piece) for piece in GAP.split(text) if spelling(piece)]
    except Rejected:
        return []
    in_order = all(one[-1] < other[0] for one, other in pairwise(pieces))
    stands = in_order and all(_is_whole(page, piece) for piece in pieces)
    return [word for piece in pieces for word in piece] if stands else []


def _overleaf(pages: Sequence[Page], page: Page, text: str) -> list[int]:
    """The page's own words, of a quote whose others stand right before or after the page."""
    words: list[Word] = []
    blocks: list[Block] = []
    own: dict[int, int] = {}  # From an offset in `words` to one on the page.
    for each in pages[max(page.number - 2, 0) : page.number + 1]:
        for block in (block for block in each.blocks if block.role is not Role.RUNNING):
            blocks.append(Block(block.role, [len(words) + word for word in block.words]))
            if each.number == page.number and block.role in EVIDENCE_ROLES:
                own.update(zip(blocks[-1].words, block.words, strict=True))
        words += each.words
    try:
        found = locate(Page(page.number, words, blocks=blocks), text)
    except Rejected:
        return []
    return [own[word] for word in found if word in own]


def _is_whole(page: Page, words: Sequence[int]) -> bool:
    return spelling(page.quote(words)) == spelling(page.quote(whole_sentences(page, words)))


def _letters(text: str) -> list[str]:
    return [token for token in _tokens(text, any_numbers=True) if token != "()"]


def _tokens(text: str, any_numbers: bool) -> Iterator[str]:
    for token in TOKEN.findall(unicodedata.normalize("NFKC", text).casefold()):
        if not token[0].isdigit():
            yield token
        else:
            # Brackets keep "10 20" apart from "1020".
            yield "()" if any_numbers else f"({token})"
