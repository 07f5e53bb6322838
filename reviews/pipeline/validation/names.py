"""Whether two names are of one party, judged by their parts.

Similarity alone never makes a match: John and Joan Smith are more alike than Nick and Nicholas.
"""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from nicknames import NickNamer
from rapidfuzz import fuzz

from reviews.pipeline.parsing.parties import BUSINESS_WORDS, COMPANY_FORMS, HONORIFICS
from reviews.pipeline.parsing.patterns import word_set

# Whole names this alike may be one name mistyped.
CLOSE = 0.80
# From here up, they are worth a look if they also have a part that is close.
RESEMBLING = 0.60
SHORTEST_TELLING_WORD = 3
_AFTER_NAME = word_set("esq obe mbe cbe dl jp phd bsc msc ba frics mrics")
_GENERATIONS = {"jr": "jr", "jnr": "jr", "junior": "jr", "sr": "sr", "snr": "sr", "senior": "sr"}
_GENERATIONS |= {"ii": "ii", "iii": "iii"}
_WOMEN, _MEN = {"mrs", "ms", "miss", "lady", "dame"}, {"mr", "sir", "lord"}
# Letters that are not a plain letter with an accent, and so do not decompose.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "ı": "i"})


class Likeness(IntEnum):
    DIFFERENT = 0
    NEAR = 1  # Perhaps the same party, perhaps a relative or a family firm: a person must look.
    SAME = 2


@dataclass(frozen=True, slots=True)
class _Name:
    words: tuple[str, ...]  # Given names first.
    forms: frozenset[str]  # Company forms, in their short spelling.
    titles: frozenset[str]
    generation: str

    @property
    def is_firm(self) -> bool:
        return bool(self.forms or BUSINESS_WORDS.intersection(self.words))

    @property
    def telling(self) -> list[str]:
        return [
            w for w in self.words if len(w) >= SHORTEST_TELLING_WORD and w not in BUSINESS_WORDS
        ]


def compare(first: str, second: str) -> Likeness:
    one, other = _parse(first), _parse(second)
    if not one.words or not other.words:
        return Likeness.DIFFERENT
    if one.is_firm or other.is_firm:
        if "".join(one.words) == "".join(other.words):
            # Without a company form, Ann Reed is a person and Ann Reed Ltd is not.
            firms = (one.is_firm and other.is_firm) or not (
                _looks_personal(one) or _looks_personal(other)
            )
            agree = one.forms <= other.forms or other.forms <= one.forms
            return Likeness.SAME if firms and agree else Likeness.NEAR
    elif _same_person(one, other):
        return Likeness.SAME
    return Likeness.NEAR if _near(one, other) else Likeness.DIFFERENT


def _parse(text: str) -> _Name:
    decomposed = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    plain = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    plain = (
        re.sub(
            r"\b(?:l\.l\.[pc]|p\.l\.c|s\.r\.o|s\.a|b\.v)\b", lambda m: m[0].replace(".", ""), plain
        )
        if not re.match(r"\w\.", plain)
        else plain
    )
    plain = plain.replace("public limited company", "plc").replace(
        "limited liability partnership", "llp"
    )
    surname, comma, given = plain.partition(",")
    after_comma = set(re.findall(r"\w+", given))
    if comma and not after_comma <= COMPANY_FORMS.keys() | _AFTER_NAME | _GENERATIONS.keys():
        plain = f"{given} {surname}"
    words = re.findall(r"[^\W_]+", re.sub(r"['’]", "", plain))
    titles = frozenset(word for word in words[:-1] if word in HONORIFICS)
    forms = frozenset(COMPANY_FORMS[word] for word in words[1:] if word in COMPANY_FORMS)
    dropped = titles | _AFTER_NAME | _GENERATIONS.keys() | {"the", "and"}
    return _Name(
        words=tuple(
            w for i, w in enumerate(words) if w not in dropped and not (i and w in COMPANY_FORMS)
        ),
        forms=forms - {"co"} or forms,
        titles=titles,
        generation=next((_GENERATIONS[word] for word in words if word in _GENERATIONS), ""),
    )


def _looks_personal(name: _Name) -> bool:
    first, namer = name.words[0], _nicknames()
    return not name.is_firm and bool(
        len(first) == 1 or namer.nicknames_of(first) or namer.canonicals_of(first)
    )


def _same_person(one: _Name, other: _Name) -> bool:
    titles = one.titles | other.titles
    if one.generation != other.generation or (titles & _WOMEN and titles & _MEN):
        return False
    if len(one.words) < 2 or len(other.words) < 2:
        return False  # A bare surname could be anyone of the family.
    surname_first = (*other.words[1:], other.words[0])
    return (
        _parts_agree(one.words, other.words)
        or one.words == surname_first
        or (*one.words[1:], one.words[0]) == other.words
    )


def _parts_agree(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """The same surname, the same first name, and no middle name that the other contradicts."""
    if one[-1] != other[-1] or not _same_given(one[0], other[0]):
        return False
    fewer, more = sorted((one[1:-1], other[1:-1]), key=len)
    remaining = iter(more)
    return all(any(_same_given(name, candidate) for candidate in remaining) for name in fewer)


def _same_given(one: str, other: str) -> bool:
    short, full = sorted((one, other), key=len)
    if short == full or (len(short) == 1 and full.startswith(short)):
        return True
    namer = _nicknames()
    if short not in namer.nicknames_of(full) and full not in namer.nicknames_of(short):
        return False
    # The list also pairs full names that are merely akin, such as Julia and Julie.
    return len(full) - len(short) > 1 or not (
        namer.nicknames_of(short) and len(short) > 4 and short[:4] == full[:4]
    )


def _near(one: _Name, other: _Name) -> bool:
    """A surname or a firm's own word in common, or spellings that are close."""
    # Two people who share only a given name are strangers.
    marks = [name.telling if name.is_firm else list(name.words[-1:]) for name in (one, other)]
    if set(marks[0]) & set(other.words if not other.is_firm and not one.is_firm else marks[1]) or (
        not one.is_firm and not other.is_firm and set(marks[1]) & set(one.words)
    ):  # fmt: skip
        return True
    alike = fuzz.token_sort_ratio(" ".join(one.telling), " ".join(other.telling)) / 100
    close_part = any(fuzz.ratio(a, b) / 100 >= CLOSE for a in marks[0] for b in marks[1])
    return bool(one.telling) and (alike >= CLOSE or (alike >= RESEMBLING and close_part))


@cache
def _nicknames() -> NickNamer:
    return NickNamer()
