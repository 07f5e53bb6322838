"""Dates, counts and lists as a report writes them."""

from collections.abc import Iterable
from datetime import date


def spelled(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def counted(count: float, noun: str) -> str:
    return f"{count:g} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def in_words(name: str) -> str:
    return name.replace("_", " ").capitalize()
