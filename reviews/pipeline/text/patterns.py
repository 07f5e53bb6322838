"""Short forms for the word lists and patterns that parsers are made of."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def any_case(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)
