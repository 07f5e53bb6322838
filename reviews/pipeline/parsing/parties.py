"""The names of people and organisations, as they stand in running text."""

import re

from reviews.pipeline.parsing.mentions import Mention
from reviews.pipeline.parsing.patterns import word_set

HONORIFICS = word_set(
    "mr mrs ms miss mx dr prof professor sir dame lord lady rev reverend revd hon honourable "
    "right rt messrs col colonel major capt captain baron baroness shri smt herr frau"
)
# Each company form by its usual short spelling.
COMPANY_FORMS = {
    "limited": "ltd",
    "incorporated": "inc",
    "corporation": "corp",
    "company": "co",
    "private": "pvt",
    "proprietary": "pty",
} | {
    form: form
    for form in word_set(
        "ltd plc llp llc lp inc corp co pvt pty gmbh ag sa sarl srl bv nv sro ltda cic"
    )
}
BUSINESS_WORDS = word_set(
    "farm farms farming estate estates partnership partners son sons daughters brothers bros "
    "family trust trustees settlement holdings group ranch land lands agriculture agricultural "
    "enterprises properties council college university bank association foundation society "
    "cooperative commissioners government department ministry charity"
)
PARTICLES = word_set("van von de der den da do dos das del della di du la le bin al el")
# Capitalised, and yet no part of a name: a plan's defined terms and a form's labels.
_TERMS = word_set(
    "the an there this that these those our its their all each both such said we it he she they "
    "project projects owner owners landowner landowners stewards proponent proponents developer "
    "area areas credit credits issued class tenant tenants landlord lessor lessee proprietor "
    "proprietors "
    "registered registry title freehold freeholder leasehold ownership tenure name names contact "
    "person address email telephone phone role organisation organization signed signature date "
    "dated appendix annex section table figure yes no none na tbc tbd unknown confidential "
    "redacted pending see not to as in is on at by for under with however although since currently "
    "pp pps pai vcs ghg participant participants party parties manager operator sole legal and of"
)
# These can be part of a name, but not the whole of one.
_COMMON = word_set(
    "private public community communities state forest forests individual local property farmer "
    "farmers steward"
)
_FIRM_ENDINGS = COMPANY_FORMS.keys() | {"son", "sons", "daughters", "partners"}
_TAKES_OF = word_set("trustees university duchy earl duke marquess department ministry church")
_TOKEN = re.compile(
    r"(?:[^\W\d_]\.){2,}|[^\W\d_]+(?:['’‐-][^\W\d_]+)*\.?|\d+|\([A-Z][\w ]{1,20}\)|\S"
)
_KEEPS_ITS_STOP = HONORIFICS | {"st", "co", "pvt", "pty", "no", "bros"}
_NEXT_PARTY = re.compile(
    r"\s*(?:\([^()]{0,60}\)\s*)?(?:,? (?:and|&) |, ?|; ?|/ ?)"
    r"(?:(?:his|her|their) (?:wife|husband|son|daughter|brother|sister|partner),? )?(?:the )?"
)
_LAST_PARTY = re.compile(r"\b(?:and)\b|&|[;/]")
LONGEST_NAME_WORDS = 10


def parties_at(text: str, start: int) -> list[Mention]:
    """The party named at this place, or the list of them: 'Ann and Tom Reed' is two."""
    parties: list[Mention] = []
    listed = 1  # Names after a comma are an address, unless an "and" goes on to close the list.
    position = start + (4 if text[start : start + 4].lower() == "the " else 0)
    while party := _party_at(text, position):
        if parties and _LAST_PARTY.search(text, parties[-1].end, party.start):
            listed = len(parties) + 1
        parties.append(party)
        following = _NEXT_PARTY.match(text, party.end)
        if not following:
            break
        position = following.end()
    return _with_shared_surname(parties[:listed])


def tidy_name(printed: str) -> str:
    """A name that is printed in capitals, as a person would write it."""
    name = " ".join(printed.split()).strip(" ,;")
    if not name.isupper() or " " not in name:
        return name
    words = [
        word
        if word in ("LLP", "PLC", "LLC", "UK", "(UK)", "CIC")
        else re.sub(r"(?<=^Mc)\w", lambda m: m[0].upper(), word.title())
        for word in name.split()
    ]
    return re.sub(
        r"(?<= )(?:And|Of|The|For)\b|(?<=['’])S\b", lambda m: m[0].lower(), " ".join(words)
    )


def _party_at(text: str, start: int) -> Mention | None:
    tokens = list(_TOKEN.finditer(text, start, start + 20 * LONGEST_NAME_WORDS))
    words = [token[0] for token in tokens]
    length = 0
    for index, word in enumerate(words[:LONGEST_NAME_WORDS]):
        if _is_name_word(words, index):
            length = index + 1
            if _ends_name(word):
                break
        elif word == "the" and index and words[index - 1] == "of":
            continue
        elif not (word in PARTICLES or (length == index > 0 and _joins(words, index))):
            break
    says_nothing = HONORIFICS | BUSINESS_WORDS | _TERMS | _COMMON
    if all(len(_bare(word)) == 1 or _bare(word) in says_nothing for word in words[:length]):
        return None
    end = tokens[length - 1].end() - _ends_name(words[length - 1])
    return Mention(tokens[0].start(), end, tidy_name(text[tokens[0].start() : end]))


def _bare(word: str) -> str:
    return word.rstrip(".").casefold()


def _ends_name(word: str) -> bool:
    return word.count(".") == 1 and len(word) > 2 and _bare(word) not in _KEEPS_ITS_STOP


def _is_name_word(words: list[str], index: int) -> bool:
    word, following = words[index], _bare("".join(words[index + 1 : index + 2]))
    if word.isdigit():
        firm = following in BUSINESS_WORDS or following in COMPANY_FORMS  # Reed 1987 Settlement
        return index > 0 and (firm or _bare(words[index - 1]) == "no")
    if word.startswith("(") and word != "(":  # Hill Farms (Kent) Ltd
        return index > 0 and following in COMPANY_FORMS
    if not word[0].isupper() or following == ":":
        return False
    if _bare(word) == "no":  # Hill Farms No 2 Account
        return index > 0 and following.isdigit()
    if _bare(word) in ("the", "and", "of"):
        return False
    return _bare(word) not in _TERMS or following in COMPANY_FORMS


def _joins(words: list[str], index: int) -> bool:
    """Whether a small word stands inside one name, and not between two."""
    word, before = words[index].casefold(), _bare(words[index - 1])
    after = [_bare(word) for word in words[index + 1 : index + 4]]
    if word == "of":
        return before in _TAKES_OF
    if word == "for":
        return before in ("trust", "society", "foundation")
    if word not in ("&", "and") or before in _FIRM_ENDINGS:
        return False
    initial = len(before) == 1 or "." in before
    ends_firm = not _FIRM_ENDINGS.isdisjoint(after if word == "&" else after[:1])
    return initial or before in HONORIFICS or ends_firm


def _with_shared_surname(parties: list[Mention]) -> list[Mention]:
    if len(parties) < 2:
        return parties
    last = str(parties[-1].value).split()
    if len(last) < 2 or _bare(last[-1]) in COMPANY_FORMS.keys() | BUSINESS_WORDS:
        return parties
    return [
        party
        if sum(_bare(word) not in HONORIFICS for word in str(party.value).split()) > 1
        else Mention(party.start, parties[-1].end, f"{party.value} {last[-1]}")
        for party in parties
    ]
