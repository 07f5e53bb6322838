"""Who a document says holds the land, and on what terms."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from documents.reading.model import Role
from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.extraction.statements import Statement, Tie
from reviews.pipeline.parsing.mentions import Mention
from reviews.pipeline.parsing.parties import parties_at
from reviews.pipeline.parsing.patterns import any_case

_HOLDER = (
    r"(?:land[- ]?owner|land[- ]?holder|land steward|(?:project|farm|property|registered|legal|sole|"
    r"joint) (?:owner|proprietor)|owner|proprietor|freeholder|leaseholder|title ?holder|"
    r"tenant|landlord|lessor|lessee|grantee|transferee)(?:s|\(s\))?"
)
_IS_HOLDER = any_case(rf"\b{_HOLDER}(?!\w)")
_NOT_OF_THE_LAND = any_case(
    r"\b(?:former|previous|adjoining|adjacent|neighbou?ring|neighbou?rs?|formerly|previously|"
    r"originally|was|were|not|never)\b"
)
_OTHER_PROPERTY = any_case(
    r"\b(?:credits?|VCUs?|data|equipment|machinery|software|rights of way)\b"
)
_LAND = any_case(
    r"\b(?:area|lands?|farm\w*|propert\w+|sites?|fields?|estate|holding|parcels?|freehold|title)\b"
)
_OWNERSHIP_HEADING = any_case(
    r"\b(?:ownership|tenure|land ?owners?|proof of title|right of use|land title)\b"
)
_BY_LABEL = any_case(
    rf"\b(?:name of (?:the )?)?{_HOLDER}(?:['’]s)?(?: ?/ ?{_HOLDER})?(?: names?)?"
    r"(?: of (?:the |this )?(?:\w+ ){0,2}\w+)?(?: (?:is|are)\b|\s*[:|,(–—-]+|(?= (?-i:[A-Z])))[\s|]*"
)
_BY_VERB = any_case(
    r"\b(?:(?:owned|held|leased|rented|tenanted)(?: [\w%]+){0,5}? (?:by|from)|belongs? to|"
    r"(?:leased|let) to|vested in|rests with|registered (?:to|in the names? of))"
    rf":? (?:(?:the |its |their )?{_HOLDER}(?: ?/ ?{_HOLDER})?[,:]? \(?)?"
)
_HOLDS = any_case(
    r"(?:\s*\([^()]*\)|,? (?:both |all )?of [^;]{0,120}?|, [^,;]{1,60},)?,?\s*"
    rf"(?:(?:is|are|as|am|being) (?:the |a )?(?:\w+ ){{0,3}}{_HOLDER}|\((?:hereinafter \w* ?)?[\"“'‘]?(?:the )?[\"“'‘]?{_HOLDER}[\"”'’]?\)|"
    rf"the {_HOLDER}\b|(?:\w+ly )?(?:owns?|leases?|rents?|holds? (?:the |a )?(?:\w+ )?(?:freehold|title|lease|tenancy|land)|"
    r"ha(?:s|ve) (?:\S+ )?ownership)\b)"
)
_NAME_MAY_BEGIN = re.compile(r"^\W*|(?:[,:;)]|\b(?:that|and|between|BETWEEN|AND))\s+")
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e),? (?:the undersigned,? )?")
_I_HOLD = any_case(
    rf"\b(?:I|we) (?:(?:am|are) (?:the |a )?(?:\w+ ){{0,3}}{_HOLDER}|(?:\w+ly )?(?:own|hold|lease|rent)\b)"
)
_CONTACT = any_case(
    r"(?:^|(?<=\s))(?:(?P<party>(?:organi[sz]ation|company|entity|business)(?: name)?|^(?:full )?name)|"
    r"(?P<person>contact(?: person| name)?)|(?P<role>title|role(?: in the project)?|position))\b[\s:|]+"
)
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
    found = [
        Statement(passage, name, Tie.LABEL, _OWNERSHIP_HEADING.search(passage.heading) is not None)
        for passage in passages
        if passage.role is not Role.PICTURE
        for name in holders_in(passage)
    ]
    found.sort(key=lambda statement: not statement.primary)
    return found + list(_contacts(passages))


def holders_in(passage: Passage) -> list[Mention]:
    text = passage.text
    if not (
        _IS_HOLDER.search(f"{text} {passage.lead}")
        or re.search(r"own|h[eo]ld|lease|rent|belong|vest|regist", text)
    ):
        return []
    about_land = _LAND.search(text) or _OWNERSHIP_HEADING.search(passage.heading)
    starts = [match.end() for match in _BY_LABEL.finditer(text) if _of_the_land(text, match)]
    if about_land:
        starts += [match.end() for match in _BY_VERB.finditer(text) if _of_the_land(text, match)]
    if _I_HOLD.search(text):
        starts += [match.end() for match in _FIRST_PERSON.finditer(text)]
    starts += [
        start
        for start in {0, *(start for start, _ in passage.columns)}
        if _IS_HOLDER.fullmatch(
            passage.label_above(start).lower().removesuffix(" name").strip(" :")
        )
    ]
    names = [name for start in starts for name in parties_at(text, start)]
    for opening in _NAME_MAY_BEGIN.finditer(text):
        subjects = parties_at(text, opening.end())
        holds = _HOLDS.match(text, subjects[-1].end) if subjects else None
        if holds and not _OTHER_PROPERTY.search(text[holds.end() : holds.end() + 30]):
            if not any(name.start <= subjects[0].start < holds.end() for name in names):
                names += (
                    subjects
                    if not _NOT_OF_THE_LAND.search(holds[0])
                    and not _in_address(text, opening.end(), names)
                    else []
                )
    return sorted({name.value: name for name in names}.values(), key=lambda name: name.start)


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


def _in_address(text: str, start: int, names: list[Mention]) -> bool:
    """In 'Ann Reed of Mill Farm, Oxford (the Tenant)', Oxford is no party."""
    earlier = [name.end for name in names if name.end <= start]
    return bool(earlier) and not re.search(
        r"[;)]|\band\b", text[max(earlier) : start], re.IGNORECASE
    )


def _contacts(passages: Sequence[Passage]) -> Iterator[Statement]:
    """The names on each contact card whose role, or whose heading, is that of a holder."""
    for _, section in groupby(passages, key=lambda passage: passage.section):
        cards: list[list[tuple[str, Passage, int]]] = [[]]
        for passage in section:
            for label in _CONTACT.finditer(passage.text) if _CONTACT.match(passage.text) else ():
                part = label.lastgroup or ""
                if part != "role" and any(seen in (part, "person") for seen, _, _ in cards[-1]):
                    cards.append([])
                cards[-1].append((part, passage, label.end()))
        for card in filter(None, cards):
            roles = [passage.text[start:] for part, passage, start in card if part == "role"]
            # The proponent's "Owner" owns a company, and not the land.
            holds = [r for r in roles if _IS_HOLDER.search(r) and r.strip(" .").lower() != "owner"]
            if holds or _IS_HOLDER.search(f"{card[0][1].heading} {card[0][1].lead[:40]}"):
                yield from (
                    Statement(passage, name, Tie.SECTION)
                    for part, passage, start in card
                    if part != "role"
                    for name in parties_at(passage.text, start)
                )
