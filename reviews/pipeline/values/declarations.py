"""Words that stand in for a number, such as 'de minimis'."""

import re
from collections.abc import Iterable

from checklists.languages import fold, words_of

UNDONE_WITHIN = 6  # Words between a negation and what it denies.


def declared(text: str, phrases: Iterable[str], language: str = "en") -> str | None:
    """The first of the phrases that the text holds and does not deny."""
    folded = fold(text)
    denial = "|".join(words_of(language, key) for key in ("negations", "more_than"))
    undone = re.compile(rf"(?:\b(?:{denial})|n't)(?:[ -][\w']+){{0,{UNDONE_WITHIN}}}[ -]$")
    for phrase in phrases:
        spelt = r"[\s-]+".join(map(re.escape, fold(phrase).split()))
        for match in re.finditer(rf"(?<!\w){spelt}(?!\w)", folded) if spelt else ():
            if not undone.search(folded, 0, match.start()):
                return phrase
    return None
