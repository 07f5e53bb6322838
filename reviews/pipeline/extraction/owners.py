"""Who a document says holds the land, and on what terms."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from documents.reading.model import Role
from reviews.pipeline.extraction.passages import CELL_BREAK, Passage
from reviews.pipeline.extraction.statements import Statement, Tie
from reviews.pipeline.parsing.mentions import Mention
from reviews.pipeline.parsing.parties import parties_at
from reviews.pipeline.parsing.patterns import any_case

_HOLDER = (
    r"(?:land[- ]?owner|land[- ]?holder|land steward|(?:project|farm|property|registered|legal|"
    r"sole|joint) (?:owner|proprietor)|owner|proprietor|freeholder|leaseholder|title ?holder|"
    r"tenant|landlord|lessor|lessee|grantee|transferee)(?:s|\(s\))?"
)
_HOLDERS = rf"{_HOLDER}(?: ?(?:/|and) ?{_HOLDER})?"
_IS_HOLDER = any_case(rf"\b{_HOLDER}(?!\w)")
_A_ROLE = any_case(rf"(?:[\w ]+[,/] ?)?{_HOLDERS}(?:[,/][\w ,/]+)?")
_HEADS_NAMES = any_case(rf"(?:names? of )?{_HOLDERS}(?: names?)?:?")
_ON_HOLDING = any_case(
    r"own|h[eo]ld|hands|leas|less[eo]|rent|tenan|belong|vest|regist|prop|land|title|names? of|ee\b"
)
_NOT_OF_THE_LAND = any_case(
    r"\b(?:former|previous|adjoining|adjacent|neighbou?ring|neighbou?rs?|formerly|previously|"
    r"originally|was|were|not|never|until \d{4}|to the (?:north|south|east|west))\b"
)
_OTHER_PROPERTY = any_case(
    r"\b(?:credits?|VCUs?|data|equipment|machinery|software|charge|mortgage|easement|"
    r"(?:shooting|sporting|fishing|mineral) rights|(?:neighbou?ring|adjoining|adjacent) \w+)\b"
)
_LAND = any_case(
    r"\b(?:area|lands?|farm\w*|propert\w+|sites?|fields?|estate|holding|parcels?|freehold|title)\b"
)
_OWNERSHIP_HEADING = any_case(r"\b(?:ownership|tenure|land ?owners?|right of use|of title)\b")
# Each of these three ends where a name begins.
_BY_LABEL = any_case(
    rf"\b{_HOLDERS}(?:['’]s)?(?: names?)?(?: of (?:the |this )?(?:\w+ ){{0,2}}\w+)?"
    r"(?: (?:is|are)\b|\s*[:|,(–—-]+|(?= (?-i:[A-Z])))[\s|]*"
)
_BY_VERB = any_case(
    r"\b(?:(?:owned|held|leased|rented|tenanted|(?:farmed|occupied)(?=.*(?:tenan|lease)))"
    r"(?: [\w%]+){0,5}? (?:by|from)|belongs? to|(?:leased|let) to|vested in|(?:rests|lies) with|"
    r"registered to|in the (?:joint )?names? of|(?:is|are) the property of|"
    r"in the (?:\w+ )?(?:ownership|hands) of|(?:conveys|warrants|grants) (?:un)?to):? "
    rf"(?:(?:the |its |their )?{_HOLDERS}[,:]? \(?|the trustees of [^,;.]{{1,60}}, |"
    r"(?-i:(?:[a-z]+ ){1,3}[a-z]+), )?"
)
_ANNOUNCES_HOLDERS = any_case(
    rf"\b(?:{_HOLDER}|in (?:\w+ ){{1,2}}names|(?:owned|held|registered) (?:\w+ )?as follows)"
    r"(?!\w)[^:]{0,50}:$"
)
_HELD_THROUGH_PEOPLE = re.compile(r"Trust|(?:Farms?|Estate|Partnership|Sons?|Brothers)$")
_MEMBERS_FOLLOW = re.compile(r" \(|, a (?:\w+ )?partnership (?:of|between) ")
_LIST_ITEM = re.compile(r"(?:[^\w\s]|\(?\w[.)]) ")
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e),? (?:the undersigned,? )?")
_I_HOLD = any_case(
    rf"\b(?:I|we) (?:(?:am|are) (?:the |a )?(?:\w+ ){{0,3}}{_HOLDER}|"
    r"(?:\w+ly )?(?:own|hold|lease|rent)\b)"
)
_STILL_HOLDS = any_case(
    rf"\b(?:owns?|ha(?:s|ve) (?:owned|(?:\w+ ){{0,2}}title)|(?:is|are) (?:\w+ ){{1,3}}{_HOLDER}|"
    r"(?:bought|purchased|inherited)(?!.*\bsold\b))\b"
)
_NAME_MAY_BEGIN = any_case(r"^\W*|(?:[,:;)]|\b(?:that|and|between|act for))\s+")
# What follows a name that is the subject: perhaps an address, and then that it holds the land.
_HOLDS = any_case(
    r"(?:\s*\([^()]*\)|,? (?:both |all )?of [^;]{0,120}?|, [^,;]{1,60},)?,?\s*(?<!\w)(?:"
    rf"(?:is|are|as|am|being) (?:the |a )?(?:(?!by |with )\w+ ){{0,3}}{_HOLDER}|the {_HOLDER}\b|"
    rf"\((?:hereinafter \w* ?)?\W?(?:the )?\W?{_HOLDER}\W?\)|"
    r"and confirm that (?:he|she|they) (?:owns?|(?:is|are) the (?:\w+ )?(?:owner|proprietor))|"
    r"(?:\w+ly )?(?:owns?|leases?|rents?|ha(?:s|ve) (?:\S+ )?ownership|"
    r"holds? (?:the |a )?(?:\w+ )?(?:freehold|title|lease|tenancy|land))\b)"
)
_CONTACT = any_case(
    r"(?<!\S)(?:(?P<party>(?:organi[sz]ation|company|entity|business)(?: name)?|^(?:full )?name)|"
    r"(?P<person>contact(?: person| name)?)|(?P<role>title|role(?: in the project)?|position))"
    r"\b[\s:|]+"
)
WORDS_IN_A_CAPTION = 6  # A line this short, above a card, says whose card it is.
_TENURES = (
    (
        "leased",
        any_case(
            r"\b(?:leasehold|leased|leases|(?:a|the|this) lease|rented|rents|tenancy|tenanted)\b"
        ),
    ),
    ("owned", any_case(r"\b(?:freehold|fee simple|owned|owns|sole owner|100% ownership)\b")),
    ("customary", any_case(r"\b(?:customary|communal) (?:land|tenure|rights|ownership)\b")),
)


def find_owners(passages: Sequence[Passage]) -> list[Statement]:
    """The parties named as owner or tenant: in the ownership section first, then anywhere."""
    found: list[Statement] = []
    in_list = False
    for passage in passages:
        names = [] if passage.role is Role.PICTURE else holders_in(passage)
        item = _LIST_ITEM.match(passage.text)
        # A list may have lost its bullets, but its items are no sentences.
        goes_on = in_list and (item or not passage.text.endswith("."))
        listed = []
        if goes_on or _announces_holders(passage):
            listed = parties_at(passage.text, item.end() if item else 0)
        names, in_list = names or listed, bool(listed)
        primary = _OWNERSHIP_HEADING.search(passage.heading) is not None
        found += [Statement(passage, name, Tie.LABEL, primary) for name in names]
    if not any(statement.primary for statement in found):
        found += _named_under_ownership(passages)
    found.sort(key=lambda statement: not statement.primary)
    return found + list(_contacts(passages))


def _named_under_ownership(passages: Sequence[Passage]) -> Iterator[Statement]:
    """In that section, whoever opens a sentence on holding land holds it, whatever the wording."""
    for passage in passages:
        if passage.role is Role.ANSWER and _OWNERSHIP_HEADING.search(passage.heading):
            text = passage.text
            holds = _STILL_HOLDS.search(text)
            if holds and _LAND.search(text) and _of_the_land(text, holds):
                names = [name for name in parties_at(text, 0) if " " in str(name.value)]
                yield from (Statement(passage, name, Tie.SECTION, True) for name in names)


def _announces_holders(passage: Passage) -> bool:
    """Whether the sentence before it leaves the names to a list, or to the next page."""
    text = f"{passage.lead} "
    about_land = _LAND.search(text) or _OWNERSHIP_HEADING.search(passage.heading)
    if passage.lead.endswith(".") or not about_land:
        return False
    if announcement := _ANNOUNCES_HOLDERS.search(passage.lead):
        return _of_the_land(text, announcement)
    introductions = [*_BY_VERB.finditer(text), *_BY_LABEL.finditer(text)]
    return any(match.end() == len(text) and _of_the_land(text, match) for match in introductions)


def holders_in(passage: Passage) -> list[Mention]:
    text = passage.text
    labels = [*passage.columns, (0, passage.label_above(0))]
    starts = [start for start, label in labels if _HEADS_NAMES.fullmatch(label)]
    if not starts and not _ON_HOLDING.search(text):
        return []
    cells = text.split(CELL_BREAK)
    if (
        not starts
        and len(cells) > 1
        and not _IS_HOLDER.search(cells[0])
        and any(map(_A_ROLE.fullmatch, cells))
    ):
        # A row in a list of parties: the name, and then the role.
        return [name for name in parties_at(text, 0) if " " in str(name.value)]
    introductions = list(_BY_LABEL.finditer(text))
    if _LAND.search(text) or _OWNERSHIP_HEADING.search(passage.heading):
        introductions += _BY_VERB.finditer(text)
    starts += [match.end() for match in introductions if _of_the_land(text, match)]
    if _I_HOLD.search(text):
        starts += [match.end() for match in _FIRST_PERSON.finditer(text)]
    names = [name for start in starts for name in parties_at(text, start)]
    # A trust, or a farm's trading name, holds land through the people whom the title names.
    members = [
        opening.end()
        for name in names
        if _HELD_THROUGH_PEOPLE.search(str(name.value))
        and (opening := _MEMBERS_FOLLOW.match(text, name.end))
    ]
    names += [name for start in members for name in parties_at(text, start)]
    names += _subjects_that_hold(text)
    return sorted({name.value: name for name in names}.values(), key=lambda name: name.start)


def _subjects_that_hold(text: str) -> Iterator[Mention]:
    """As in 'Ann Reed owns the farm' and 'Ann Reed of Mill Farm, Oxford (the Tenant)'."""
    read_to = 0
    for opening in _NAME_MAY_BEGIN.finditer(text):
        subjects = parties_at(text, opening.end()) if opening.end() >= read_to else []
        if subjects and (holds := _HOLDS.match(text, subjects[-1].end)):
            read_to = holds.end()
            what = " ".join(text[read_to:].split()[:5])
            is_a_noun = " " not in str(subjects[-1].value) and holds[0].startswith(" of ")
            if not (is_a_noun or _OTHER_PROPERTY.search(what) or _NOT_OF_THE_LAND.search(holds[0])):
                yield from subjects


def find_tenure(passages: Sequence[Passage], *, in_title: bool) -> list[Statement]:
    """Whether the land is owned or leased. Each answer once, where it is first given."""
    found: dict[str, Statement] = {}
    for passage in passages:
        primary = _OWNERSHIP_HEADING.search(passage.heading) is not None
        if in_title or (primary and _LAND.search(passage.text)):
            for mention in tenures_in(passage.text):
                found.setdefault(
                    str(mention.value), Statement(passage, mention, Tie.SECTION, primary)
                )
    # A register goes on to list leases that others hold of the land.
    return list(found.values())[: 1 if in_title else None]


def tenures_in(text: str) -> list[Mention]:
    found = [
        Mention(*match.span(), tenure)
        for tenure, words in _TENURES
        if (match := words.search(text)) and _of_the_land(text, match)
    ]
    return sorted(found, key=lambda mention: mention.start)


def _of_the_land(text: str, match: re.Match[str]) -> bool:
    """Not of the credits, of a neighbour's land, or of the past."""
    clause = re.split(r"[;.] |\b(?:but|and|now)\b", text[: match.start()])[-1]
    return not (_OTHER_PROPERTY.search(clause + match[0]) or _NOT_OF_THE_LAND.search(clause[-60:]))


class _Entry(NamedTuple):
    """One line of a contact card."""

    part: str  # "party", "person" or "role".
    passage: Passage
    start: int  # Where its value begins.


def _contacts(passages: Sequence[Passage]) -> Iterator[Statement]:
    """The names on each contact card whose role, or whose heading, is that of a holder."""
    for _, section in groupby(passages, key=lambda passage: passage.section):
        for card in filter(_is_of_a_holder, _cards(section)):
            for part, passage, start in card:
                names = [] if part == "role" else parties_at(passage.text, start)
                yield from (Statement(passage, name, Tie.SECTION) for name in names)


def _cards(passages: Iterable[Passage]) -> list[list[_Entry]]:
    cards: list[list[_Entry]] = []
    for passage in passages:
        for label in _CONTACT.finditer(passage.text) if _CONTACT.match(passage.text) else ():
            part = label.lastgroup or ""
            if not cards or (part != "role" and any(e.part in (part, "person") for e in cards[-1])):
                cards.append([])
            cards[-1].append(_Entry(part, passage, label.end()))
    return cards


def _is_of_a_holder(card: list[_Entry]) -> bool:
    first = card[0].passage
    roles = [entry.passage.text[entry.start :] for entry in card if entry.part == "role"]
    if re.search("proponent|developer", first.heading, re.IGNORECASE):
        # A developer's "Owner" owns the company, and not the land.
        roles = [role for role in roles if role.strip(" .").lower() != "owner"]
    caption = first.lead if len(first.lead.split()) <= WORDS_IN_A_CAPTION else ""
    if CELL_BREAK in caption:
        caption = ""  # The last row of the card before.
    return _IS_HOLDER.search(" ".join([*roles, first.heading, caption])) is not None
