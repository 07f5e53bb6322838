"""Numbers with the words around them that change their size or sign: "€5k", "half a year"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from checklists.languages import any_of, fold, words_of
from reviews.pipeline.values.bounds import bound_at
from reviews.pipeline.values.mentions import Mention
from reviews.pipeline.values.number_words import SCALES, short_scales
from reviews.pipeline.values.shares import find_shares
from reviews.pipeline.values.units import currency_before, unit_at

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
    if currency_before(text, number.start, language) or (
        (unit.measure or unit.thing) and text[end : end + 1] == " " and not is_a_unit
    ):
        return replace(number, end=end, value=round(float(number.value) * scales[short[1]], 6))
    return number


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


def half_after(text: str, end: int, language: str) -> int:
    """The length of an "and a half" that follows a unit."""
    half = re.match(rf" {words_of(language, 'and_a_half')}\b", fold(text[end : end + 20]))
    has_its_own = half and unit_at(text, end + half.end() + 1, language).measure
    return half.end() if half and not has_its_own else 0
