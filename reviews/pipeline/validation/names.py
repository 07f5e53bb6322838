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

from reviews.pipeline.text.patterns import word_set
from reviews.pipeline.values.parties import BUSINESS_WORDS, COMPANY_FORMS, HONORIFICS

# Whole names this alike may be one name mistyped.
CLOSE = 0.80
# From here up, they are worth a look if they also have a part that is close.
RESEMBLING = 0.60
TELLING_LETTERS = 3  # A shorter word of a name is an initial or a particle.
_AFTER_NAME = word_set("esq bt bart baronet obe mbe cbe dl jp phd bsc msc ba frics mrics")
_GENERATIONS = {"jr": "jr", "jnr": "jr", "junior": "jr", "sr": "sr", "snr": "sr", "senior": "sr"}
_GENERATIONS |= {"ii": "ii", "iii": "iii"}
_NO_PART = _AFTER_NAME | _GENERATIONS.keys() | {"the", "and"}
_WORD = re.compile(r"[^\W_]+")
_RUN_OF_INITIALS = re.compile(r"[b-df-hj-np-tv-xz]{2,3}")
_DOTTED_FORM = re.compile(r"(?<= )(?:l\.l\.[pc]|p\.l\.c|s\.r\.o|s\.a|b\.v)\.?$")
_COUPLE = re.compile(r"Mr\.? (?:&|and) Mrs\.? (?P<name>.+)")
_INITIALS = r"((?:[A-Z]\.? ?){1,3})"
_PARTNERS = re.compile(rf"{_INITIALS} (?:&|and) {_INITIALS} (?P<surname>[A-Z][\w'’-]+)")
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
    surname: frozenset[str]  # Both parts of one that is double-barrelled.
    forms: frozenset[str]  # Company forms, in their short spelling.
    titles: frozenset[str]
    generation: str

    @property
    def is_firm(self) -> bool:
        return bool(self.forms or BUSINESS_WORDS.intersection(self.words))

    @property
    def is_person(self) -> bool:
        """Known to be one, by an initial or a known given name."""
        first, known = self.words[0], _nicknames()
        given = len(first) == 1 or known.nicknames_of(first) or known.canonicals_of(first)
        return bool(given) and not self.is_firm

    @property
    def telling(self) -> list[str]:
        return [w for w in self.words if len(w) >= TELLING_LETTERS and w not in BUSINESS_WORDS]

    @property
    def family(self) -> frozenset[str]:
        """The words that a relative, or a family firm, would share."""
        return frozenset(self.telling) if self.is_firm else self.surname


def compare(first: str, second: str) -> Likeness:
    return max(_compare(_parse(a), _parse(b)) for a in _each_of(first) for b in _each_of(second))


def _each_of(name: str) -> list[str]:
    """'A & B Finch' is a firm, and two people. 'Mr & Mrs T Finch' names only him."""
    if couple := _COUPLE.fullmatch(name):
        return [name, f"Mr {couple['name']}"]
    if partners := _PARTNERS.fullmatch(name):
        return [name, *(f"{initials} {partners['surname']}" for initials in partners.groups()[:2])]
    return [name]


def _compare(one: _Name, other: _Name) -> Likeness:
    if not one.words or not other.words:
        return Likeness.DIFFERENT
    same = _same_firm if one.is_firm or other.is_firm else _same_person
    if same(one, other):
        return Likeness.SAME
    return Likeness.NEAR if _near(one, other) else Likeness.DIFFERENT


def _parse(text: str) -> _Name:
    decomposed = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    plain = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    plain = _DOTTED_FORM.sub(lambda form: form[0].replace(".", ""), re.sub(r"['’]", "", plain))
    plain = plain.replace("public limited company", "plc")
    plain = plain.replace("limited liability partnership", "llp")
    surname, _, given = plain.partition(",")
    if not set(_WORD.findall(given)) <= COMPANY_FORMS.keys() | _NO_PART:
        plain = f"{given} {surname}"
    printed = _WORD.findall(plain)
    titles = frozenset(word for word in printed[:-1] if word in HONORIFICS)
    forms = {word for word in printed[1:] if word in COMPANY_FORMS}
    words = [word for word in printed if word not in titles | forms | _NO_PART]
    if len(words) > 1 and _RUN_OF_INITIALS.fullmatch(words[0]):
        words[:1] = words[0]
    last = words[-1:]
    barrelled = re.search(rf"(\w+)[-‐]{last[0]}\b", plain) if last else None
    return _Name(
        words=tuple(words),
        surname=frozenset([*last, *(barrelled.groups() if barrelled else ())]),
        forms=frozenset(COMPANY_FORMS[form] for form in forms),
        titles=titles,
        generation=next((_GENERATIONS[word] for word in printed if word in _GENERATIONS), ""),
    )


def _same_firm(one: _Name, other: _Name) -> bool:
    """A company form may be left out, but Ann Reed is not Ann Reed Ltd."""
    return (
        "".join(one.words) == "".join(other.words)
        and one.generation == other.generation
        and (one.forms <= other.forms or other.forms <= one.forms)
        and not (one.is_person or other.is_person)
    )


def _same_person(one: _Name, other: _Name) -> bool:
    titles = one.titles | other.titles
    if one.generation != other.generation or (titles & _WOMEN and titles & _MEN):
        return False
    if len(one.words) < 2 or len(other.words) < 2:
        return False  # A bare surname could be anyone of the family.
    if _parts_agree(one.words, other.words):
        return True
    turned = any(a.words == (*b.words[1:], b.words[0]) for a, b in ((one, other), (other, one)))
    # Henry James and James Henry can both be right as they stand.
    return turned and not (one.is_person and other.is_person)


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
    known = _nicknames()
    if short not in known.nicknames_of(full) and full not in known.nicknames_of(short):
        return False
    # The list also pairs names that are merely akin, such as Julia and Julie, or John and Ian.
    akin = short[0] != full[0] or (len(short) > 4 and short[:4] == full[:4])
    return len(full) - len(short) > 1 or not akin


def _near(one: _Name, other: _Name) -> bool:
    """A family name in common, one name within the other, an acronym, or close spellings."""
    if _abbreviates(one, other) or _abbreviates(other, one):
        return True
    fewer, more = sorted((set(one.words), set(other.words)), key=len)
    if one.family & other.family or fewer <= more:
        return True
    alike = fuzz.token_sort_ratio(" ".join(one.telling), " ".join(other.telling)) / 100
    close_part = any(fuzz.ratio(a, b) / 100 >= CLOSE for a in one.family for b in other.family)
    return bool(one.telling) and (alike >= CLOSE or (alike >= RESEMBLING and close_part))


def _abbreviates(short: _Name, full: _Name) -> bool:
    """Small words, such as "of", may give a letter or none."""
    initials = "".join(re.escape(w[0]) + "?" * (len(w) <= TELLING_LETTERS) for w in full.words)
    letters = "".join(short.words)
    return len(letters) > 1 and re.fullmatch(initials, letters) is not None


@cache
def _nicknames() -> NickNamer:
    return NickNamer()
