"""Whether a text layer says what its page shows.

A broken font draws the right letter and names another. No list of known mix-ups is needed to see
it: a full stop lies on the line and an apostrophe hangs above it, an e is short and a 3 is tall,
in every font and language. Letters whose ink belies their name are only suspects, since old-style
figures and display faces break these habits. The print has the last word.
"""

import functools
import math
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from documents.reading.ocr.engine import SURE

SAMPLE = 10  # Suspect words that are compared with the print.
WRONG_SHARE = 0.4  # Of those that could be read. OCR errs too, but far less often.
MOSTLY = 0.3  # With this share of its words suspect, a page needs less proof.
GARBLED_LETTERS, GARBLED_LIKENESS = 6, 40  # No slip of OCR is this far out, so one is enough.
ANY = math.inf


class Shape(NamedTuple):
    """Bounds on a character's ink, in type sizes; heights are from the baseline."""

    min_top: float = -ANY
    max_top: float = ANY
    min_foot: float = -ANY
    max_foot: float = ANY
    min_width: float = -ANY
    max_width: float = ANY


_STANDS = {"min_foot": -0.1, "max_foot": 0.12}
_SHAPES = {
    "acenorsuvxzвгеиклнопстхчыьэя": Shape(0.3, 0.64, min_width=0.2, **_STANDS),
    "mw": Shape(0.3, 0.64, min_width=0.42, **_STANDS),
    "gpqy": Shape(0.3, 0.68, max_foot=-0.08),
    "bdhk023456789ABCDEFGHKLNOPRSTUVXYZ": Shape(0.55, min_width=0.24, **_STANDS),
    "MW": Shape(0.55, min_width=0.42, **_STANDS),
    "ilI1": Shape(0.55, max_width=0.56, **_STANDS),
    "tfjJQ%&?!$£€@#()[]{}/\\": Shape(0.45, max_foot=0.12),
    ".,": Shape(max_top=0.3, max_width=0.32),
    ":;": Shape(0.3, 0.66, max_foot=0.2, max_width=0.32),
    "'\"‘’“”`´^*°": Shape(min_foot=0.15),
    "-–—~=": Shape(max_top=0.6, min_foot=0.08),
    "_": Shape(max_top=0.12),
}
_SHAPE_OF = {character: shape for characters, shape in _SHAPES.items() for character in characters}
_NO_SHAPE = Shape(min_top=ANY)
# What OCR cannot tell apart in a word by itself.
_ALIKE = str.maketrans("il|!o‘’`´“”–—−§", "11110''''\"\"---s", " ")


@functools.lru_cache(maxsize=4096)
def shape_of(character: str) -> Shape:
    if len(character) != 1:
        return Shape()
    if is_nameless(character):
        return _NO_SHAPE
    base, *accents = list(unicodedata.normalize("NFD", character))
    shape = _SHAPE_OF.get(base) or _foreign_shape(base)
    if not accents or shape == Shape():
        return shape
    if any(unicodedata.combining(accent) == 230 for accent in accents):  # An accent above.
        return Shape(min_top=max(shape.min_top, 0.5), max_foot=shape.max_foot)
    return Shape(min_top=shape.min_top)


def _foreign_shape(character: str) -> Shape:
    category = unicodedata.category(character)
    if category == "Lo" and unicodedata.east_asian_width(character) == "W":
        return Shape(min_top=0.3, min_width=0.55)  # Chinese, Japanese and Korean fill a square.
    return {"Lu": Shape(min_top=0.55), "Ll": Shape(min_top=0.3)}.get(category, Shape())


def is_nameless(character: str) -> bool:
    """A code that stands for no letter or sign."""
    return character == "\ufffd" or unicodedata.category(character) in ("Co", "Cn")


class Mismatch(NamedTuple):
    claimed: str
    printed: str


def mismatches(
    claimed: Sequence[str], printed: Sequence[tuple[str, float] | None], suspect_share: float
) -> list[Mismatch]:
    """Where the print shows that a sample of suspect words is wrong; nothing if it does not."""
    read = [
        Mismatch(text, seen[0])
        for text, seen in zip(claimed, printed, strict=True)
        if seen and seen[1] >= SURE
    ]
    wrong = [pair for pair in read if _outline(pair.claimed) != _outline(pair.printed)]
    garbled = any(
        len(pair.printed) >= GARBLED_LETTERS
        and fuzz.ratio(_outline(pair.claimed), _outline(pair.printed)) < GARBLED_LIKENESS
        for pair in wrong
    )
    enough = 1 if garbled or suspect_share >= MOSTLY else 2
    return wrong if len(wrong) >= max(enough, WRONG_SHARE * len(read)) else []


def confirms(claimed: Sequence[str], printed: Sequence[tuple[str, float] | None]) -> bool:
    """Whether the print bears out any of the sample. In an unknown script it bears out none."""
    pairs = zip(claimed, printed, strict=True)
    return any(seen and _outline(text) == _outline(seen[0]) for text, seen in pairs)


def _outline(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text.casefold().translate(_ALIKE))
    return "".join(letter for letter in plain if not unicodedata.combining(letter)).translate(
        _ALIKE
    )
