"""What the text of a word or cell says about its part in a table."""

import re

_NUMBER = r"[(\[]?[-–−+±<>≤≥~]?\s?[$€£¥]?\s?[-–−]?[.,]?\d[\d.,' ]*\s?[%‰]?[)\]]?"
_PLACEHOLDER = r"[-–—−*†‡#§.]{1,5}|\(?(?:n/?a|n\.a\.?|x)\)?"
# A number, range or date, perhaps with a multiplier or footnote mark; or the mark for "none".
FIGURE = re.compile(
    rf"[*†]*{_NUMBER}(?:[-–−/:]{_NUMBER}){{0,2}}\s?[a-z€*†‡§¶]?[*†]*|{_PLACEHOLDER}", re.IGNORECASE
)
YEAR = re.compile(r"(?:19|20)\d\d(?:\s?[-–/]\s?\d{2,4})?\W?")
BULLET = re.compile(r"[•●○◦▪■□▫‣⁃∙·➢➤►✓✔☐☒☑\ue000-\uf8ff]")
CURRENCY = re.compile(r"[$€£¥]")
LIST_MARK = re.compile(
    r"\(?(?:\d{1,3}|[a-z]|[ivx]{1,5})[.)]"
    r"|[a-z]?\d{1,2}(?:\.\d{1,2})*\.?|\[\d+\]|[^\w\s]{1,3}|[a-z]",
    re.IGNORECASE,
)
LEADER = re.compile(r"[.…·]+|[_=-]{4,}")
TYPED_RULE = re.compile(r"[-_=─—]{10,}")
FORMULA = re.compile(r"=.*(?:[×∑√]| [*+−] )|[×∑√].*=")
TRAILING_LEADER = re.compile(r"\s*(?:\.{4,}|…{2,})[.…]*$")
CAPTION = re.compile(
    r"(?:table|tabl[ae]u?|tabel+[ae]|figure|fig\.|exhibit|chart)\s+[a-z]{0,3}[-–.]?[\dIVX]",
    re.IGNORECASE,
)
NOTE = re.compile(r"(?:\w+ )?(?:sources?|notes?|abbreviations?)\s?:", re.IGNORECASE)
CONTENTS_ENTRY = re.compile(r".*[^\W\d]{2}\W*[ .](?P<page>\d{1,3})(?: \.)*")
TOTAL = re.compile(r"(?:grand |sub-?)?totals?\b", re.IGNORECASE)
CONTINUED = re.compile(r"\bcont(?:inued|'?d|\.)", re.IGNORECASE)
PAGE_NUMBER = re.compile(r"\W*(?:page\W*)?(?:\d+|[ivx]+)(?:\s*(?:of|/)\s*\d+)?\W*", re.IGNORECASE)
_OPEN_END = re.compile(r"(?:[,/&–-]|\b(?:and|or|of|the|for|to|in|with|by))$")


def runs_on(above: str, below: str) -> bool:
    """Whether the wording shows that two lines are one wrapped text."""
    return below[0].islower() or below[0] == "(" or bool(_OPEN_END.search(above))
