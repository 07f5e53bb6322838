"""Looks for the sentence that counts against a requirement."""

from collections.abc import Iterator, Sequence

from reviews.pipeline.engines.local.meaning import Meaning
from reviews.pipeline.engines.local.passages import Passage
from reviews.pipeline.engines.local.query import Query
from reviews.pipeline.engines.local.search import Search
from reviews.pipeline.engines.local.verdict import DOUBTFUL, LIKELY, SURE, Verdict
from reviews.pipeline.engines.local.wording import NEGATION, SUPPOSITION, Form, any_of, asserted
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
    r"(?:unmitigated|uncompensated)|nothing (?:is|was|has been) (?:planned|done)",
)
_DONE = (
    r"(?:carried out|undertaken|conducted|performed|done|held|made|assessed|evaluated|checked|"
    r"consulted|contacted|approached|informed|told|tested|applied|prepared|commissioned|signed|"
    r"agreed|looked (?:at|into)|worked out|considered|examined|studied|replied|responded|"
    r"answered|addressed|kept|recorded|documented|obtained|taken place|take place|exists?|"
    r"in place|set up|established|surveyed|measured|mapped|classified|defined|decided)"
)
NOT_DONE = any_of(
    rf"(?:not|never|\w+n['’]t) (?:\w+ ){{0,2}}{_DONE}",
    rf"(?:no|nobody|nothing|none|neither) (?:[\w-]+ ){{0,7}}{_DONE}",
    r"(?:there (?:is|are)|has|have) no (?:\w+ )?(?:plans?|budget|records?|procedure|process)",
    r"no (?:reason|point|intention)|(?:considered|thought|deemed|judged) unnecessary",
)
# Where "none" is an answer, a thing left undone is no admission if a reason comes with it.
EXCUSED = any_of(r"because|since|as (?:the|it|this|there|no)|given that|not (?:required|needed)")
EXCLUDED = any_of(r"excluded|although")  # A fuller answer also says what it leaves out.
IMPLIED = 0.75  # The model's chance at which a sentence is taken to say a statement.
RELATED = 0.3  # Below this closeness the model's reading of a pair is noise.
PLAINLY_RELATED = 0.45  # Among many sentences, or outside the right section, more is needed.
SAME_WORDS = 0.75  # The share of a statement's words that makes a sentence repeat it.
SENTENCES_WEIGHED = 3
STATEMENTS_WEIGHED = 2
# Words in an answer. A longer one discusses what might go wrong, so one word proves nothing.
LONG_ANSWER = 350
SHORT_ANSWER = 70  # Every sentence of so short an answer bears on the requirement.


def objections(search: Search, query: Query, answer: Sequence[Passage]) -> list[Verdict]:
    """What counts against the requirement in the section that is meant to answer it."""
    said = [passage for passage in answer if passage.claim.form is not Form.UNTICKED]
    length = sum(len(passage.text.split()) for passage in said)
    is_long = length > LONG_ANSWER
    floor = RELATED if length <= SHORT_ANSWER else PLAINLY_RELATED
    signs = {passage: sign for passage in said if (sign := _sign(search, query, passage, floor))}
    defeats = query.criteria.defeats
    weighed = [hit.passage for hit in search.hits(defeats, list(signs))[:SENTENCES_WEIGHED]]
    if defeats and not is_long:
        weighed += [hit.passage for hit in search.hits(defeats, said)[:SENTENCES_WEIGHED]]
    verdicts = []
    for passage in dict.fromkeys(weighed):
        near = PLAINLY_RELATED if is_long else RELATED
        defeat = _defeat(search.meaning, query, passage.claim.text, near)
        sign = signs.get(passage, "")
        if defeat:
            confidence = SURE if sign and not is_long else LIKELY
            verdicts.append(
                Verdict(Stance.CONTRADICTS, confidence, _amounts(defeat), passage.spans)
            )
        elif sign and not is_long and not _meets(search.meaning, query, passage):
            reason = f"The answer says “{sign}”, which may count against the requirement."
            verdicts.append(Verdict(Stance.CONTRADICTS, DOUBTFUL, reason, passage.spans))
    return sorted(verdicts, key=lambda verdict: -verdict.confidence)


def admissions(search: Search, query: Query, passages: Sequence[Passage]) -> Iterator[Verdict]:
    """What counts against it in the rest of the document."""
    suspects = [
        passage
        for passage in passages
        if asserted(query.alerts, passage.claim.text) or _general_sign(passage.claim.text)
    ]
    for _, passage in search.hits(query.criteria.defeats, suspects)[:SENTENCES_WEIGHED]:
        if defeat := _defeat(search.meaning, query, passage.claim.text, PLAINLY_RELATED):
            yield Verdict(Stance.CONTRADICTS, DOUBTFUL, _amounts(defeat), passage.spans, False)


def _amounts(defeat: str) -> str:
    return f"The quoted words amount to a statement that defeats the requirement: “{defeat}”"


def _general_sign(text: str) -> str:
    return asserted(TROUBLE, text) or asserted(NOT_DONE, text)


def _sign(search: Search, query: Query, passage: Passage, floor: float) -> str:
    """The words that make a sentence look like an admission, or ""."""
    text = passage.claim.text
    if sign := asserted(query.alerts, text) or asserted(TROUBLE, text):
        return sign
    if query.criteria.negative_is_complete and EXCUSED.search(text):
        return ""
    sign = asserted(NOT_DONE, text)
    if not sign or (floor > RELATED and EXCLUDED.search(text)):
        return ""
    against = query.criteria.defeats or query.wanted
    return sign if search.meaning.best(text, against) >= floor else ""


def _defeat(meaning: Meaning, query: Query, text: str, floor: float) -> str:
    """The defeating statement that a sentence makes, or ""."""
    nearest = meaning.nearest(text, query.criteria.defeats)[:STATEMENTS_WEIGHED]
    near = [statement for closeness, statement in nearest if closeness >= floor]
    for statement, inference in zip(near, meaning.infer(text, near), strict=True):
        if meaning.can_infer:
            says_it = inference.implies >= IMPLIED and not _implies_met(meaning, query, text)
        else:
            says_it = repeats(text, statement) and not SUPPOSITION.search(text)
        if says_it:
            return statement
    return ""


def _meets(meaning: Meaning, query: Query, passage: Passage) -> bool:
    """Whether a negative sentence is itself the answer, as "no harm was done" can be."""
    text = passage.claim.text
    if asserted(query.alerts, text) or asserted(TROUBLE, text):
        return False
    return _implies_met(meaning, query, text)


def _implies_met(meaning: Meaning, query: Query, text: str) -> bool:
    near = [statement for _, statement in meaning.nearest(text, query.criteria.meets)]
    near = near[:STATEMENTS_WEIGHED]
    if not meaning.can_infer:
        return any(repeats(text, statement) for statement in near)
    return any(inference.implies >= IMPLIED for inference in meaning.infer(text, near))


def repeats(text: str, statement: str) -> bool:
    same_sense = bool(NEGATION.search(text)) == bool(NEGATION.search(statement))
    return same_sense and shares(text, statement)[0] >= SAME_WORDS
