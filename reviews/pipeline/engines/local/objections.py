"""Looks for the sentence that counts against a requirement."""

import math
from collections.abc import Iterator, Sequence
from enum import Enum

from reviews.pipeline.engines.local.meaning import Meaning
from reviews.pipeline.engines.local.passages import Passage
from reviews.pipeline.engines.local.query import Query
from reviews.pipeline.engines.local.search import Search
from reviews.pipeline.engines.local.verdict import DOUBTFUL, LIKELY, SURE, Verdict
from reviews.pipeline.engines.local.wording import NEGATION, Form, any_of, asserted
from reviews.pipeline.engines.local.words import shares
from reviews.pipeline.evidence import Stance

# Trouble under any checklist.
TROUBLE = any_of(
    r"fined|prosecut(?:ed|ion)|convicted|sued|penalised|penalized|revoked|lapsed|expired",
    r"(?:enforcement|abatement|improvement|stop|warning) (?:notice|order|letter)s?",
    r"(?:court|legal) (?:proceedings|action|case|challenge)|lawsuit|litigation|injunction",
    r"in (?:breach|violation|contravention|dispute|arrears)|breached|violated|contravened",
    r"non-?complian(?:t|ce)|unlawful(?:ly)?|illegally|unlicen[sc]ed|unpermitted|unauthori[sz]ed",
    r"under investigation|(?:is|are) investigating|disputed|contested|unresolved|unanswered",
    r"(?:falls?|fell) short|fail(?:s|ed) (?:to|the|its)|evicted|disregarded|overruled",
    r"(?:was|were|been) (?:ignored|skipped|cancell?ed|abandoned|dropped|waived|overlooked)",
    r"without (?:\w+ ){0,3}(?:consent|permission|permit|licen[sc]e|approval|consulting|telling)",
    r"(?:do|does|did|is|are|was|were) not (?:\w+ly )?(?:comply|compliant|meet|satisfy|pass)",
    r"unmitigated|uncompensated|nothing (?:is|was|has been) (?:planned|done)|broke down",
    r"contrary to|(?:was|were|been) (?:refused|denied|rejected|suspended)|turned (?:it|them) down",
    r"(?:been|remains?|still) open|(?:was|were|have|has|did) not(?=\W*$)",
    r"has withdrawn|too (?:expensive|costly)|no (?:attempt|effort|statement|thought)",
)
_DONE = (
    r"(?:carried out|undertaken|conducted|performed|done|held|made|assessed|evaluated|checked|"
    r"consulted|contacted|approached|informed|told|tested|applied|prepared|commissioned|signed|"
    r"agreed|looked (?:at|into)|worked out|considered|examined|studied|replied|responded|"
    r"answered|addressed|kept|recorded|documented|obtained|taken place|take place|exists?|"
    r"in place|in writing|proposed|offered|happened|set up|established|surveyed|measured|mapped|classified|defined|decided)"
)
NOT_DONE = any_of(
    rf"(?:not|never|\w+n['’]t) (?:\w+ ){{0,2}}{_DONE}",
    rf"(?:no|nobody|nothing|none|neither) (?:[\w-]+ ){{0,7}}{_DONE}",
    r"(?:there (?:is|are)|has|have) no (?:\w+ )?(?:plans?|budget|records?|procedure|way)",
    r"no (?:reason|point|intention)|(?:considered|thought|deemed|judged) unnecessary",
)
# Where "none" is an answer, a thing left undone is no admission if a reason comes with it.
EXCUSED = any_of(r"because|since|as (?:the|it|this|there|no)|given that|not (?:required|needed)")
LONG_AGO = any_of(r"1[6-9]\d\ds?|200\d|century|centuries|decades")  # It may no longer count.
EXCLUSIVE = any_of(r"(?:only|solely|exclusively) (?:with|under|in|on)")  # And so nowhere else.
EXCLUDED = any_of(r"excluded|although")  # A fuller answer also says what it leaves out.

IMPLIED = 0.75  # The model's chance at which a sentence is taken to make a statement.
SAME_WORDS = 0.8  # Without the model, the share of a statement's words that does the same.
SENTENCES_WEIGHED = 4


class Length(Enum):
    """How long an answer is, in words. The longer, the less one sentence of it proves."""

    SHORT = 70
    MEDIUM = 350
    LONG = math.inf

    @classmethod
    def of(cls, passages: Sequence[Passage]) -> "Length":
        words = sum(len(passage.text.split()) for passage in passages)
        return next(length for length in cls if words <= length.value)


# The closeness below which a sentence is not about a statement, and the model's view is noise.
RELATED = {Length.SHORT: 0.15, Length.MEDIUM: 0.4, Length.LONG: 0.45}
# In a fuller answer, a sentence with no alarming word must also have some of the statement's.
SHARED_WORDS = {Length.SHORT: 0.0, Length.MEDIUM: 0.25, Length.LONG: 0.7}


def objections(search: Search, query: Query, answer: Sequence[Passage]) -> list[Verdict]:
    """What counts against the requirement in the section that is meant to answer it."""
    meaning, length = search.meaning, Length.of(answer)
    said = [p for p in answer if p.claim.form not in (Form.UNTICKED, Form.BARE_NO, Form.BARE_YES)]
    signs = {p: sign for p in said if (sign := _sign(meaning, query, p.claim.text, length))}
    weighed = search.hits(query.criteria.defeats, list(signs))[:SENTENCES_WEIGHED]
    if length is not Length.LONG:
        weighed += search.hits(query.criteria.defeats, said, len(said))[:SENTENCES_WEIGHED]
    verdicts = []
    for passage in dict.fromkeys(hit.passage for hit in weighed):
        sign = signs.get(passage, "") if length is not Length.LONG else ""
        if defeat := _defeat(meaning, query, passage.claim.text, length):
            confidence = SURE if sign and not LONG_AGO.search(passage.text) else LIKELY
            verdicts.append(Verdict(Stance.CONTRADICTS, confidence, _like(defeat), passage.spans))
        elif sign:
            reason = f"The answer says “{sign}”, which may count against the requirement."
            verdicts.append(Verdict(Stance.CONTRADICTS, DOUBTFUL, reason, passage.spans))
    return sorted(verdicts, key=lambda verdict: -verdict.confidence)


def admissions(search: Search, query: Query, passages: Sequence[Passage]) -> Iterator[Verdict]:
    """What counts against it in the rest of the document."""
    suspects = [
        passage
        for passage in passages
        if passage.is_sentence
        and any(asserted(sign, passage.claim.text) for sign in (query.alerts, TROUBLE, NOT_DONE))
    ]
    for _, passage in search.hits(query.criteria.defeats, suspects, SENTENCES_WEIGHED):
        if defeat := _defeat(search.meaning, query, passage.claim.text, Length.LONG):
            yield Verdict(Stance.CONTRADICTS, DOUBTFUL, _like(defeat), passage.spans, False)


def chance_met(meaning: Meaning, query: Query, text: str) -> float:
    """The chance that these words make one of the statements that meet the requirement."""
    chance = 0.0
    for _, statement in meaning.nearest(text, query.criteria.meets):
        chance = max(chance, _chance(meaning, text, statement))
        if chance >= IMPLIED:
            break
    return chance


def _chance(meaning: Meaning, text: str, statement: str) -> float:
    if meaning.can_infer:
        return meaning.implies(text, statement)
    same_sense = bool(NEGATION.search(text)) == bool(NEGATION.search(statement))
    return float(same_sense and shares(text, statement)[0] >= SAME_WORDS)


def _like(defeat: str) -> str:
    return f"The quoted words seem to say what the checklist rules out: “{defeat}”"


def _alarm(query: Query, text: str) -> str:
    alert = "" if EXCLUSIVE.search(text) else asserted(query.alerts, text)
    return alert or asserted(TROUBLE, text)


def _sign(meaning: Meaning, query: Query, text: str, length: Length) -> str:
    """The words that make a sentence look like an admission, or ""."""
    if sign := _alarm(query, text):
        return sign
    sign = asserted(NOT_DONE, text)
    if not sign or (query.criteria.negative_is_complete and EXCUSED.search(text)):
        return ""
    if length is Length.LONG:
        return sign
    if length is Length.MEDIUM and (
        EXCLUDED.search(text)
        or meaning.best(text, query.criteria.defeats or query.wanted) < RELATED[Length.LONG]
    ):
        return ""
    # A negative can be the answer itself, as "no harm was done" is.
    is_answer = query.criteria.negative_is_complete and chance_met(meaning, query, text) >= IMPLIED
    return "" if is_answer and not _defeat(meaning, query, text, length) else sign


def _defeat(meaning: Meaning, query: Query, text: str, length: Length) -> str:
    """The defeating statement that a sentence makes, or ""."""
    alarming = bool(_alarm(query, text))
    is_denial = bool(NEGATION.search(text)) and not alarming
    nearest = meaning.nearest(text, query.criteria.defeats)
    for closeness, statement in nearest if length is Length.SHORT else nearest[:2]:
        anchored = alarming or shares(text, statement)[0] >= SHARED_WORDS[length]
        # The model tends to hear "objections were ignored" in "nobody objected".
        opposed = is_denial and not NEGATION.search(statement)
        if closeness < RELATED[length] or opposed or not anchored:
            continue
        chance = _chance(meaning, text, statement)
        # Words can seem to say both. An alarming one then tips the scale.
        if chance >= IMPLIED and (alarming or chance_met(meaning, query, text) < IMPLIED):
            return statement
    return ""
