"""Words beside a figure that make it a floor or a ceiling."""

import re
from typing import Literal, NamedTuple

from checklists.languages import fold, words_of

NEGATED_WITHIN = 3  # Words, as in "must not at all fall below".


class Bound(NamedTuple):
    side: Literal["", "at least", "at most"] = ""
    strict: bool = False  # The figure itself is outside.
    words: str = ""


def bound_at(text: str, start: int, end: int, language: str) -> Bound:
    """The bound on the figure at this place. "Not more than" is "at most"."""
    before, after = fold(text[max(0, start - 80) : start]), fold(text[end : end + 30])
    kinds = ("at_least", "at_most", "more_than", "less_than")
    choices = "|".join(f"(?P<{kind}>{words_of(language, kind)})" for kind in kinds)
    if match := re.search(
        rf"(?<!\w)(?:{choices})(?: [a-z]{{1,3}})?[ :]*(?:[a-z]{{0,2}}[$€£] ?)?$", before
    ):
        kind = match.lastgroup or ""
        negation = rf"\b{words_of(language, 'negations')}(?: [\w']+){{0,{NEGATED_WITHIN}}} $"
        strict, is_floor = kind.endswith("than"), kind in ("at_least", "more_than")
        if strict and re.search(negation, before[: match.start()]):
            return Bound("at most" if is_floor else "at least", False, match[kind])
        return Bound("at least" if is_floor else "at most", strict, match[kind])
    if match := re.match(rf" ?{words_of(language, 'or_more')}\b", after):
        return Bound("at least", False, match[0])
    if match := re.match(rf" ?{words_of(language, 'or_less')}\b", after):
        return Bound("at most", False, match[0])
    return Bound()
