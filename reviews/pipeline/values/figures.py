"""Numbers with the words around them that change their size or sign: "€5k", "half a year"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from checklists.languages import any_of, fold, spoken, words_of
from reviews.pipeline.values.bounds import bound_at
from reviews.pipeline.values.mentions import Mention
from reviews.pipeline.values.number_words import SCALES, cardinals, short_scales
from reviews.pipeline.values.shares import find_shares
from reviews.pipeline.values.units import Unit, currency_before, unit_at

SHORTEST_UNIT = 3  # Letters, after a fraction. Spanish "la media ha" is not half a hectare.


def scaled(text: str, number: Mention, language: str) -> Mention:
    """A short scale can be a unit or a label too, so it needs a currency or a unit beside it."""
    scales = short_scales(language)
    after = fold(text[number.end : number.end + 8])
    short = re.match(rf" ?({any_of(scales)})\b(?:\.(?= ))?", after)
    if not short or not text[number.end - 1].isdigit():
        return number
    end = number.end + short.end()
    is_a_unit = unit_at(text, number.end + short.start(1), language).measure and len(short[1]) == 1
    unit = unit_at(text, end + 1, language)
    is_money = currency_before(text, number.start, language) or unit_at(text, end, language).thing
    if is_money or ((unit.measure or unit.thing) and text[end : end + 1] == " " and not is_a_unit):
        return replace(number, end=end, value=round(float(number.value) * scales[short[1]], 6))
    return number


@lru_cache(1000)
def scale_in(label: str, language: str) -> float:
    """What a label's unit is multiplied by, as in "Budget (€m)" and "Náklady (tis. Kč)"."""
    scales, folded = _label_scales(language), fold(label)
    scale = rf"(?<![\w/])(?<!\d[.,' ])({any_of(scales)})\b\.? ?(?:{words_of(language, 'of')} ?)?"
    for word in re.finditer(scale, folded):
        if re.search(rf"\b{words_of(language, 'per')} $", folded[: word.start()]):
            continue  # As in "parts per million".
        unit = unit_at(label, word.end(), language)
        is_money = currency_before(label, word.start(), language) or (
            unit.thing and not unit.measure
        )
        is_beside = unit.measure or folded[word.end() : word.end() + 1] in ("", ")", "]")
        if is_money or (is_beside and len(word[1]) > 1):
            return scales[word[1]]
    return 1


@cache
def _label_scales(language: str) -> dict[str, float]:
    words = {word: n for word, n in cardinals(language).items() if n in SCALES[1:]}
    own = {fold(word): n for each in spoken(language) for word, n in each.scales.items()}
    # Where the language is not known, "miles" is a unit.
    own = {word: n for word, n in own.items() if language or not unit_at(word, 0, "en").is_known}
    return short_scales(language) | words | own | dict.fromkeys(("000", "000s"), SCALES[1])


def signed(text: str, number: Mention, language: str) -> Mention:
    """For a temperature. Before other figures, a dash is mostly punctuation."""
    before = fold(text[: number.start])
    sign = re.search(rf"(?:(?<![^\s(])(?:–|− )|\b{words_of(language, 'minus')} )$", before)
    # "Au moins 5" is not "moins 5".
    if not sign or (
        sign[0][0].isalpha() and bound_at(text, number.start, number.end, language).side
    ):
        return number
    return replace(number, start=sign.start(), value=-float(number.value))


def parts_of_one(text: str, numbers: Sequence[Mention], language: str) -> Iterator[Mention]:
    """ "Half a million", "a quarter of a hectare" and the "a year" of "a year and a half"."""
    folded, one = fold(text), words_of(language, "one")
    for article in re.finditer(rf"\b{one}(?= )", folded):
        unit = unit_at(text, article.end() + 1, language)
        if unit.measure == "ten_years" or (unit.measure and half_after(text, unit.end, language)):
            yield Mention(*article.span(), 1.0)
    joint = re.compile(rf" (?P<of>{words_of(language, 'of')} ?)?(?P<one>{one} )?")
    starting = {number.start: number for number in numbers}
    for share in find_shares(text, numbers, language):
        gap = joint.match(folded, share.end)
        # "A third year" is no fraction, nor is "the second half year" a count.
        if not gap or not text[share.end - 1].isalpha() or not (gap["of"] or share.value == 50):
            continue
        part, whole = float(share.value) / 100, starting.get(gap.end())
        unit = unit_at(text, whole.end + 1 if whole else gap.end(), language)
        if whole and text[whole.start].isalpha():
            if whole.value in SCALES[1:] or (whole.value == 1 and unit.measure):
                yield Mention(share.start, whole.end, part * float(whole.value))
        elif not whole and unit.measure and unit.end - gap.end() >= SHORTEST_UNIT:
            is_a_share = gap["of"] and not gap["one"]  # As in "un tercio de hectáreas".
            yield from [] if is_a_share else [Mention(share.start, gap.end() - 1, part)]


def rest_after(text: str, unit: Unit, language: str) -> tuple[float, int]:
    """The part of one that follows a unit, and its length: "and a half", "12 ha 50 a", "1 h 30"."""
    after = fold(text[unit.end : unit.end + 40])
    if unit.measure in ("ha", "hectare") and not unit.per:
        ares = rf"(?:a|{words_of(language, 'ares')})"
        if rest := re.match(
            rf" ?(\d\d?) ?{ares}(?![a-z])(?: ?(\d\d?) ?(?:ca|centi{ares}|m[2²])(?![a-z]))?", after
        ):
            return int(rest[1]) / 100 + int(rest[2] or 0) / 10_000, rest.end()
    rest = re.match(r" ?([0-5]\d)(?![.,]?\d) ?", after) if unit.measure == "h" else None
    if rest and not unit_at(text, unit.end + rest.end(), language).is_known:
        return int(rest[1]) / 60, rest.end(1)
    length = half_after(text, unit.end, language)
    return 0.5 * bool(length), length


def half_after(text: str, end: int, language: str) -> int:
    """The length of an "and a half" that follows a unit."""
    half = re.match(rf" {words_of(language, 'and_a_half')}\b", fold(text[end : end + 20]))
    has_its_own = half and unit_at(text, end + half.end() + 1, language).measure
    return half.end() if half and not has_its_own else 0
