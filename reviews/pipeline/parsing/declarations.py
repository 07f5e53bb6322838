"""Words that stand in for a number, such as 'de minimis'."""

import re
from collections.abc import Iterable

# "Not de minimis", "above de minimis" and "if it is negligible" declare nothing.
_UNDONE = re.compile(
    r"\b(?:not|never|cannot|no longer|nor|above|beyond|exceed\w*|more than|greater than|far from|"
    r"wrong|untrue|hopes?|hoped|aims?|intends?|(?:to|will) (?:show|demonstrate|prove|confirm)|"
    r"if|whether|unless|until|was (?:once|initially|originally|previously)|"
    r"(?:initially|originally|previously|had been) \w+)\b|n['’]t\b|\b(?:non|net)[- ]$",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(r"[.;]\s|\b(?:so|therefore|thus|hence|and)\b", re.IGNORECASE)
_TAKEN_BACK = re.compile(
    r"\b(?:but|however|although|except|threshold|limit|assess|analys|monitor|till)", re.I
)
_SORTS = r"(?:market|activity|shifting|ecological|measurable|appreciable|other|or|and)"
_IS_ABSENT = (
    r"(?:(?:is|are) not (?:expected|anticipated)(?! to (?!occur|arise))|"
    r"(?:does|will) not (?:occur|arise)|none)"
)
_CAUSES_NONE = r"(?:does|will) not (?:cause|create|lead to|result in)(?: any)?"
_NOUGHT = r"(?:(?<=[:=] )|(?<=is )|(?<=are ))0(?:[.,]0+)?(?= ?t ?CO|\.?$)"
TAKEN_BACK_WITHIN = 14  # Characters: the next word or so.


def declared(text: str, phrases: Iterable[str]) -> str | None:
    """The first of the phrases that the text asserts."""
    for phrase in phrases:
        spelt = _spellings(phrase)
        for match in re.finditer(rf"(?<!\w)(?:{spelt})(?!\w)", text, re.IGNORECASE):
            clause = _CLAUSE_BREAK.split(text[: match.start()])[-1]
            after = text[match.end() : match.end() + TAKEN_BACK_WITHIN]
            if spelt and not _UNDONE.search(clause) and not _TAKEN_BACK.search(after):
                return phrase
    return None


def _spellings(phrase: str) -> str:
    """'No leakage' is also 'leakage is not expected', and 'zero' is also '0 tCO2e'."""
    words = [re.escape(word) for word in phrase.lower().split()]
    spelt = r"[\s-]+".join(words)
    if len(words) == 2 and words[0] == "no":
        before = rf"(?:no|{_CAUSES_NONE})[\s-]+(?:{_SORTS},?[\s-]+)*"
        return rf"{before}{words[1]}|{words[1]}(?: emissions)?[\s:|]+{_IS_ABSENT}"
    return rf"{spelt}|{_NOUGHT}" if words == ["zero"] else spelt
