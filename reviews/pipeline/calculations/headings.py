"""How well a column's heading, or a row's label, names a field."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from checklists.languages import fold
from checklists.spec.fields import FieldSpec
from reviews.pipeline.calculations.heading_units import split_unit

# For each text, how close in meaning it is to the nearest query, from 0 to 1.
Closeness = Callable[[Sequence[str], Sequence[str]], Sequence[float]]

SAME, ABBREVIATED = 1.0, 0.95
GUESS = 0.85  # The most for a heading that holds a name among other words, or means the same.
FOR_EACH_FURTHER_WORD = 0.04
CLOSE_ENOUGH = 0.72  # Below this, the embedder pairs any two terms of one trade.
FOR_EACH_LATER_NAME = 0.002  # An admin lists the best name first.
LONGEST_HEADING = 14  # Words.

_WORD = re.compile(r"[^\W\d_]+|\d+")
_JOINED_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FOOTNOTE_MARK = re.compile(r"(?<=[a-z]{3})[\d¹²³⁴-⁹]$")
_BRACKETED = re.compile(r"[(\[]([^)\]]*)[)\]]")


def names_of(field: FieldSpec) -> list[str]:
    return [*field.labels, split_unit(field.name.replace("_", " "))[0]]


def likeness(heading: str, names: Sequence[str], closeness: Closeness | None = None) -> float:
    """From 0, for no likeness, to 1. Up to `GUESS` it is a guess."""
    # What stands in brackets is a unit, a remark or another name.
    plain = " ".join(_words(_FOOTNOTE_MARK.sub("", _BRACKETED.sub(" ", heading).strip())))
    if len(plain.split()) > LONGEST_HEADING or not re.search(r"[^\W\d]", heading):
        return 0
    spelled = max(
        _spelled_likeness(wording, name) - rank * FOR_EACH_LATER_NAME
        for wording in (plain, heading)
        for rank, name in enumerate(names)
    )
    if spelled > GUESS or not plain or closeness is None:
        return max(spelled, 0)
    [meaning] = closeness([plain], names)
    return max(spelled, GUESS * float(meaning) if meaning >= CLOSE_ENOUGH else 0)


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(_JOINED_WORDS.sub(" ", text)))


@lru_cache(maxsize=20_000)
def _spelled_likeness(heading: str, name: str) -> float:
    given, wanted = _words(heading), _words(name)
    if not given or not wanted:
        return 0
    if "".join(given) == "".join(wanted):
        return SAME
    letters = "".join(given)
    if len(letters) >= (2 if len(wanted) > 1 else 3) and _abbreviates(letters, tuple(wanted)):
        return ABBREVIATED
    held, needed = ({word.removesuffix("s") for word in each} for each in (given, wanted))
    if held == needed:
        return ABBREVIATED  # In another order, or in the plural.
    if needed <= held and len(given) <= 2 * len(wanted) + 1:
        return GUESS - FOR_EACH_FURTHER_WORD * (len(given) - len(wanted))
    return 0


def _abbreviates(letters: str, words: tuple[str, ...]) -> bool:
    """As "bd" does "bulk density", and "smplref" does "sample reference"."""
    if not words or not letters:
        return not words and not letters
    return any(
        _shortens(letters[:cut], words[0]) and _abbreviates(letters[cut:], words[1:])
        for cut in range(1, min(len(letters), len(words[0])) + 1)
    )


def _shortens(piece: str, word: str) -> bool:
    """Its beginning, or its first letter and some of its consonants."""
    consonants = iter(re.sub("[aeiou]", "", word[1:]))
    return word.startswith(piece) or (
        piece[0] == word[0] and all(letter in consonants for letter in piece[1:])
    )
