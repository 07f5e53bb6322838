"""Raised characters: footnote marks, ordinals, powers and fractions, told apart."""

import re
import sys
import unicodedata
from collections.abc import Sequence

from documents.reading.model import Word

_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
_RAISE = str.maketrans(
    "0123456789abcdefghijklmnoprstuvwxyz+-−–()[],", _DIGITS + _LETTERS + "⁺⁻⁻⁻⁽⁾⁽⁾˒"
)
_LOWER = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RAISED = f"{_DIGITS}{_LETTERS}⁺⁻⁽⁾˒"
_ANY_RAISED = re.compile(f"[{_RAISED}]")
# What is raised at a word's end, or before its closing punctuation.
_TAIL = re.compile(rf"(.*?[^{_RAISED}])([{_RAISED}]+)([.,;:!?)\]”’\"'%]*)")
# The endings of ordinals in the languages that are read. A lone a or e may as well be a mark.
_ORDINAL = re.compile(r"st|nd|rd|th|[eè]re?s?|res?|[eè]mes?|nde|os?|as")
# Only a length is squared or cubed, or a symbol of one letter such as R.
_TAKES_A_POWER = re.compile(
    r"(?<![^\W\d_])(?:[kcdmµμ]?m|(?:kilo|centi)?met(?:re|er|ro)s?|ft|yd|mi)$|^\W?[^\W\d_]$",
    re.IGNORECASE,
)
_TIMES_TEN = re.compile(r"\d ?[x×·⋅*] ?10$")
_THOUSANDS = ("³", "⁶", "⁹", "¹²")
_FRACTIONS = {unicodedata.normalize("NFKC", sign): sign for sign in "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"}
_BUILT_FRACTION = re.compile(rf"([{_DIGITS}]+)[/⁄∕]([₀-₉]+)")


def as_raised(text: str) -> str:
    """Text that is set above the line, so written that 14 with a note 2 never reads 142."""
    return text if _ORDINAL.fullmatch(text.strip().casefold()) else text.translate(_RAISE)


def as_fraction(numerator: str, denominator: str) -> str:
    """Two whole numbers as a fraction that can follow a figure: ½, or ⁵⁄₁₆."""
    built = f"{numerator.translate(_RAISE)}⁄{denominator.translate(_LOWER)}"
    return _FRACTIONS.get(f"{numerator}⁄{denominator}", built)


def with_marks_apart(words: Sequence[Word]) -> list[Word] | None:
    """A page's words with each footnote's mark moved to `Word.mark`. None if nothing is raised."""
    if not _ANY_RAISED.search("".join([word.text for word in words])):
        return None
    settled = list(words)
    footnotes = {
        _plain(match[0])
        for number, word in enumerate(settled)
        if (not number or settled[number - 1].line != word.line)
        and (match := re.match(rf"[{_DIGITS}]+|\d\d?$", word.text))
    }
    for number, word in enumerate(settled):
        if _ANY_RAISED.search(word.text):
            before = " ".join(other.text for other in settled[max(0, number - 2) : number])
            text, mark = _split(word.text, before, footnotes)
            settled[number] = word._replace(text=sys.intern(text), mark=mark)
    return settled


def _split(text: str, before: str, footnotes: set[str]) -> tuple[str, str]:
    text = _BUILT_FRACTION.sub(lambda parts: as_fraction(*map(_plain, parts.groups())), text)
    if not (match := _TAIL.fullmatch(text)):
        return text, ""
    base, tail, end = match.groups()
    if base[-1].isdecimal() and _ORDINAL.fullmatch(_plain(tail)):
        return base + _plain(tail) + end, ""
    if not any(map(str.isalnum, base)) or _is_power(base, tail, before, footnotes):
        return text, ""
    return base + end, tail


def _is_power(base: str, tail: str, before: str, footnotes: set[str]) -> bool:
    if tail[0] in "⁺⁻" or tail[-1] in "⁺⁻":  # Also the charge of an ion.
        return True
    if _TIMES_TEN.search(f"{before} {base}"):
        return tail[0] in _DIGITS
    if base.lstrip("([") == "10":
        return tail in _THOUSANDS and _plain(tail) not in footnotes
    return tail in ("²", "³") and bool(_TAKES_A_POWER.search(base))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
