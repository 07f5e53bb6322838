"""The languages that Assay understands. Each is one JSON file in this folder.

A file holds only a language's small, closed sets of words. Months, units and numbers in words
come from the Unicode CLDR, by the file's name, and meaning is left to the models.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from checklists.spec.base import Spec

# Letters that are not a plain letter with an accent, and so do not decompose.
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "’": "'", "‐": "-", "\u00a0": " ", "\u202f": " "}


class Language(Spec):
    code: str
    decimal_comma: bool | None  # None where its writers differ.
    day_first: bool | None
    conjunctions: list[str]
    negations: list[str]
    # Words before a figure, and after it, that make it a bound.
    at_least: list[str]
    at_most: list[str]
    more_than: list[str]
    less_than: list[str]
    or_more: list[str]
    or_less: list[str]
    exactly: list[str]
    between: list[str]
    until: list[str]  # Between the two ends of a range.
    changed_from: list[str]  # Before the earlier of two values.
    date_fillers: list[str]  # As "of" in "the 1st of May".
    ordinal_endings: list[str]
    per: list[str]
    out_of: list[str]
    one: list[str]  # Articles that count as one before a unit or a fraction.
    and_a_half: list[str]
    fractions: dict[str, int]  # Each word, and how many of it make a whole.
    dozen: list[str]
    numbers: dict[str, float]  # Words and inflections that the CLDR lacks.
    units: dict[str, list[str]]  # Likewise, by the CLDR's name for the unit.
    totals: list[str]  # They open or end the label of a row that sums up others.
    company_numbers: list[str]  # Labels of a company's registration number.
    common_words: list[str] = []  # The commonest, by which one sentence shows its language.
    modals: list[str] = []  # Negated, they deny what follows, as "must" and "allowed" do.
    negating_prefixes: list[str] = []  # Where a verb and its negation are one word.
    conditions: list[str] = []  # After these, a bound is a case and not a demand.
    exclusions: list[str] = []  # Beside these, a bound may tell what is not allowed.
    or_equal: list[str] = []  # They make "more than" into "at least".
    during: list[str] = []  # Those of `more_than` that, before a length of time, mean "during".
    decimal_words: list[str] = []  # As "point" in "two point five".
    joins_surnames: list[str] = []  # As "y" in "Ortega y Gasset".
    periodic: dict[str, list[str]] = {}  # As "monthly", by the CLDR's name for the unit of time.
    person: list[str] = []  # As "capita" in "per capita".
    working: list[str] = []  # As in "working days".
    scales: dict[str, float] = {}  # As "thousands" in a heading. They are no numbers by themselves.
    ares: list[str] = []  # Hundredths of a hectare, which are only read after hectares.
    months: list[str] = []  # From January on, each one's cases that the CLDR lacks.
    # Words before a date, and after it, that make it a limit.
    before: list[str] = []
    after: list[str] = []
    at_earliest: list[str] = []
    at_latest: list[str] = []
    or_later: list[str] = []
    or_earlier: list[str] = []
    on_or: list[str] = []  # They make "after" take in the day itself.
    at_time: list[str] = []  # They point no way: "valid until 2030" is no deadline.
    date_openers: list[str] = []  # As "the year" in "before the year 2020".
    only: list[str] = []  # After a negation they mean "only", as in "not until after".
    carbon: list[str] = []
    carbon_dioxide: list[str] = []  # And what is counted in tonnes of it, as credits are.
    minus: list[str] = []
    of: list[str] = []  # As in "a quarter of a hectare".


@cache
def languages() -> dict[str, Language]:
    return {
        path.stem: Language.model_validate_json(path.read_bytes())
        for path in sorted(Path(__file__).parent.glob("*.json"))
    }


def spoken(code: str) -> list[Language]:
    """That language, or all of them for a text whose language is not known."""
    known = languages()
    return [known[code]] if code in known else list(known.values())


@cache
def words_of(code: str, key: str) -> str:
    """A pattern for one of a language's lists of words, to match in folded text."""
    return any_of(word for language in spoken(code) for word in getattr(language, key))


def any_of(words: Iterable[str]) -> str:
    longest_first = sorted({fold(word) for word in words}, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})"


def fold(text: str) -> str:
    """In lower case and without accents, letter for letter, so that offsets still hold."""
    return text.lower() if text.isascii() else "".join(map(_folded, text))


@cache
def _folded(letter: str) -> str:
    lower = letter.lower()[0]
    return _PLAIN.get(lower) or unicodedata.normalize("NFD", lower)[0]
