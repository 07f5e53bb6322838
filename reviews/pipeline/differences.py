"""The words that changed from one edition of a document to another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from rapidfuzz.distance import LCSseq

from documents.reading.model import Reading, Role

CONTEXT_WORDS = 15  # Shown on each side of a change.
# Matching word by word takes time by the product of two stretches. Past this, all of one is
# shown as removed and all of the other as added.
MOST_WORD_PAIRS = 25_000_000


class Piece(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


@dataclass(frozen=True, slots=True)
class Change:
    section: str
    old_page: int
    new_page: int
    pieces: list[Piece]


class _Word(NamedTuple):
    text: str
    page: int
    section: str
    ends_block: bool = False


_Stretch = tuple[int, int, int, int]  # Its start and end in the old words, and in the new.


def changes_between(old: Reading, new: Reading) -> list[Change]:
    """In reading order. Headers, footers and contents pages are left out."""
    old_blocks, new_blocks = list(_blocks(old)), list(_blocks(new))
    before, after = ([w for block in blocks for w in block] for blocks in (old_blocks, new_blocks))
    near: list[list[_Stretch]] = []
    for stretch in _changed(old_blocks, new_blocks):
        if near and stretch[2] - near[-1][-1][3] <= CONTEXT_WORDS:
            near[-1].append(stretch)
        else:
            near.append([stretch])
    return [_change(stretches, before, after) for stretches in near]


def _blocks(reading: Reading) -> Iterator[list[_Word]]:
    for page in reading.pages:
        for block in page.blocks:
            if block.role not in (Role.RUNNING, Role.CONTENTS):
                section = "" if block.section is None else reading.sections[block.section].name
                words = (page.words[index] for index in block.words)
                found = [_Word(word.stored or word.text, page.number, section) for word in words]
                yield [*found[:-1], *(last._replace(ends_block=True) for last in found[-1:])]


def _changed(old: list[list[_Word]], new: list[list[_Word]]) -> Iterator[_Stretch]:
    """Whole paragraphs are matched first, and then the words between those that are the same."""
    old_texts, new_texts = ([tuple(w.text for w in block) for block in each] for each in (old, new))
    same = LCSseq.opcodes(old_texts, new_texts).as_matching_blocks()
    old_block = new_block = old_at = new_at = 0
    for match in same:  # The last is empty, and stands at the end.
        removed = [word for block in old_texts[old_block : match.a] for word in block]
        added = [word for block in new_texts[new_block : match.b] for word in block]
        for i, i_end, j, j_end in _changed_words(removed, added):
            yield old_at + i, old_at + i_end, new_at + j, new_at + j_end
        old_block, new_block = match.a + match.size, match.b + match.size
        kept = sum(map(len, old_texts[match.a : old_block]))
        old_at, new_at = old_at + len(removed) + kept, new_at + len(added) + kept


def _changed_words(old: list[str], new: list[str]) -> list[_Stretch]:
    if len(old) * len(new) > MOST_WORD_PAIRS:
        return [(0, len(old), 0, len(new))]
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [step[1:] for step in steps if step[0] != "equal"]


def _change(stretches: list[_Stretch], before: list[_Word], after: list[_Word]) -> Change:
    old_start, old_end, new_start, new_end = stretches[0]
    pieces, at = [], max(0, new_start - CONTEXT_WORDS)
    for i, i_end, j, j_end in stretches:
        pieces.append(Piece("same", _text(after[at:j])))
        pieces += [Piece("removed", _text(before[i:i_end])), Piece("added", _text(after[j:j_end]))]
        at = j_end
    pieces.append(Piece("same", _text(after[at : at + CONTEXT_WORDS])))
    old, new = _word_at(before, old_start), _word_at(after, new_start)
    section = new.section if new_end > new_start or old_end == old_start else old.section
    return Change(section, old.page, new.page, [piece for piece in pieces if piece.text])


def _word_at(words: list[_Word], place: int) -> _Word:
    return words[min(place, len(words) - 1)] if words else _Word("", 1, "")


def _text(words: Sequence[_Word]) -> str:
    return "".join(word.text + ("\n" if word.ends_block else " ") for word in words).rstrip(" ")
