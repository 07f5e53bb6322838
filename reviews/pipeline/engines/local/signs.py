"""Wording that marks an admission under any checklist, and wording that explains one away."""

import re

from reviews.pipeline.engines.local.wording import any_of

TROUBLE = any_of(
    r"fined|prosecut(?:ed|ion)|convicted|sued|penalised|penalized|revoked|lapsed|expired",
    r"(?:enforcement|abatement|improvement|stop|warning) (?:notice|order|letter)s?",
    r"(?:court|legal) (?:proceedings|action|case|challenge)|lawsuit|litigation|injunction",
    r"in (?:breach|violation|contravention|dispute|arrears)|breached|violated|contravened",
    r"non-?complian(?:t|ce)|unlawful(?:ly)?|illegally|unlicen[sc]ed|unpermitted|unauthori[sz]ed",
    r"under investigation|(?:is|are) investigating|disputed|contested|unanswered",
    r"unresolved(?! \w+ (?:go|will|shall|may|can|are (?:referred|taken|sent))\b)",
    r"(?:falls?|fell) short|fail(?:s|ed) (?:to|the|its)|evicted|disregarded|overruled",
    r"(?:was|were|been) (?:ignored|skipped|cancell?ed|abandoned|dropped|waived|overlooked)",
    r"without (?:\w+ ){0,3}(?:consent|permission|permit|licen[sc]e|approval|consulting|telling)",
    r"(?:do|does|did|is|are|was|were) not (?:\w+ly )?(?:comply|compliant|meet|satisfy|pass)",
    r"unmitigated|uncompensated|nothing (?:is|was|has been) (?:planned|done)|broke down",
    r"(?:for|about) which (?:no|nothing)|no (?:remedy|redress) (?:is|was|has been)",
    r"contrary to|(?:was|were|been) (?:refused|denied|rejected)|turned (?:it|them) down",
    r"(?:been|remains?|still) open|(?:was|were|have|has|did) not(?=\W*$)",
    r"called off|turned down|embargoed|(?:is|are) (?:\w+ ){0,2}short of",
    r"has withdrawn|no (?:attempt|effort|statement|thought)",
)
_DONE = (
    r"(?:carried out|undertaken|conducted|performed|done|held|made|assessed|evaluated|checked|"
    r"consulted|contacted|approached|informed|told|tested|prepared|commissioned|signed|"
    r"applied(?! to)|"
    r"agreed|looked (?:at|into)|worked out|considered|examined|studied|replied|responded|"
    r"answered|addressed|kept|recorded|documented|obtained|taken place|take place|"
    r"in place|in writing|proposed|offered|happened|"
    r"set up|established|surveyed|measured|mapped|classified|defined|decided)"
)
NOT_DONE = any_of(
    rf"(?:not|never|\w+n['’]t) (?:\w+ ){{0,2}}{_DONE}",
    rf"(?:no|nobody|nothing|none|neither) (?!\w+s (?:the|an?) )(?:[\w-]+ ){{0,7}}{_DONE}",
    r"(?:there (?:is|are)|has|have) no (?:\w+ )?(?:plans?|budget|records?(?! of)|procedure|way)",
    r"no (?:reason|point|intention)|(?:considered|thought|deemed|judged) unnecessary",
    r"not (?:considered|thought|deemed|judged|felt) (?:to be )?necessary",
)
# Where "none" is an answer, a thing left undone is no admission if a reason comes with it.
EXCUSED = any_of(
    r"because|since|as (?:the|it|this|there|no|per)|given that|hence|therefore|exempt\w*",
    r"not (?:required?|needed)",
)
LONG_AGO = any_of(r"1[6-9]\d\ds?|200\d|century|centuries|decades")  # It may no longer count.
HISTORIC = any_of(r"(?:in|during) (?:the )?(?:1[6-8]\d\ds?|19[0-7]\ds?|\w+th century)")
RECENT = any_of(r"20\d\d|recent\w*|ago|last year|now|still|until")
EXCLUSIVE = any_of(r"(?:only|solely|exclusively) (?:with|under|in|on)")  # And so nowhere else.
# Fuller answers describe the world around the project, and what they leave out.
BACKGROUND = any_of(
    r"excluded|ineligible|outside the project|scenario|alternative \w|in the (?:region|baseline)",
    r"(?:does|do) not (?:oblige|restrict|mandate|prohibit|impose)",
)
REPLIED = any_of(r"^instead|^nevertheless|answered|replied|responded|explained|in response")
# So grave that it is shown to a person however long and sound the rest of the answer is.
GRAVE = any_of(
    r"exceed\w+ (?:\w+ ){0,4}limits?|(?:was|were|been) (?:fined|prosecuted|convicted|discontinued)",
    r"(?:built|operat\w+|done|started|began) without (?:\w+ ){0,2}(?:approval|permit|licen[sc]e)",
)
REPORTED = any_of(r"(?:said|commented|remarked|complained|noted) that")

MITIGATED = any_of(r"mitigat\w+|minimi[sz]\w+|managed by|addressed by|to (?:limit|reduce|prevent)")
SHARED_OUT = any_of(r"split|shared?|divided|allocated|distributed|owned|goe?s? to|receives?")
PERCENTAGE = re.compile(r"(\d{1,3}(?:\.\d+)?) ?(?:%|per ?cent)")


def overallocates(text: str) -> bool:
    """Whether a sentence shares out more than the whole."""
    parts = [float(share) for share in PERCENTAGE.findall(text)]
    return bool(SHARED_OUT.search(text)) and round(sum(p for p in parts if p < 100)) > 100
