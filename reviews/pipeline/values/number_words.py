"""Each language's numbers in words, from the Unicode CLDR's rules for spelling them out."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import product

from babel import Locale
from unicode_rbnf import FormatPurpose, RbnfEngine

from checklists.languages import fold, spoken

SCALES = (100, 1_000, 1_000_000, 1_000_000_000)
_SEPARATORS = re.compile(r"[\s\-‐\u00ad]+")


def plain(words: str) -> str:
    return _SEPARATORS.sub(" ", fold(words.replace("\u00ad", ""))).strip()


@cache
def cardinals(code: str) -> dict[str, float]:
    """The numbers up to 100, the hundreds and the scales. The others are made of these."""
    found: dict[str, float] = {}
    for language in spoken(code):
        found |= _spelled(language.code, range(101), FormatPurpose.CARDINAL)
        hundreds = _spelled(language.code, range(200, 1000, 100), FormatPurpose.CARDINAL)
        found |= {words: number for words, number in hundreds.items() if " " not in words}
        for scale in SCALES:
            for words in _spelled(
                language.code, (scale, 2 * scale, 5 * scale), FormatPurpose.CARDINAL
            ):
                found.setdefault(words.split()[-1], scale)
        for words in _spelled(language.code, [103], FormatPurpose.CARDINAL):
            found |= {word: 100 for word in words.split()[:1] if word not in found}
        own = {plain(word): number for word, number in language.numbers.items()}
        found |= own | {
            f"{tens} {units}": own[tens] + own[units]
            for tens, units in product(own, own)
            if own[tens] in range(20, 100, 10) and own[units] < 10
        }
        found |= dict.fromkeys(map(plain, language.dozen), 12)
    return found


@cache
def short_scales(code: str) -> dict[str, float]:
    """Such as "k" and "tis." for a thousand, folded and without the dot."""
    found: dict[str, float] = {}
    for language in spoken(code):
        patterns = Locale.parse(language.code).compact_decimal_formats["short"]["other"]
        for scale in SCALES[1:]:
            if (short := patterns.get(str(scale))) and short.pattern.count("0") == 1:
                found.setdefault(plain(short.pattern.strip("0").replace("'", "")).strip("."), scale)
        found |= {plain(word): n for word, n in language.numbers.items() if n in SCALES[1:]}
    return found


@cache
def days_in_words(code: str) -> dict[str, float]:
    found: dict[str, float] = {}
    for language in spoken(code):
        for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
            found |= _spelled(language.code, range(1, 32), purpose)
    return found


def _spelled(code: str, numbers: Iterable[int], purpose: FormatPurpose) -> dict[str, float]:
    """In every gender and case that the CLDR knows."""
    engine = _engine(code)
    if not any(purpose.name.lower() in name for name in engine.rulesets):
        return {}
    return {
        plain(words): number
        for number in numbers
        for words in engine.format_number(number, purpose).text_by_ruleset.values()
    }


@cache
def _engine(code: str) -> RbnfEngine:
    return RbnfEngine.for_language(code)
