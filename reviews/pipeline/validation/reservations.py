"""Words beside a figure that keep it from being the project's promise."""

import re

from reviews.pipeline.parsing.patterns import any_case

_UNSETTLED = (
    r"tb[acd]|provisional(?! acceptance)\w*|tentative\w*|placeholder|unconfirmed|(?<!that )might|"
    r"unless|aspiration\w*|no (?:undertaking|commitment|guarantee)|only if|"
    r"best[- ](?:efforts?|endeavours?)|to be (?:confirmed|agreed|decided|finali[sz]ed|updated)|"
    r"under (?:discussion|review|negotiation)|"
    r"(?:subject to|pending|awaiting|conditional on) (?:\S+ ){0,3}(?:agreement|approval|consent)"
)
_SET_ASIDE = (
    r"waive[drs]?|exempt\w*|opt(?:s|ed)? out|unwilling|refus(?:e[sd]|ing)|reject(?:s|ed)|"
    r"declin(?:e[sd]|ing)(?= the| to (?!\d))|in lieu of|optional|suspended|deferred|"
    r"(?<!be )(?<!are )withdrawn|considered (?:and|but)|abandoned|unviable|unaffordable|"
    r"too (?:long|high|much|costly)|"
    r"(?:reduced|lowered|cut|shortened) by (?:\S+ ){1,2}(?:points?|years?)|half of (?:the|that)"
)
_DENIED = (
    r"(?:not|never|no longer|cannot|\w+n['’]t)(?: be| been| yet)* (?:appl\w+|offered|made|met|"
    r"accepted|agreed|followed|honou?red|possible|feasible|afford\w*|guaranteed?|signed|"
    r"used(?! (?:for|or|to)\b))|"
    r"(?:period|commitment|contribution) (?:is|was) not(?! (?:less|more|shorter|lower|below))"
)
_RESERVATION = any_case(rf"\b(?:(?P<unsettled>{_UNSETTLED})|{_SET_ASIDE}|{_DENIED})\b")
# What happened on a day, or what follows from a measurement, takes nothing from the figure.
_EVENT = any_case(
    r"\d{4}\b[^.;]{0,40}\b(?:when|on which|(?:date|day) (?:that|of))\b|"
    r"\b(?:leakage|yields?)\b.*\b(?:so|therefore|hence)\b"
)
_RENEWAL = any_case(r"\b(?:renew|exten[ds])")  # What may come later takes nothing away.
_NEGATED = any_case(r"\b(?:no|not|never|without|nor)(?: [\w-]+){0,3} $")


def reservation_in(quote: str) -> str:
    """As in 'the 20% buffer was waived', but not 'no waiver is sought'."""
    text = " , ".join(part for part in re.split(r"[,;()]", quote) if not _RENEWAL.search(part))
    for match in _RESERVATION.finditer(text):
        before = text[: match.start()]
        if not _NEGATED.search(before) and (match["unsettled"] or not _EVENT.search(before)):
            return match[0]
    return ""
