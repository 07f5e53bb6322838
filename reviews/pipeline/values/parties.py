"""The names of people and organisations: where one ends, and the next begins."""

import re
from dataclasses import replace

from checklists.languages import fold, words_of
from reviews.pipeline.text.patterns import word_set
from reviews.pipeline.values.mentions import Mention

HONORIFICS = word_set(
    "mr mrs ms miss mx dr prof professor sir dame lord lady rev reverend revd hon honourable "
    "right rt messrs col colonel major capt captain baron baroness shri smt herr frau "
    "sra dona mme monsieur madame ing mgr judr mvdr pan pani"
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
        "ltd plc llp llc lp inc corp co pvt pty gmbh ag sa sarl srl bv nv sro ltda cic "
        "sl sas lda as spol earl gaec scea cv rl"
    )
}
BUSINESS_WORDS = word_set(
    "farm farms farming estate estates partnership partners son sons daughters brothers bros "
    "family trust trustees settlement holdings group ranch land lands agriculture agricultural "
    "enterprises properties council college university bank association foundation society "
    "cooperative commissioners government department ministry charity"
)
PARTICLES = word_set("van von de der den da do dos das del della di du la le bin al el")
GENERATIONS = word_set("jr jnr sr snr junior senior ii iii")
LONGEST_NAME_WORDS = 10
COMPANY_NUMBER_WITHIN = 140  # Characters after the name.
_WORD = re.compile(r"[^\s,;|()]+")
_EDGES = " ,;:|\"'“”„«»()[]*"


def may_hold_a_name(text: str) -> bool:
    """Any capital but the one that opens a sentence."""
    return any(word.lstrip(_EDGES)[:1].isupper() for word in text.split()[1:])


def is_a_company(name: str) -> bool:
    return any(_bare(word) in COMPANY_FORMS for word in name.split()[1:])


def parties_at(text: str, start: int) -> list[Mention]:
    """The party whose capitalised name begins here, or the list of them."""
    end = start
    for word in list(_WORD.finditer(text, start))[:LONGEST_NAME_WORDS]:
        is_small = word[0].lower() in (*PARTICLES, "and", "&")
        if text[end : word.start()].strip() or word[0].lower() == "of":
            break
        if not (word[0][0].isupper() or is_small):
            break
        end = word.end()
    return parties_in(text, start, end, "en")


def parties_in(text: str, start: int, end: int, language: str) -> list[Mention]:
    """The parties that these words name: 'Ann and Tom Reed' is two, and 'Reed & Sons' one."""
    joints = re.compile(rf"[,;]? {words_of(language, 'conjunctions')} | & |[,;/] ")
    pieces: list[Mention] = []
    opening = start
    for joint in [*joints.finditer(fold(text), start, end), None]:
        if joint and re.fullmatch(r"\w*[a-z]\w* [A-Z] ", text[opening : joint.end()]):
            continue  # After a given name, a capital is an initial.
        piece = _name(text, opening, joint.start() if joint else end)
        if piece and pieces and _belongs_to(pieces[-1], piece, text, language):
            piece = _name(text, pieces.pop().start, piece.end)
        pieces += [piece] if piece else []
        opening = joint.end() if joint else end
    return _with_shared_surname([piece for piece in pieces if piece.end - piece.start > 1])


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


def company_number(after_name: str, language: str) -> str:
    label = words_of(language, "company_numbers")
    number = r"[ .:)º°]*(?:is )?([a-z]{0,2}[ -]?\d[\d ./-]{4,18}\d)"
    match = re.search(rf"\b{label}{number}", fold(after_name[:COMPANY_NUMBER_WITHIN]))
    return re.sub(r"\W", "", match[1]).upper().lstrip("0") if match else ""


def _name(text: str, start: int, end: int) -> Mention | None:
    """From its first capital to its last, or to its company form."""
    words = list(re.compile(r"\S+").finditer(text, start, end))
    named = [
        word
        for word in words
        if word[0].strip(_EDGES)[:1].isupper() or _bare(word[0]) in COMPANY_FORMS.keys() - {"as"}
        or (_bare(word[0]) == "as" and "." in word[0])
    ]  # fmt: skip
    if not named:
        return None
    start = named[0].start() + len(named[0][0]) - len(named[0][0].lstrip(_EDGES))
    printed = text[start : named[-1].end()].rstrip(_EDGES + ".")
    printed = re.sub(r"['’]s$", "", printed)
    printed += "." * ("." in printed.split()[-1] and text[start + len(printed) :][:1] == ".")
    printed += ")" * (printed.count("(") > printed.count(")"))
    return Mention(start, start + len(printed), tidy_name(printed))


def _bare(word: str) -> str:
    return re.sub(r"\W", "", fold(word))


def _words(party: Mention) -> list[str]:
    return [_bare(word) for word in str(party.value).split()]


def _belongs_to(earlier: Mention, piece: Mention, text: str, language: str) -> bool:
    first, second = _words(earlier), _words(piece)
    joint = text[earlier.end : piece.start].strip(" .")
    is_firm = not (COMPANY_FORMS.keys() | BUSINESS_WORDS).isdisjoint(second)
    endings = {*COMPANY_FORMS, *BUSINESS_WORDS, *GENERATIONS, *PARTICLES, "s", "r", "o", "ro"}
    if set(second) <= endings:
        return True
    if len(first) > 1 == len(second) and re.fullmatch(
        words_of(language, "joins_surnames"), fold(joint)
    ):
        return True
    if joint == ",":
        is_surname = len(first) == 1 and len(first[0]) > 1
        return is_surname and len(second) <= 2 and not is_firm  # "Reed, Ann"
    has_only_titles = all(len(word) <= 1 or word in HONORIFICS for word in first)
    return has_only_titles or (is_firm and (joint == "&" or len(first) == 1))


def _with_shared_surname(parties: list[Mention]) -> list[Mention]:
    last = str(parties[-1].value).split() if parties else []
    if len(last) < 2 or _bare(last[-1]) in COMPANY_FORMS.keys() | BUSINESS_WORDS:
        return parties
    return [
        party
        if party is parties[-1] or sum(word not in HONORIFICS for word in _words(party)) > 1
        else replace(party, end=parties[-1].end, value=f"{party.value} {last[-1]}")
        for party in parties
    ]
