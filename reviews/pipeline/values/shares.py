"""Percentages that are written as fractions: "a fifth", "one in five", "20 of every 100"."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from checklists.languages import any_of, fold, spoken, words_of
from reviews.pipeline.values.mentions import Mention

_WRITTEN_FRACTION = re.compile(r"(?<![\w/.])(\d)[/⁄](\d\d?)(?![\d/])")


def find_shares(text: str, numbers: Sequence[Mention], language: str) -> Iterator[Mention]:
    folded = fold(text)
    parts = {fold(word): n for each in spoken(language) for word, n in each.fractions.items()}
    counts = {number.end + 1: number for number in numbers}
    for match in re.finditer(rf"\b(?:{words_of(language, 'one')} )?({any_of(parts)})\b", folded):
        count = counts.get(match.start(1))
        whole = parts[match[1]]
        # With no count before it, "fifth" is an ordinal.
        if count or match.start() < match.start(1) or whole == 2:
            start = count.start if count else match.start()
            yield from _share(start, match.end(), float(count.value) if count else 1, whole)
    out_of = re.compile(rf"(?: [^\W\d]+){{0,3}} {words_of(language, 'out_of')} ")
    for part, total in pairwise(numbers):
        is_a_year = re.fullmatch(r"(?:19|20)\d\d", text[total.start : total.end])
        if not is_a_year and out_of.fullmatch(folded, part.end, total.start):
            yield from _share(part.start, total.end, float(part.value), float(total.value))
    for match in _WRITTEN_FRACTION.finditer(text):
        yield from _share(*match.span(), int(match[1]), int(match[2]))


def _share(start: int, end: int, part: float, whole: float) -> Iterator[Mention]:
    if 0 <= part < whole:
        yield Mention(start, end, round(100 * part / whole, 2), computed=True)
