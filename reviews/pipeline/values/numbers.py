"""Numbers in digits, with either decimal mark, and in words."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache

from checklists.languages import any_of, fold, spoken, words_of
from reviews.pipeline.values.mentions import Conventions, Mention
from reviews.pipeline.values.number_words import SCALES, cardinals, plain

_FRACTION_SIGN = "(?:[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]{1,3}⁄[₁-₉][₀-₉]{0,2})"
_TYPED_FRACTION = r"(?<![\d.,]{4})[ \u00a0-](?:1[/⁄][2348]|2[/⁄]3|3[/⁄][48]|[57][/⁄]8)(?![\d/⁄])"
_FRACTION = re.compile(f"(?:{_FRACTION_SIGN}|(?<=[ \u00a0-])[1-7][/⁄][2-8])$")
_POWER = re.compile(
    r"(?: ?[×x·⋅*] ?10|(?<=(?<![\d.,])10))(⁻?[⁰¹²³⁴-⁹]{1,2})(?![⁰¹²³⁴-⁹⁄])|E([+-]\d\d)\b"
)
# A typist's slip, or else two numbers: "12, 5 %".
_LOOSE_DECIMAL = r"\d{1,2}(?:[.,] | [.,])\d(?= ?%)"
# In digits. Numbers in words depend on the language: see `find_numbers`.
NUMBER = (
    r"(?<![\w/])(?<!\d[.,])(?:(?<![^\s(])[-−])?"
    rf"(?:{_LOOSE_DECIMAL}|"
    r"\d{1,3}(?:[ \u00a0\u2009\u202f'’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,·]\d+)*|(?<!\S)\.\d+|"
    rf"(?={_FRACTION_SIGN}))(?: ?{_FRACTION_SIGN}|{_TYPED_FRACTION})?(?!/?\d|[.,]\d)"
)
CLEAR_MAJORITY = 2  # Tables pasted from elsewhere bring a few decimals of the other kind.
_NUMBER = re.compile(NUMBER)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{2,3})*[.,]\d{3}")  # Indian 5,35,052 as well.
# A unit, a leading zero, round thousands or both marks tell a decimal from a section number.
_DECIMAL = (
    r"(?<![\d.,])(?:0{mark}\d|\d{{1,3}}(?:{group}\d{{3}})+{mark}\d|\d{{1,3}}(?:{group}\d{{3}}){{2}}|"
    r"[1-9]\d{{0,2}}{group}000(?![\d.,]\d)|"
    r"\d+{mark}\d{{1,2}} ?\(?(?:%|(?:ha|he[ck]t\w+|t|m|kg)\b|ton|tCO))"
)
_DECIMAL_COMMA = re.compile(_DECIMAL.format(mark=",", group=r"\."))
_DECIMAL_POINT = re.compile(_DECIMAL.format(mark=r"\.", group=","))
_GAP = r"[\s\-‐]+"


def uses_decimal_comma(text: str) -> bool | None:
    """None unless nearly all of the text's decimals agree."""
    commas, points = len(_DECIMAL_COMMA.findall(text)), len(_DECIMAL_POINT.findall(text))
    return commas > points if max(commas, points) > CLEAR_MAJORITY * min(commas, points) else None


def find_numbers(text: str, conventions: Conventions) -> list[Mention]:
    """In order. One that is repeated in brackets, as in "ten (10)", counts once."""
    folded, code = fold(text), conventions.language
    in_digits = _in_digits(text, conventions)
    in_words = (
        Mention(*match.span(), _from_words(match[0], code))
        for match in _in_words(code).finditer(folded)
    )
    found: list[Mention] = []
    for number in sorted(
        [*in_digits, *in_words, *_compounds(folded, code)], key=lambda each: each.start
    ):
        gap = text[found[-1].end : number.start] if found else "?"
        words = folded[number.start : number.end]
        is_scale = number.value in SCALES[1:] and words[0].isalpha()
        if gap == " " and (is_scale or re.fullmatch(words_of(code, "dozen"), words)):
            scaled = float(found[-1].value) * float(number.value)
            found[-1] = replace(found[-1], end=number.end, value=round(scaled, 6))
        elif _repeats(text, found[-1:], number):
            words = text[found[-1].start : number.end + 1]
            doubt = f"the words and the digits differ in “{words}”"
            same = found[-1].value == number.value
            found[-1] = replace(found[-1], end=number.end + 1, doubt="" if same else doubt)
        else:
            found.append(number)
    return found


def _in_digits(text: str, conventions: Conventions) -> Iterator[Mention]:
    at = 0
    while match := _NUMBER.search(text, at):
        at = match.end()
        if number := read_number(match, 0, conventions):
            if power := _POWER.match(text, at):
                number, at = _raised(number, power), power.end()
            yield number


def _compounds(folded: str, code: str) -> Iterator[Mention]:
    """Hundreds and thousands that are written as one word, as in Slovak "dvetisíc"."""
    known = cardinals(code)
    for word in re.finditer(rf"\b(?={_word(code)}\B)[a-z]+\b", folded):
        parts = re.findall(_word(code), word[0])
        is_whole = "".join(parts) == word[0] and not _in_words(code).match(word[0])
        if is_whole and any(known[part] >= SCALES[0] for part in parts):
            yield Mention(*word.span(), _from_words(" ".join(parts), code))


def _raised(number: Mention, power: re.Match[str]) -> Mention:
    exponent = unicodedata.normalize("NFKC", power[1] or power[2]).replace("−", "-")
    if power[0] != power[1]:
        return replace(number, end=power.end(), value=float(f"{number.value:f}e{exponent}"))
    doubt = f"10{power[0]} can be a power of ten, or 10 with a footnote's mark"
    return replace(number, end=power.end(), value=float(f"1e{exponent}"), doubt=doubt)


def _repeats(text: str, earlier: list[Mention], number: Mention) -> bool:
    return any(
        text[first.end : number.start].strip() == "("
        and text[number.end : number.end + 1] == ")"
        and text[first.start].isalpha() != text[number.start].isalpha()
        for first in earlier
    )


def read_number(match: re.Match[str], group: int | str, conventions: Conventions) -> Mention | None:
    """The number in a group that matched `NUMBER`, with the span of the whole match."""
    text = match.group(group).replace("−", "-").replace("·", ".")
    part = 0.0
    if written := _FRACTION.search(text):
        part = float(Fraction(unicodedata.normalize("NFKC", written[0]).replace("⁄", "/")))
        text = text[: written.start()]
    digits = re.sub(r"[^\d.,]", "", text)
    marks = re.sub(r"\d", "", digits)
    doubt = f"“{text}” can be a decimal or two numbers" if re.search("[.,] | [.,]", text) else ""
    if not digits and not part:
        return None
    if len(marks) == 1 and _GROUPED.fullmatch(digits):
        decimal = marks == ("," if conventions.decimal_comma else ".")
        if decimal and (conventions.decimal_comma is None or digits.endswith("000")):
            doubt = f"{digits} can be a decimal or a number of thousands"
    else:
        decimal = bool(marks) and marks.count(marks[-1]) == 1
    whole, fraction = digits.rsplit(marks[-1], 1) if decimal else (digits, "0")
    if whole and not whole.isdigit() and not _GROUPED.fullmatch(whole):
        return None  # A version or a section number.
    value = float(f"{re.sub('[.,]', '', whole)}.{fraction}") + part
    return Mention(*match.span(), -value if text.startswith("-") else value, doubt)


@cache
def _word(code: str, least: float = 0) -> str:
    words = (words for words, number in cardinals(code).items() if number >= least)
    return any_of(words).replace(r"\ ", _GAP)


@cache
def _in_words(code: str) -> re.Pattern[str]:
    # Some languages write "ten-year" as one word.
    years = any_of(word for language in spoken(code) for word in language.units.get("year", []))
    word, large = rf"{_word(code)}(?=\b|{years}\b)", rf"{_word(code, SCALES[0])}\b"
    small = rf"(?!{large}){word}"
    joint = rf"{_GAP}(?:{words_of(code, 'conjunctions')} )?"
    return re.compile(
        rf"\b(?:(?:{word}{_GAP})?{large}(?:{joint}(?={word})|(?={_GAP}{large})))*"
        rf"(?:(?:{word}{_GAP})?{large}|{word})"
        rf"(?: {words_of(code, 'and_a_half')}\b| {words_of(code, 'decimal_words')}(?: {small})+)?"
    )


def _from_words(text: str, code: str) -> float:
    text, halves = re.subn(rf" {words_of(code, 'and_a_half')}$", "", text)
    text, *decimals = re.split(rf" {words_of(code, 'decimal_words')} ", text)
    digits = (
        cardinals(code)[plain(w)] for w in re.findall(rf"\b{_word(code)}\b", "".join(decimals))
    )
    fraction = float("0." + "".join(f"{each:.0f}" for each in digits))
    total = group = 0.0
    for words in re.findall(rf"\b{_word(code)}\b", text):
        number = cardinals(code)[plain(words)]
        if number == SCALES[0]:
            group = max(group, 1) * number
        elif number in SCALES and 0 < total < number:  # A thousand million.
            total, group = (total + group) * number, 0
        elif number in SCALES:
            total, group = total + max(group, 1) * number, 0
        else:
            group += number
    return total + group + halves / 2 + fraction
