"""What a land register says: its title number, and who its proprietors are."""

import re

from reviews.pipeline.values.mentions import Mention
from reviews.pipeline.values.parties import HONORIFICS, parties_at, tidy_name

# In the middle of a sentence, "title number" speaks of a neighbour.
_TITLE_NUMBER = re.compile(
    r"(?:\b(?:Title|TITLE|Folio|FOLIO)|\b(?i:(?:register|certificate) of title))"
    r"(?i:\s+(?:number|no\.?|reference|ref\.?))?\s*:?\s*"
    r"([A-Z]{1,3} ?\d{2,7}[A-Z]?|(?!(?:19|20)\d\d\b)\d{4,8}(?:/\d+)?)(?![\w/])"
)
_CITED_NUMBER = re.compile(r"\b[A-Z]{1,3}\d{4,7}\b(?![/-])")
HEAD_OF_PAGE = 500  # Characters within which a page gives its own title's number.
_IN_CAPITALS = re.compile(r"[(\"']?[^\Wa-z_][^a-z\s]*|&|(?:Mc|Mac|De|O')[A-Z][^a-z\s]+")
_REGISTRATION = re.compile(r"\((?:[^()]|\([^()]*\))*[a-z:](?:[^()]|\([^()]*\))*\)")
_ADDRESS_OPENS = re.compile(r"(?:(?:both|all|each) )?(?:of|care of|c/o|whose)\b|as\b|trading\b")
_FOR_ANOTHER = re.compile(r"\bas (?:the )?(?:execut|personal rep|administrat|attorney|nominee)")
_POSTCODE = re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}\b|\bDX ?\d")


def title_number(page_text: str) -> str:
    match = _TITLE_NUMBER.search(page_text[:HEAD_OF_PAGE])
    return match[1].replace(" ", "") if match else ""


def titles_cited(sentence: str) -> list[str]:
    """As in 'held under titles AB1234 and AB5678'."""
    word = re.search(r"\btitles?\b", sentence, re.IGNORECASE)
    return _CITED_NUMBER.findall(sentence, word.end()) if word else []


def proprietors(entry: str, start: int) -> list[Mention]:
    """The names in a register's entry, which prints them in capitals between their addresses."""
    # Blanks keep the offsets: "(Co. Regn. No. 123)" is no part of a name.
    text = _REGISTRATION.sub(lambda match: " " * len(match[0]), entry)
    names: list[Mention] = []
    in_address = False
    for first, last in _runs_of_capitals(text, start):
        name = text[first:last].rstrip(",.")
        gap = text[names[-1].end if names else start : first]
        if names and _FOR_ANOTHER.search(gap):
            break
        in_address = bool(names) and _ADDRESS_OPENS.search(gap) is not None
        after = text[last:].lstrip()
        ends_well = not after or after.startswith("and ") or _ADDRESS_OPENS.match(after)
        if in_address and not (re.search(r"\band (?:[Tt]he )?$|; $", gap) and ends_well):
            continue
        if len(name.split()) > 1 and not _POSTCODE.search(name):
            names.append(Mention(first, first + len(name), tidy_name(name)))
    return names if names and _opens_entry(text, start, names[0]) else _in_any_case(text, start)


def _opens_entry(text: str, start: int, name: Mention) -> bool:
    before = text[start : name.start].casefold().replace(".", " ").split()
    return all(word in HONORIFICS or word in ("the", "most", "trustees", "of") for word in before)


def _runs_of_capitals(text: str, start: int) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    running = False
    for word in re.compile(r"\S+").finditer(text, start):
        if not _IN_CAPITALS.fullmatch(word[0]):
            running = False
            continue
        runs[-1:] = [(runs[-1][0], word.end())] if running else [*runs[-1:], word.span()]
        running = not word[0].endswith((",", ";"))
    return runs


def _in_any_case(text: str, start: int) -> list[Mention]:
    """For an entry that is in capitals throughout, or not at all."""
    names = parties_at(text, start)
    for joint in re.compile(r"\band ", re.IGNORECASE).finditer(
        text, names[-1].end if names else start
    ):
        more = parties_at(text, joint.end())
        if names and more and more[0].start >= names[-1].end:
            after = text[more[-1].end :].lstrip().lower()
            names += more if _ADDRESS_OPENS.match(after) else []
    return names
