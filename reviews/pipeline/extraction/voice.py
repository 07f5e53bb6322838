"""Telling the project's own figure from a limit that it quotes."""

import re

from checklists.spec.fields import FieldSpec, FieldType
from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.extraction.statements import Bound, Voice
from reviews.pipeline.parsing.mentions import Mention
from reviews.pipeline.parsing.patterns import any_case

_CLAUSE_BREAK = any_case(
    r"[;:]\s|,\s(?!\d)|\s[–—]\s|[()]|"
    r"\b(?:but|however|although|though|whereas|while|and (?=(?:the|this|we|it)\b))"
)
_AT_MOST = any_case(
    r"(?:[<≤]=?|\b(?:at most|up to|capped at|"
    r"max(?:imum)?(?: of)?|not? (?:be )?(?:more|greater|higher) than|"
    r"not exceed(?:ing)?|less than|fewer than|lower than|under|below))\s*$"
)
_AT_LEAST = any_case(
    r"(?:[>≥]=?|\b(?:at least|min(?:imum)?(?: of)?|not? (?:be )?(?:less|fewer|lower) than|"
    r"more than|greater than|in excess of|exceed(?:s|ed|ing)?|above|over))\s*$"
)
_OR_MORE = any_case(
    r"\s*or (?:(?P<more>more|greater|higher|above|longer)|less|lower|below|fewer)\b"
)
_TOP_OF_RANGE = any_case(
    r"(?<![\d/.,-])\d{1,3}(?:[.,]\d+)?%?(?: ?[-–] ?| to )$|\bbetween \S+ and $"
)
_UP_TO_ANOTHER = any_case(r" ?(?:[-–]|to) ?\d+(?:[.,]\d+)? ?%")
_CHANGED_TO = any_case(r"\w(?:ed|ut)(?: \w+){0,4} from \S+ to $")
_CUT_TO = any_case(r"\b(?:cut|reduced|shortened|lowered) to $")
_THRESHOLD = r"(?:threshold|trigger|limit|tolerance|cap|ceiling)s?"
_THRESHOLD_BEFORE = any_case(
    rf"\b(?:within|{_THRESHOLD}(?: \w+){{0,3}}|(?:instead of|rather than)(?: the)?(?: \w+)?|"
    r"(?:than|below|under|above|against|inside|beyond|exceed\w*) the(?: \w+)?|"
    r"(?:in place of|despite)(?: the)?(?: \w+)?|short of(?: the)?(?: \w+)?|"
    r"(?:of|over) the (?:required|usual|standard|permitted))[\s:(]*$"
)
_THRESHOLD_AFTER = any_case(rf"\s*(?:\w+ )?{_THRESHOLD}\b")
_CONDITION = any_case(
    r"\b(?:if|unless|in the event|in case|whenever|for example|other projects)\b|"
    r"^\W*(?:should|were|any)\b"
)
# A condition that opens a sentence governs what would follow from it, too.
_SUPPOSES = any_case(
    r"^\W*(?:if|should|in the event|in case)\b(?:(?!\b(?:but|which)\b)[^;:])*$|"
    r"(?:^\W*|[;:] )where\b[^,;:]*$|"
    r"\b(?:be|is|choose) either\b(?:(?!\b(?:but|we|project)\b)[^;])*$"
)
_DENIAL = any_case(r"(?:\b(?:not|never|no|cannot|unable to|without)|n['’]t)(?: [\w-]+){0,5} $")
_PLANNED = r"(?:due|planned|intended|meant|scheduled|supposed|hoped|expected|target)"
_FORMER = any_case(
    r"\b(?:reduced|cut|lowered|shortened|changed|raised|increased|revised|moved|postponed|"
    r"delayed)(?: \w+){0,4} from (?:the )?$|"
    r"\b(?:originally|previously|formerly|initially|was first|replac(?:e[sd]|ing)(?= v)|"
    r"supersed(?:es|ing))(?: (?!but|and|now)\w+){0,4} v?$|"
    rf"\b(?:was|were|had been|had) {_PLANNED}(?: \w+){{0,4}} $"
)
_ONLY_PLANNED = any_case(rf" (?:was|had been) (?:the )?{_PLANNED}| is (?:being|under) consider")
_RULE = any_case(
    r"\b(?:requir\w+|stipulat\w+|mandat\w+|prescrib\w+|must|allows?|permits?|recommend\w+|"
    r"tolerates|allowed|permitted|the norm|^the standard (?:contribution|rate|period|term) is|"
    r"calls? for|asks? for|defined as|defines|normally|usual(?:ly)?|typical(?:ly)?|"
    r"(?:class|standard|protocol|guide|rules?|methodology) (?:sets|specifies|states|expects))\b"
)
_PUBLISHED = any_case(r"\b(?:has been (?:published|released)|is (?:now )?available)\b")
_AS_REQUIRED = any_case(
    r"\bas (?:is )?(?:required|stipulated|prescribed|mandated|allowed|permitted)\b|"
    r"\bthe required\b|"
    r"\b(?:in line with|in accordance with|to meet|meeting|per) (?:\w+ ){0,4}requirements?"
)
_APPLIED = any_case(
    r"\b(?:allocated|adopt\w+|applie[ds]|accordingly|complies|meets|follows|will (?:be )?"
    r"(?:contribut|ma[kd]e|appl|follow|me?et|set|deposit|withh|h[eo]ld|observ|honou?r)\w*)\b"
)
# The next sentence can take a rule's figure up: "The project adopts it."
_TAKEN_UP = any_case(
    r"\b(?:adopt|appl[iy]|accept|meet|follow|honou?r|observ|compl(?:y|ie)s? with|commits? to)\w* "
    r"(?:it|this|that|the(?: \w+)? requirement)\b"
)
_REFUSED = any_case(r"\b(?:not|never|cannot|no|waiv\w+|exempt\w*|unable|but|only|half)\b|n['’]t")
# A bound is the project's own where it reports what happened, or what the project will do.
_REPORTS = any_case(
    r"\b(?:fell|fallen|dropped|declined|decreased|reduced|was|were|exceeded|estimated|measured|"
    r"calculated|expected|is|are|covers|comprises|spans|protects|contribut\w+|commit\w*|aside)\b"
)
_WATCHES = any_case(
    r"\b(?:monitor\w*|trigger\w*|would|deemed|treated|counts?|investigat\w+|reportable)\b"
)


def voice_of(field: FieldSpec, passage: Passage, mention: Mention) -> tuple[Voice, Bound]:
    text = passage.text
    before, after = text[: mention.start], text[mention.end :]
    opening, closing = _CLAUSE_BREAK.split(before)[-1], _CLAUSE_BREAK.split(after)[0]
    if _FORMER.search(before) or _ONLY_PLANNED.match(after):
        return Voice.LIMIT, ""
    if field.name == "leakage_percentage" and _UP_TO_ANOTHER.match(after):
        return Voice.LIMIT, ""  # The top of the range decides.
    if isinstance(mention.value, str):  # A date or a version is no limit, but a rule can name one.
        if _DENIAL.search(opening) and not opening.endswith("until "):
            return Voice.LIMIT, ""
        opening = opening.replace("defined as", "")  # As authors say of their own start.
        quotes = _RULE.search(_AS_REQUIRED.sub("", opening)) or _PUBLISHED.search(closing)
        return Voice.QUOTED if quotes else Voice.OWN, ""
    if _THRESHOLD_BEFORE.search(before) or _THRESHOLD_AFTER.match(after):
        return Voice.LIMIT, ""
    bound, clause = _bound(field, before, after), f"{opening} {closing}"
    if _is_supposed(before, opening) or (not bound and _DENIAL.search(opening)):
        return Voice.LIMIT, ""
    quoted = _RULE.search(_AS_REQUIRED.sub("", clause)) is not None
    if bound:
        own = not quoted and _REPORTS.search(opening) and not _WATCHES.search(clause)
        return Voice.OWN if own else Voice.LIMIT, bound
    if not quoted or _CUT_TO.search(before):
        return Voice.OWN, ""
    return Voice.ADOPTED if _is_applied(passage) else Voice.QUOTED, ""


def _is_supposed(before: str, clause: str) -> bool:
    return bool(_CONDITION.search(clause) or _SUPPOSES.search(before))


def _is_applied(passage: Passage) -> bool:
    if _APPLIED.search(passage.text):
        return not _REFUSED.search(passage.text)
    return bool(_TAKEN_UP.search(passage.sequel)) and not _REFUSED.search(passage.sequel)


def _bound(field: FieldSpec, before: str, after: str) -> Bound:
    before = re.sub(r"\b(?:an?|by) $", "", before)
    if field.type is FieldType.YEARS and before.lower().endswith("over "):
        return ""  # Credits are issued over ten years, and not over more.
    at_most, at_least = _AT_MOST.search(before), _AT_LEAST.search(before)
    if at_most and at_least:  # "No more than" ends in "more than".
        return "at most" if at_most.start() < at_least.start() else "at least"
    if _TOP_OF_RANGE.search(before) and not _CHANGED_TO.search(before):
        return "at most"
    if or_more := _OR_MORE.match(after):
        return "at least" if or_more["more"] else "at most"
    return "at most" if at_most else "at least" if at_least else ""
