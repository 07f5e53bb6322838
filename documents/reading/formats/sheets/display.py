"""A cell's value as its number format shows it."""

import calendar
import datetime as dt
import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|General|[Ee][+-]|.', re.IGNORECASE | re.DOTALL)
_DATE_TOKEN = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|y+|m+|d+|.', re.IGNORECASE | re.DOTALL)
_DIGITS = frozenset("0#?")
_FIGURE = re.compile(r"\d(?:[\d.,'\s]{0,40}\d)?")
_MOST_DECIMALS = 30  # As in Excel.
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)  # Room for the largest float.


def shown(value: object, number_format: str = "General", *, rounded: bool = True) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float() if abs(value) < 1e300 and math.isfinite(value):
            return _number(Decimal(f"{value:.15g}"), number_format, rounded)
        case dt.date():
            return _date(value, number_format)
    return str(value)


def unrounded(value: object, number_format: str) -> str:
    """As it would show with all of its decimals. Empty where its format rounds nothing away."""
    if not isinstance(value, float) or number_format == "General":
        return ""
    full = shown(value, number_format, rounded=False)
    return "" if full == shown(value, number_format) else full


def unrounded_text(text: str, stored: str, *, percentage: bool) -> str:
    """The same, for a file that keeps a cell's text and its number, and no format."""
    figure = _FIGURE.search(text)
    try:
        value = Decimal(f"{abs(float(stored)):.15g}")
    except ValueError:
        return ""
    if not figure or not value.is_finite() or re.search(r"\d", text[figure.end() :]):
        return ""  # With more figures it is a date, a time or a fraction.
    digits = re.sub(r"\D", "", figure[0])
    if percentage:
        value *= 100
    steps = [Decimal(1).scaleb(-places) for places in range(len(digits))]
    # Any of its marks may be the decimal point, and it may be shown in thousands or millions.
    for scaled in (value, value / 1000, value / 1_000_000):
        if any(abs(Decimal(digits) * step - scaled) <= step / 2 for step in steps):
            value = scaled
            break
    if any(Decimal(digits) * step == value for step in steps):
        return ""
    return f"{text[: figure.start()]}{value.normalize():f}{text[figure.end() :]}"


def _number(value: Decimal, number_format: str, rounded: bool) -> str:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    # The sections are for positive numbers, negative ones and zero. A zero that is shown as a
    # dash is still stated.
    if any(re.match(r"\[[<>=]|[Ee][+-]|/", token) for tokens in sections for token in tokens):
        return f"{value:f}"  # Conditions, exponents and fractions: the plain value says the same.
    if value < 0 and len(sections) > 1:
        text = _filled(-value, sections[1], rounded)
        return text if not text or re.search("[-(−]", text) else f"-{text}"  # Red is lost here.
    text = _filled(abs(value), sections[0], rounded)
    return f"-{text}" if value < 0 and text else text


def _filled(value: Decimal, tokens: list[str], rounded: bool) -> str:
    places = [i for i, token in enumerate(tokens) if token in _DIGITS or token.lower() == "general"]
    if not places:
        return f"{value:f}" if "@" in tokens else _literal(tokens).strip()
    first, last = places[0], places[-1] + 1
    first -= tokens[first - 1 : first] == ["."]
    before, pattern, after = tokens[:first], "".join(tokens[first:last]), tokens[last:]
    value *= 100 ** min(tokens.count("%"), 1)
    while after[:1] == [","]:
        value, after = value / 1000, after[1:]
    if pattern.lower() == "general":
        return f"{_literal(before)}{value:f}{_literal(after)}".strip()
    if not rounded:
        pattern += ("" if "." in pattern else ".") + "#" * _MOST_DECIMALS
    return f"{_literal(before)}{_digits(value, pattern)}{_literal(after)}".strip()


def _digits(value: Decimal, pattern: str) -> str:
    whole_pattern, _, decimals = pattern.partition(".")
    places = min(sum(mark in _DIGITS for mark in decimals), _MOST_DECIMALS)
    rounded = value.quantize(Decimal(1).scaleb(-places), context=_ROUNDING)
    whole, _, fraction = f"{rounded:f}".partition(".")
    whole = f"{int(whole):,}" if "," in whole_pattern else whole.zfill(whole_pattern.count("0"))
    fraction = fraction.rstrip("0").ljust(min(decimals.count("0"), places), "0")
    return f"{whole}.{fraction}" if fraction else whole


def _literal(tokens: list[str]) -> str:
    return "".join(map(_token_text, tokens))


def _token_text(token: str) -> str:
    if len(token) == 1:
        return token
    if token.startswith("[$"):  # A currency and its locale: [$€-407].
        return token[2:-1].partition("-")[0]
    return {'"': token[1:-1], "\\": token[1:]}.get(token[0], "")


def _date(value: dt.date, number_format: str) -> str:
    """Where day and month would both be digits, ISO is used: 03/04 hides an order that we know."""
    tokens = _DATE_TOKEN.findall(number_format.partition(";")[0])
    marks = {token.lower() for token in tokens}
    has_day, has_year = marks & {"d", "dd"}, marks & {"yy", "yyyy"}
    if marks & {"h", "s"}:
        return str(value).removesuffix(" 00:00:00")[:19]
    if not has_year or (has_day and marks & {"m", "mm"}):
        return value.isoformat()[:10]
    parts = {
        "d": str(value.day),
        "dd": f"{value.day:02}",
        "ddd": calendar.day_abbr[value.weekday()],
        "dddd": calendar.day_name[value.weekday()],
        "m": str(value.month),
        "mm": f"{value.month:02}",
        "mmm": calendar.month_abbr[value.month],
        "mmmm": calendar.month_name[value.month],
        "yy": f"{value.year % 100:02}",
        "yyyy": str(value.year),
    }
    return "".join(parts.get(token.lower()) or _token_text(token) for token in tokens).strip()
