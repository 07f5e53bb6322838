"""What a sentence does, whatever its topic: state, promise, dodge, or merely hold a place."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from documents.reading.layout.instructions import is_request


class Form(Enum):
    STATEMENT = auto()
    BARE_NO = auto()  # "None."
    BARE_YES = auto()
    NOT_APPLICABLE = auto()  # With no reason given.
    PLACEHOLDER = auto()
    UNTICKED = auto()
    PROMISE = auto()
    EVASION = auto()
    POINTER = auto()  # "See the appendix."
    OPINION = auto()  # A belief, a guess or a wish.
    GENERALITY = auto()


@dataclass(frozen=True)
class Claim:
    form: Form
    text: str  # What it says, with unticked options left out and a yes or no spelt out.


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(r"(?<!\w)(?:" + "|".join(patterns) + r")(?!\w)", re.I)


TICKED, UNTICKED = r"[☒☑✓✔✅⊠🗹\uf0fe\uf0fd]|\[[xX]\]", r"[☐□❑\uf0a8]|\[ ?\]"
OPTION = re.compile(rf"({TICKED})|{UNTICKED}")
BARE_NO = re.compile(
    r"\W*(?:no|none|nil|never)(?:,? (?:identified|known|received|found|at all|never))?\W*", re.I
)
BARE_YES = re.compile(r"\W*(?:yes|confirmed|done|ok|agreed|complete[d]?)\W*", re.I)
NOT_APPLICABLE = re.compile(
    r"(?:\W*(?:this (?:section )?is )?(?:n\W?a|not (?:applicable|relevant|required|available)|"
    r"does not apply)(?: (?:to|for) (?:this|the) project)?)+\W*",
    re.I,
)
FILLER = re.compile(r"[\W_]*|\W*(?:x+|pending|draft|blank|unknown|text|later|ditto)\W*", re.I)
PLACEHOLDER = any_of(
    r"t\.?b\.?[acd]\.?|to ?do(?=\W*$|:)|xx+|\?\?+|lorem ipsum|placeholder",
    r"[\[<{](?:insert|enter|add|describe|name|date|text|details?|to be|your)[^\]>}]*[\]>}]",
    r"(?:dd|mm)\W(?:mm|dd|month)\W[y]{2,4}",
    r"click (?:or tap )?here to|(?:text|answer|details?) (?:goes )?here(?=\W*$)",
    r"(?:intentionally|deliberately) (?:left )?blank|left blank",
)
_SUPPLIED = (
    r"(?:confirmed|advised|added|supplied|provided|submitted|completed|finali[sz]ed|agreed|"
    r"decided|determined|defined|drafted|written|prepared|developed|addressed|inserted|settled|"
    r"forwarded|sent|shared|drawn up|worked out|filled in|negotiated|clarified|arranged)"
)
_WHEN = (
    r"later|in due course|at a (?:later|future) \w+|(?:up)?on request|shortly|soon|separately|"
    r"in (?:a|the) (?:later|future|next|subsequent|revised|updated|final) "
    r"(?:version|revision|draft|submission|update|edition|stage|phase)|in (?:the )?future|"
    r"next (?:year|month|quarter|spring|summer|autumn|winter|season)|"
    r"when (?:\w+ ){0,3}(?:available|ready|known|allows?|permits?)|in the coming \w+"
)
FUTURE = any_of(
    r"will|shall|(?:is|are) (?:to be|going to|due|planned|scheduled|expected)",
    r"(?:plans?|intends?|hopes?|aims?|expects?|proposes?|undertakes?) to|would",
)
LATER = any_of(_WHEN)
# A plan schedules its field work by these too, so they put off only what is to be supplied.
MILESTONE = any_of(
    r"once(?! (?:in|every|per|an? (?:day|week|month|quarter|season|year))\b)|as soon as",
    r"(?:at|before|after|prior to|following|ahead of) (?:the )?(?:first |next )?"
    r"(?:verification|validation|registration|issuance)",
)
SUPPLIED = any_of(_SUPPLIED, r"choose|decide|(?:will|to) (?:complete|send)")
PROMISE = any_of(
    rf"(?:^\W*|(?:is|are|remains?|still|details?|information) )to be {_SUPPLIED}",
    rf"this (?:section|part|answer|information|text) (?:will|shall) be {_SUPPLIED}",
    r"(?:to|will) follow(?=\W*$| (?:in|at|once|when|shortly|later|separately|after))",
    r"yet to|not (?:\w+ ){0,2}yet|(?:nobody|nothing|no \w+(?: \w+)?) (?:has|have|is) yet",
    r"(?:is|are) (?:planned|scheduled|pencilled in) for",
    r"awaited|awaiting|forthcoming|undecided|postponed|deferred|on hold|coming soon",
    r"(?:is|are|remains?|still) (?:pending|outstanding)|pending(?=\W*$)",
    r"in (?:preparation|progress|draft|development|the pipeline|the process of)",
    r"under (?:way|development|discussion|negotiation|review|preparation|consideration)|underway",
    rf"(?:is|are) (?:still |currently |now )?being (?:{_SUPPLIED}|obtained|compiled|collected|"
    r"gathered|sought|discussed|reviewed|considered|designed|checked|investigated)",
    r"(?:is|are) (?:still |currently )?(?:checking|working on|preparing|drafting|looking into|"
    r"negotiating|discussing|waiting|considering|compiling|gathering)",
    r"available (?:up)?on request|(?:has|have) still to|left (?:open|for|until)|held over|put off",
    r"next (?:month|quarter|spring|summer|autumn|winter)|in due course|at a later \w+",
    r"at some (?:point|stage)|(?:has|have) been (?:ordered|requested)|should reach",
)
EVASION = any_of(
    r"(?:prefers?|chooses?|chosen) not to|no comment(?!\w)",
    r"(?:decline[sd]?|refuse[sd]?) to (?:say|state|answer|comment|confirm|disclose|provide|give)",
    r"(?:unable|not able|not in a position|not possible) to (?:confirm|say|state|verify|provide|"
    r"disclose|attest|establish|tell|show|demonstrate|supply)",
    r"(?:cannot|can't|could not|will not) (?:be )?(?:confirm|say|verif|disclos|attest|establish|"
    r"rule|guarantee|locat)\w*",
    r"(?:do|does|did) not know|(?:is|are|remains?) (?:unclear|unknown|uncertain|not known)",
    r"(?:is|are) (?:commercially )?(?:confidential|unavailable|not available|missing)",
    r"(?:is|are) withheld(?! (?:in|for|as|from each))",
    r"(?:were|was|been) (?:lost|mislaid|redacted)|not sure|no (?:information|idea)",
    r"(?:outside|beyond) the scope|not certain|anyone['’]s guess|not aware of (?:the|whether|how)",
)
POINTER = re.compile(
    r"\W*(?:please )?(?:see|refer|as (?:above|below|per|before|discussed)|same as)\b.{0,90}", re.I
)
OPINION = any_of(
    r"(?:we|i) (?:believe|feel|hope|think|trust|value|care|love)|passionate|proud|exciting",
    r"(?:we|i) (?:assume|presume|suppose|expect)|(?:is|are) (?:assumed|obvious|self-evident)",
    r"possibly|probably|perhaps|hopefully|in principle|sees? fit|from time to time|as and when",
    r"(?:may|might) (?:be \w+ed|be taken|consider)|is a matter for",
    r"(?:appropriate|relevant) parties|goes without saying",
    r"takes? (?:\w+ ){1,4}seriously|(?:aims?|hopes?|strives?|aspires?|endeavou?rs?) to",
)
GENERALITY = any_of(
    r"(?:is|are) (?:\w+ )?(?:important|vital|essential|crucial|a priority|at the heart)",
    r"(?:is|are) an? (?:\w+ )?(?:cornerstone|process|concept|principle|term|tool|way of)",
    r"(?:is|are) an? (?:key|central|core|vital) (?:part|element)|^(?:\w+ ){1,3}(?:means|refers to)",
    r"there are (?:many|several|various|numerous)|(?:widely|commonly|often|typically) used",
    r"(?:around|across) the (?:world|globe)|worldwide|the planet|in many countries|in general",
    r"^(?:all )?(?:projects|proponents|applicants|developers) (?:must|shall|should|need)",
    r"(?:must|is required to) (?:demonstrate|show|prove|disclose|indicate|identify|include)",
    r"(?:must|shall|should) (?:describe|explain|specify|state|set out|detail)",
)
EXCEPTION = any_of(
    r"all but|except|save for|apart from|aside from",
    r"with (?:the|one|two|a few) exceptions?|limited to an?",
    r"only (?:\w+ )?(?:of the|partly|in part)|for the most part|broadly|in most respects",
)
PAST = any_of(r"was|were|been|had")
NEGATION = any_of(
    r"no(?!-|\.? ?\d)",  # Not as in "no-till" or "No. 12".
    r"not|never|none|nor|neither|nobody|nothing|cannot|\w+n['’]t|free (?:of|from)",
)
# What follows these is supposed, feared or ruled out, and so is not admitted.
SUPPOSITION = any_of(
    r"if|unless|whether|in (?:the )?(?:case|event|absence)|should|could|may|might|any|potential",
    r"possible|risks?|prevent\w*|avoid\w*|prohibit\w*|against|without|rather than|instead of",
    r"baseline scenario|otherwise",
)
HEDGE = any_of(r"could|(?-i:may)|might|risks?")
CLAUSE_BREAK = re.compile(
    r"[;:]|[.!?]\s|\b(?:but|however|although|though|whereas|because|except|apart from|"
    r"other than)\b|, (?:and|so|yet|while|which)\b|\band (?=(?:an?|the|it|we|they|nothing|no)\b)",
    re.I,
)
WITHOUT_SUBJECT = re.compile(
    r"^(?:(?:yes|no|confirmed)\W+)?"
    r"(?=(?:fully |not )?(?:compliant|in (?:full )?compliance|(?:registered|listed) (?:with|on)))",
    re.I,
)
DENIED_AFTER = re.compile(r"(?: (?!and\b)\w+){0,3} (?:is|are|was|were|has|have) (?:not|never)")
# "Is listed" is also said as "is currently listed".
BETWEEN_WORDS = r"[\s-](?:(?!only|solely|exclusively)(?:\w+ly|also|now|already|still) )?"
ASKS_YES_OR_NO = re.compile(
    r"(?:^|, )(?:is|are|was|were|has|have|do|does|did|will|can) ([^?]+)\?", re.I
)


def read_claim(text: str, *, prompt: str = "", label: str = "") -> Claim:
    question, mark, reply = text.rpartition("?")
    if mark and reply.strip(" ?"):
        prompt, text, label = question + mark, reply.strip(), ""
    elif mark:  # An author's note to a colleague, or a question that nobody answered.
        return Claim(Form.PLACEHOLDER, text)
    answer = text.removeprefix(label).strip()
    if OPTION.search(answer):
        answer = text = _ticked(answer)
        if not answer:
            return Claim(Form.UNTICKED, "")
    says_no, says_yes = BARE_NO.fullmatch(answer), BARE_YES.fullmatch(answer)
    asked = ASKS_YES_OR_NO.search(prompt)
    if asked and (says_no or says_yes):
        return Claim(Form.STATEMENT, f"{'It is not so that' if says_no else 'Yes,'} {asked[1]}.")
    if says_no or says_yes:
        return Claim(Form.BARE_NO if says_no else Form.BARE_YES, text)
    return Claim(_form(answer), WITHOUT_SUBJECT.sub("The project is ", text))


def _ticked(text: str) -> str:
    """The options that are ticked, after any words that lead up to them."""
    lead, *rest = OPTION.split(text)
    marks, options = rest[::2], rest[1::2]
    if not options[-1].strip():  # The boxes follow their options.
        lead, options = "", [lead, *options[:-1]]
    chosen = [option.strip() for mark, option in zip(marks, options, strict=True) if mark]
    return " ".join([lead, *chosen]).strip() if chosen else ""


def _form(text: str) -> Form:
    if NOT_APPLICABLE.fullmatch(text):
        return Form.NOT_APPLICABLE
    if FILLER.fullmatch(text) or PLACEHOLDER.search(text) or is_request(text):
        return Form.PLACEHOLDER
    if asserted(EVASION, text):
        return Form.EVASION
    later = LATER.search(text) or (MILESTONE.search(text) and SUPPLIED.search(text))
    if asserted(PROMISE, text) or (later and asserted(FUTURE, text)):
        return Form.PROMISE
    if POINTER.fullmatch(text):
        return Form.POINTER
    if OPINION.search(text):
        return Form.OPINION
    return Form.GENERALITY if GENERALITY.search(text) else Form.STATEMENT


def asserted(pattern: re.Pattern[str], text: str) -> str:
    """The first clause with a match that it neither denies nor merely supposes, or ""."""
    for clause in CLAUSE_BREAK.split(text) if pattern.search(text) else ():
        for match in pattern.finditer(clause):
            before, after = clause[: match.start()], clause[match.end() :]
            denied_after = DENIED_AFTER.match(after)
            if not (NEGATION.search(before) or SUPPOSITION.search(before) or denied_after):
                return clause.strip(" .,")
    return ""


def clauses(text: str) -> list[str]:
    """The clauses of a sentence that has several, but for those too short to say anything."""
    parts = [part.strip(" .,") for part in CLAUSE_BREAK.split(text)]
    return [part for part in parts if len(part.split()) > 3] if len(parts) > 1 else []


def starting_with(words: list[str]) -> re.Pattern[str]:
    """Matches an admin's words, and longer ones that start so. "Ha" is too short to start any."""
    stems = [
        re.escape(word).replace(r"\ ", BETWEEN_WORDS) + (r"\w*" if len(word) > 3 else "s?")
        for word in words
        if word
    ]
    return any_of(*stems, "(?!)")
