"""Words beside a figure that keep it from being the project's promise."""

import re

from reviews.pipeline.parsing.patterns import any_case

_UNSETTLED = (
    r"tb[acd]|provisional\w*|tentative\w*|placeholder|unconfirmed|might|unless|aspiration\w*|"
    r"no (?:undertaking|commitment|guarantee)|only if|best[- ](?:efforts?|endeavours?)|"
    r"to be (?:confirmed|agreed|decided|finali[sz]ed|updated)|"
    r"under (?:discussion|review|negotiation)|"
    r"(?:subject to|pending|awaiting|conditional on) (?:\S+ ){0,3}(?:agreement|approval|consent)"
)
_SET_ASIDE = (
    r"waive[drs]?|exempt\w*|opt(?:s|ed)? out|unwilling|refus(?:e[sd]|ing)|reject(?:s|ed)|"
    r"declin(?:e[sd]|ing)(?= the| to (?!\d))|in lieu of|optional|suspended|deferred|withdrawn|"
    r"considered (?:and|but)|abandoned|unviable|unaffordable|too (?:long|high|much|costly)|"
    r"(?:reduced|lowered|cut|shortened) by (?:\S+ ){1,2}(?:points?|years?)|half of (?:the|that)"
)
_DENIED = (
    r"(?:not|never|no longer|cannot|\w+n['’]t)(?: be| been| yet)* (?:appl\w+|used|offered|made|met|"
    r"accepted|agreed|followed|honou?red|possible|feasible|afford\w*|guaranteed?|signed)|"
    r"(?:period|commitment|contribution) (?:is|was) not(?! (?:less|more|shorter|lower|below))"
)
_RESERVATION = any_case(rf"\b(?:{_UNSETTLED}|{_SET_ASIDE}|{_DENIED})\b")
_RENEWAL = any_case(r"\b(?:renew|exten[ds])")  # What may come later takes nothing away.
_NEGATED = any_case(r"\b(?:no|not|never|without|nor)(?: [\w-]+){0,3} $")


def reservation_in(quote: str) -> str:
    """As in 'the 20% buffer was waived', but not 'no waiver is sought'."""
    text = " , ".join(part for part in re.split(r"[,;()]", quote) if not _RENEWAL.search(part))
    found = (m[0] for m in _RESERVATION.finditer(text) if not _NEGATED.search(text[: m.start()]))
    return next(found, "")
