"""Words beside a figure that make it a floor or a ceiling."""

import re
from functools import cache
from typing import Literal, NamedTuple

from checklists.languages import fold, spoken, words_of
from reviews.pipeline.values.units import INFLECTED_FROM

LOOKS_BACK = 160  # Characters.
# Longer words between a negation and its bound: "not fall below", "must not ever clear more than".
NEGATED_WITHIN, FORBIDDEN_WITHIN = 1, 3
_KINDS = ("at_least", "at_most", "more_than", "less_than")
_WORD = re.compile(r"\w+'t\b|\w+'?")
SENTENCE_END = r"[.;?!](?:\s|$)|\|"
_AND_MORE = re.compile(r"[\d%]\+(?! ?[\d/−-])")  # As in "10+ years".
_ASIDE = re.compile(r",[^,\d]*,|\([^()]*\)")


class Bound(NamedTuple):
    side: Literal["", "at least", "at most"] = ""
    strict: bool = False  # The figure itself is outside.
    words: str = ""
    negated: bool = False  # A negation has turned it round.
    unclear: bool = False  # A negation in its clause may have, or may be about something else.


def bound_at(text: str, start: int, end: int, language: str) -> Bound:
    """The bound on the figure at this place. "Not more than" is "at most"."""
    before, after = fold(text[max(0, start - LOOKS_BACK) : start]), fold(text[end : end + 30])
    before, or_equal = re.subn(rf"\b{inflected(language, 'or_equal')} (?=\D*$)", "", before)
    if match := _bound_before(language).search(before):
        kind = next(kind for kind in _KINDS if match[kind])
        strict = kind.endswith("than") and not or_equal
        clause = re.split(rf"{SENTENCE_END}|,", _ASIDE.sub("", before[: match.start()]))[-1]
        clause = re.split(rf" {words_of(language, 'conjunctions')} ", clause)[-1]
        negated = strict and (bool(match["prefix"]) or _ends_in_a_denial(clause, language))
        is_floor = kind in ("at_least", "more_than")
        may_be = _holds_a_negation(clause, language) or _may_be_negated(
            clause.split()[-1:], language
        )
        unclear = strict and may_be and not negated
        side: Literal["at least", "at most"] = "at least" if is_floor != negated else "at most"
        return Bound(side, strict and not negated, match[kind], negated, unclear)
    if (plus := _AND_MORE.search(text, start, end + 3)) and plus.start() < end:
        return Bound("at least", False, "+")
    for key, side in (("or_more", "at least"), ("or_less", "at most")):
        words = words_of(language, key)
        if match := re.match(rf" ?(?:{words}\b|\({words}\))", after):
            return Bound(side, False, match[0])
    return Bound()


def is_demanded(text: str, start: int, end: int, language: str) -> bool:
    """Whether a requirement plainly asks for the bound or range that it names at this place.

    "Slopes above 10% are not eligible" and "If losses exceed 10%, report them" do not.
    """
    bound = bound_at(text, start, end, language)
    before = re.split(SENTENCE_END, fold(text[:start]))[-1]
    after = re.split(SENTENCE_END, fold(text[end:]))[0]
    is_a_case = re.search(rf"\b{words_of(language, 'conditions')}\b[^,]*$", before)
    if is_a_case or re.search(rf"\b{inflected(language, 'exclusions')}\b", f"{before} {after}"):
        return False
    # "More than" often describes what is ruled out further on. "At least" seldom does.
    joint = rf"(?:,| {words_of(language, 'conjunctions')}) "
    after = re.split(rf"{joint}(?=.*\d)" if bound.strict else joint, after)[0]
    if not bound.strict:
        before = "" if bound.negated else re.split(joint, _ASIDE.sub("", before))[-1]
    is_unclear = bound.unclear or (bound.strict and _may_be_negated(after.split(), language))
    return not (is_unclear or _holds_a_negation(f"{before} {after}", language))


def may_hold_a_negation(folded: str, language: str) -> bool:
    return _holds_a_negation(folded, language) or _may_be_negated(_WORD.findall(folded), language)


def _holds_a_negation(folded: str, language: str) -> bool:
    return any(negation(language).fullmatch(word) for word in _WORD.findall(folded))


def _ends_in_a_denial(clause: str, language: str) -> bool:
    words = _WORD.findall(clause)
    modal = rf"{words_of(language, 'negating_prefixes')}?{words_of(language, 'modals')}|\w+n't"
    for at in reversed(range(len(words))):
        if negation(language).fullmatch(words[at]):
            forbids = any(re.fullmatch(modal, word) for word in words[max(0, at - 1) : at + 2])
            between = sum(len(word) > 2 for word in words[at + 1 :])
            return between <= (FORBIDDEN_WITHIN if forbids else NEGATED_WITHIN)
    return False


def _may_be_negated(words: list[str], language: str) -> bool:
    """A noun can begin as a negated verb does, and so can a word of another language."""
    others = "|".join(words_of(language, key) for key in ("common_words", *_KINDS))
    prefixed = rf"(?!(?:{others})$){words_of(language, 'negating_prefixes')}\w{{3,}}"
    return len(spoken(language)) == 1 and any(re.fullmatch(prefixed, word) for word in words)


@cache
def negation(language: str) -> re.Pattern[str]:
    negated_modal = words_of(language, "negating_prefixes") + words_of(language, "modals")
    return re.compile(rf"{words_of(language, 'negations')}|\w+n't|{negated_modal}")


@cache
def _bound_before(language: str) -> re.Pattern[str]:
    choices = "|".join(f"(?P<{kind}>{inflected(language, kind)})" for kind in _KINDS)
    return re.compile(
        rf"(?<!\w)(?P<prefix>{words_of(language, 'negating_prefixes')})?(?:{choices})"
        r"(?: [a-z]{1,3})?[ :]*(?:[a-z]{0,2}[$€£] ?)?$"
    )


@cache
def inflected(language: str, key: str) -> str:
    """As `words_of`, with other endings, and with a last "de" or "a" joined to its article."""

    def forms(phrase: str) -> str:
        *words, last = [re.escape(word) for word in fold(phrase).split()]
        if words and len(last) <= 2:
            last = rf"{last[0]}[a-z']{{0,2}}"
        return re.sub(rf"[a-z]{{{INFLECTED_FROM},}}", r"\g<0>[a-z]{0,2}", " ".join([*words, last]))

    others = (each for each in spoken(language) if each.code != "en")
    inflected = [forms(phrase) for each in others for phrase in getattr(each, key)]
    return f"(?:{'|'.join([words_of(language, key), *inflected])})"
