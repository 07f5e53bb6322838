"""Judges the answer, not the topic: what a section's words do for a requirement."""

from collections.abc import Sequence

from documents.reading.model import Role
from reviews.pipeline.engines.local.leaning import leaning
from reviews.pipeline.engines.local.objections import SENTENCES_WEIGHED, as_clause, objections
from reviews.pipeline.engines.local.passages import Part, Passage
from reviews.pipeline.engines.local.query import Query
from reviews.pipeline.engines.local.search import Hit, Search
from reviews.pipeline.engines.local.verdict import CERTAIN, DOUBTFUL, LIKELY, SURE, Verdict
from reviews.pipeline.engines.local.weighing import IMPLIED, Length, chance_met
from reviews.pipeline.engines.local.wording import (
    EXCEPTION,
    FUTURE,
    PAST,
    Form,
    asserted,
    clauses,
)
from reviews.pipeline.evidence import Stance

# What is wrong with a section that holds nothing better, worst first.
NO_ANSWER = {
    Form.PLACEHOLDER: (Stance.UNANSWERED, "holds a placeholder"),
    Form.PROMISE: (Stance.UNANSWERED, "puts the answer off until later"),
    Form.EVASION: (Stance.UNANSWERED, "says that the answer is not known or not given"),
    Form.UNTICKED: (Stance.UNANSWERED, "offers options, and none is ticked"),
    Form.NOT_APPLICABLE: (Stance.UNCLEAR, "says that it does not apply, and gives no reason"),
    Form.BARE_NO: (Stance.UNCLEAR, "answers only with a negative"),
    Form.BARE_YES: (Stance.UNCLEAR, "answers only with a yes"),
    Form.POINTER: (Stance.UNCLEAR, "only points elsewhere"),
    Form.OPINION: (Stance.UNCLEAR, "states a belief, a guess or an aim, and no fact"),
    Form.GENERALITY: (Stance.UNCLEAR, "speaks of the subject in general, and not of this project"),
    Form.STATEMENT: (Stance.UNCLEAR, "says what is intended, and not what was done"),
}
GAPS = (Form.PLACEHOLDER, Form.PROMISE, Form.EVASION)
OFF_TOPIC = 0.25  # Closeness below which words are about something else.
ON_TOPIC = 0.38  # Closeness at which they are plainly about the requirement.
AN_ACCOUNT = 0.45  # A fuller answer that is this close need not use the expected words.
GAP_ON_TOPIC = 0.5  # In a long answer, only a gap this close to the requirement matters.
# The least chance that the model must give to an answer's meeting the requirement.
SUGGESTED = {Length.SHORT: 0.4, Length.MEDIUM: 0.3, Length.LONG: 0.0}
HOLLOW = 0.4  # Words that lean so far to promise or evasion are no answer.
PLAINLY_SOUND = 0.65  # And words that lean so far the other way need not repeat a statement.
MOST_QUOTES = 2
OPENING = 3  # Passages.
MERIT = 0.08  # What each merit of a quote is worth, in closeness.


def judge(search: Search, query: Query, part: Part) -> list[Verdict]:
    """The verdicts on the part that is meant to answer, the deciding one first."""
    if not part.passages or _own_question_is_open(search, query, part):
        return [_empty(part)]
    against = objections(search, query, part.passages)
    facts = [passage for passage in part.passages if _states_a_fact(query, passage)]
    if not facts:
        return sorted([*against, _no_answer(part)], key=lambda verdict: -verdict.confidence)
    if against:
        return against
    hits = search.hits(query.wanted, facts)
    if gap := _gap(search, query, part, Length.of(facts)):
        reason = f"Section “{part.name}” {NO_ANSWER[gap.claim.form][1]}, in part."
        return [Verdict(Stance.UNCLEAR, DOUBTFUL, reason, gap.spans)]
    if query.requirement.fields:
        # The rules judge its values; these words only show where they belong.
        reason = f"Section “{part.name}” is on this subject."
        return [Verdict(Stance.CONTEXT, LIKELY, reason, hits[0].passage.spans)]
    if all(_is_hollow(search, hit.passage) for hit in hits):
        reason = f"Section “{part.name}” seems to put the answer off, or to avoid it."
        return [Verdict(Stance.UNCLEAR, DOUBTFUL, reason, hits[0].passage.spans)]
    confidence, doubt = _weigh(search, query, facts, hits)
    if doubt:
        reason = f"Section “{part.name}” {doubt}."
        return [Verdict(Stance.UNCLEAR, confidence, reason, hits[0].passage.spans)]
    return [
        Verdict(Stance.SUPPORTS, confidence, _support(part, passage), passage.spans)
        for passage in _quotes(search, query, facts, hits)
    ]


def shows_it_is_met(search: Search, query: Query, passage: Passage) -> bool:
    """Whether one sentence, wherever it stands, says what the checklist wants to hear."""
    if passage.claim.form is not Form.STATEMENT or not _states_a_fact(query, passage):
        return False
    if not passage.stands_alone:
        return False
    text = passage.claim.text
    return query.is_touched_on(text) and chance_met(search.meaning, query, text) >= IMPLIED


def _own_question_is_open(search: Search, query: Query, part: Part) -> bool:
    """A section can ask two things, and answer only the other one."""
    if not part.unanswered or len(part.instructions) < 2:
        return False
    closest = max(part.instructions, key=lambda text: search.meaning.best(text, query.wanted))
    return closest == part.unanswered


def _empty(part: Part) -> Verdict:
    if part.has_picture:
        reason = f"Section “{part.name}” holds a picture and no words that answer."
        return Verdict(Stance.UNCLEAR, DOUBTFUL, reason, [part.heading])
    state = "leaves the template's instruction unanswered" if part.instructions else "is empty"
    return Verdict(Stance.UNANSWERED, CERTAIN, f"Section “{part.name}” {state}.", [part.heading])


def _states_a_fact(query: Query, passage: Passage) -> bool:
    claim = passage.claim
    if claim.form is Form.BARE_NO:
        return query.criteria.negative_is_complete
    only_intends = (
        query.wants_something_done and asserted(FUTURE, claim.text) and not PAST.search(claim.text)
    )
    return claim.form is Form.STATEMENT and not only_intends


def _is_hollow(search: Search, passage: Passage) -> bool:
    """Whether a sentence promises or evades, in words that no rule of wording knows."""
    leans = leaning(search.meaning, passage.claim.text) if passage.is_sentence else None
    return leans is not None and leans.empty >= HOLLOW


def _is_plainly_sound(search: Search, facts: Sequence[Passage]) -> bool:
    leans = leaning(search.meaning, " ".join(passage.claim.text for passage in facts))
    return leans is not None and leans.sound >= PLAINLY_SOUND


def _no_answer(part: Part) -> Verdict:
    passage = min(part.passages, key=lambda passage: list(NO_ANSWER).index(passage.claim.form))
    stance, fault = NO_ANSWER[passage.claim.form]
    confidence = SURE if stance is Stance.UNANSWERED else LIKELY
    return Verdict(stance, confidence, f"Section “{part.name}” {fault}.", passage.spans)


def _gap(search: Search, query: Query, part: Part, length: Length) -> Passage | None:
    gaps = [passage for passage in part.passages if passage.claim.form in GAPS]
    own = [passage for passage in gaps if passage.section == part.section]
    if own and length is Length.SHORT:
        return own[0]
    hits = search.hits(query.wanted, gaps)
    return hits[0].passage if hits and hits[0].score >= GAP_ON_TOPIC else None


def _weigh(
    search: Search, query: Query, facts: Sequence[Passage], hits: Sequence[Hit]
) -> tuple[float, str]:
    """How sure it is that the facts meet the requirement, and the doubt if they may not.

    Finding nothing against a brief answer is not enough: it must be seen to say what is wanted.
    """
    if facts[0].claim.form is Form.BARE_NO:
        return (SURE if len(facts) == 1 else LIKELY), ""
    meaning, criteria, length = search.meaning, query.criteria, Length.of(facts)
    texts = [hit.passage.claim.text for hit in hits[:SENTENCES_WEIGHED]]
    if length is Length.SHORT:
        whole = " ".join(passage.claim.text for passage in facts)
        texts = list(dict.fromkeys([*texts, whole, *clauses(whole)[:SENTENCES_WEIGHED]]))
        if exception := EXCEPTION.search(whole):
            return DOUBTFUL, f"makes an exception: “{exception.group()}”"
    closeness = max(meaning.best(text, [*query.wanted, *query.headings]) for text in texts)
    mentioned = any(query.is_touched_on(passage.claim.text) for passage in facts)
    is_table = sum(passage.role is Role.TABLE_ROW for passage in facts) > 1
    is_account = length is Length.MEDIUM and closeness >= AN_ACCOUNT
    if (length is Length.LONG or is_table) and mentioned and closeness >= ON_TOPIC:
        return (SURE if length is Length.LONG else LIKELY), ""
    chance = 0.0
    for text in texts:
        chance = max(chance, chance_met(meaning, query, text))
        if chance >= IMPLIED and mentioned:
            return SURE, ""
    if closeness >= ON_TOPIC and mentioned and _is_plainly_sound(search, facts):
        return LIKELY, ""
    if not mentioned and (chance < IMPLIED or closeness < ON_TOPIC):
        return LIKELY, "does not touch on what is asked"
    if closeness < OFF_TOPIC:
        return LIKELY, "seems to be about something else"
    if criteria.meets and meaning.can_infer and chance < SUGGESTED[length] and not is_account:
        return DOUBTFUL, f"does not plainly say that {as_clause(criteria.meets[0])}, or the like"
    return LIKELY, ""


def _quotes(
    search: Search, query: Query, facts: Sequence[Passage], hits: Sequence[Hit]
) -> list[Passage]:
    choice = dict.fromkeys([*hits, *search.hits(query.wanted, facts[:OPENING])])
    first, *others = sorted(choice, key=lambda hit: -_worth_quoting(search, query, facts, hit))
    more = [p for score, p in others if score >= ON_TOPIC and query.is_touched_on(p.claim.text)]
    return [first.passage, *more][:MOST_QUOTES]


def _worth_quoting(search: Search, query: Query, facts: Sequence[Passage], hit: Hit) -> float:
    """People answer first and elaborate after, and a whole sentence reads best."""
    passage = hit.passage
    merits = (
        passage.is_sentence and not passage.label,
        2 * (passage is facts[0] and passage.claim.text[-1:] != ":"),
        passage in facts[:OPENING],
        2 * (not passage.text[0].islower()),
        2 * query.is_touched_on(passage.claim.text),
        search.meaning.best(passage.claim.text, query.criteria.meets) >= hit.score,
    )
    return hit.score + MERIT * sum(merits)


def _support(part: Part, passage: Passage) -> str:
    if passage.prompt.endswith("?") and passage.claim.text != passage.text:
        return f"This answers the question “{passage.prompt}”"
    return f"Section “{part.name}” answers it."
