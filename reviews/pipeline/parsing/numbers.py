"""Numbers in digits, with either decimal mark, and in words."""

import re

from reviews.pipeline.parsing.mentions import Conventions, Mention

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), start=2)
}
_WORDS["dozen"] = 12
_SCALES = {"thousand": 1_000, "million": 1_000_000}

NUMBER_WORDS = frozenset([*_WORDS, "hundred"])

_WORD = "|".join(sorted(_WORDS.keys() - {"dozen"}, key=len, reverse=True))
_UNDER_100 = (
    rf"(?:(?:{_TENS.replace(' ', '|')})[-‐\s]+(?:{'|'.join(_SMALL.split()[1:10])})|{_WORD})\b"
)
_UNDER_1000 = rf"(?:(?:a|{_UNDER_100})[-\s]hundred(?:\s(?:and\s)?{_UNDER_100})?|{_UNDER_100})"
_IN_WORDS = (
    rf"\ba dozen\b|\b{_UNDER_1000}(?:\s(?:thousand|million)(?:,?\s(?:and\s)?{_UNDER_1000})?)*"
    rf"(?:\sand\sa\shalf|\spoint(?:\s(?:{_WORD})\b)+)?"
)
_IN_DIGITS = (
    r"(?<![\w/])(?<!\d[.,])(?:(?<!\S)[-−])?"
    r"(?:\d{1,3}(?:[ \u00a0\u202f'’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,·]\d+)*|(?<!\S)\.\d+)"
    r"(?![\d/]|[.,]\d)(?:\s(?:thousand|million)\b)?"
)
NUMBER = rf"(?:{_IN_DIGITS}|{_IN_WORDS})"
CLEAR_MAJORITY = 2  # Tables pasted from elsewhere bring a few decimals of the other kind.
_NUMBER = re.compile(NUMBER, re.IGNORECASE)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{2,3})*[.,]\d{3}")  # Indian 5,35,052 as well.
# A unit, a leading zero or both marks together tell a decimal from a section number or a list.
_DECIMAL = (
    r"(?<![\d.,])(?:0{mark}\d|\d{{1,3}}(?:{group}\d{{3}})+{mark}\d|\d{{1,3}}(?:{group}\d{{3}}){{2}}|"
    r"\d+{mark}\d{{1,2}} ?\(?(?:%|ha\b|hect|t\b|ton|tCO))"
)
_DECIMAL_COMMA = re.compile(_DECIMAL.format(mark=",", group=r"\."))
_DECIMAL_POINT = re.compile(_DECIMAL.format(mark=r"\.", group=","))


def uses_decimal_comma(text: str) -> bool | None:
    """None unless nearly all of the text's decimals agree."""
    commas, points = len(_DECIMAL_COMMA.findall(text)), len(_DECIMAL_POINT.findall(text))
    return commas > points if max(commas, points) > CLEAR_MAJORITY * min(commas, points) else None


def find_numbers(text: str, conventions: Conventions) -> list[Mention]:
    found = (read_number(match, 0, conventions) for match in _NUMBER.finditer(text))
    return [mention for mention in found if mention]


def read_number(match: re.Match[str], group: int | str, conventions: Conventions) -> Mention | None:
    """The number in a group that matched `NUMBER`, with the span of the whole match."""
    text = match.group(group).lower().replace("−", "-").replace("·", ".")
    if not re.search(r"\d", text):
        return Mention(*match.span(), _from_words(text))
    scale = next((size for word, size in _SCALES.items() if word in text), 1)
    sign = -1 if text.startswith("-") else 1
    digits = re.sub(r"[^\d.,]", "", text)
    marks = re.sub(r"\d", "", digits)
    doubt = ""
    if len(marks) == 1 and _GROUPED.fullmatch(digits):
        decimal = marks == ("," if conventions.decimal_comma else ".")
        if decimal and (conventions.decimal_comma is None or digits.endswith("000")):
            doubt = f"{digits} can be a decimal or a number of thousands"
    else:
        decimal = bool(marks) and marks.count(marks[-1]) == 1
    whole, fraction = digits.rsplit(marks[-1], 1) if decimal else (digits, "0")
    if whole and not whole.isdigit() and not _GROUPED.fullmatch(whole):
        return None  # A version or a section number.
    value = sign * scale * float(f"{re.sub('[.,]', '', whole)}.{fraction}")
    return Mention(*match.span(), value, doubt)


def _from_words(text: str) -> float:
    text, half, _ = text.partition(" and a half")
    text, _, decimals = text.partition(" point ")
    total = group = 0
    for word in re.findall(r"[a-z]+", text):
        if word == "hundred":
            group = max(group, 1) * 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            group += _WORDS.get(word, 0)
    fraction = "5" if half else "".join(str(_WORDS[word]) for word in decimals.split())
    return float(f"{total + group}.{fraction or 0}")
