"""What the models make of some words: whether they meet a requirement, or mildly go against it."""

import math
from collections.abc import Container, Iterator, Sequence
from enum import Enum

from reviews.pipeline.engines.local.leaning import by_terms, leaning
from reviews.pipeline.engines.local.meaning import Meaning
from reviews.pipeline.engines.local.passages import Passage
from reviews.pipeline.engines.local.query import Query
from reviews.pipeline.engines.local.wording import HEDGE, clauses

IMPLIED = 0.75  # The model's chance at which a sentence is taken to make a statement.


class Length(Enum):
    """How long an answer is, in words. The longer, the less one sentence of it proves."""

    SHORT = 70
    MEDIUM = 350
    LONG = math.inf

    @classmethod
    def of(cls, passages: Sequence[Passage]) -> "Length":
        words = sum(len(passage.text.split()) for passage in passages)
        return next(length for length in cls if words <= length.value)


# Words score by how adverse they lean, with these added or taken off.
NEARER_DEFEAT = 0.45  # For how much closer they are to a defeat than to what is wanted.
EXCUSED = 0.17  # For speaking of what only might happen, or coming with a reason or a remedy.
UNINFERRED = 0.11  # For each factor of e by which the model doubts that they imply a defeat.
DENIAL_WORTH = 0.08  # Denying what is wanted counts for little: any change of subject seems to.
SAME_TOPIC = 0.3  # And below this closeness, for nothing.
NOISE = 0.02  # The model gives this chance to almost anything.
WORTH_INFERRING, WORTH_PRESSING = 0.42, 0.55  # Scores at which two defeats are tried, and four.
BEYOND_RESCUE = 0.7  # From this score on, it is no help that they also say what is wanted.
ADVERSE = {Length.SHORT: 0.27, Length.MEDIUM: 0.29, Length.LONG: 0.44}
CLAUSE_SHARE = 0.8  # The rest of a clause's leaning is that of its sentence.
CLAUSES_WEIGHED = 4
LONG_SENTENCES_WEIGHED = 24


def chance_met(meaning: Meaning, query: Query, text: str) -> float:
    """The chance that these words make one of the statements that meet the requirement."""
    chance = 0.0
    for _, statement in meaning.nearest(text, query.criteria.meets):
        chance = max(chance, meaning.infer(text, statement).implies)
        if chance >= IMPLIED:
            break
    return chance


def mild_admissions(
    meaning: Meaning, query: Query, said: Sequence[Passage], explained: Container[Passage]
) -> Iterator[tuple[Passage, str]]:
    """Sentences, and the words in them, that count against it with no alarming word."""
    length = Length.of(said)
    for passage, words in _worth_weighing(said, length) if meaning.can_infer else ():
        own, whole = leaning(meaning, words), leaning(meaning, passage.claim.text)
        if own and whole:
            leans = CLAUSE_SHARE * own.adverse + (1 - CLAUSE_SHARE) * whole.adverse
            leans -= EXCUSED * (passage in explained or bool(HEDGE.search(words)))
            if _is_adverse(meaning, query, words, leans, length):
                yield passage, words


def _worth_weighing(said: Sequence[Passage], length: Length) -> list[tuple[Passage, str]]:
    """Sentences, and clauses apart from them, since sound words drown an adverse clause."""

    def by_wording(piece: tuple[Passage, str]) -> float:
        return -by_terms(piece[1]).adverse

    whole = sorted(((p, p.claim.text) for p in said if p.is_sentence), key=by_wording)
    parts = sorted(((p, clause) for p, text in whole for clause in clauses(text)), key=by_wording)
    most = LONG_SENTENCES_WEIGHED if length is Length.LONG else None
    return whole[:most] + parts[:CLAUSES_WEIGHED]


def _is_adverse(meaning: Meaning, query: Query, text: str, leans: float, length: Length) -> bool:
    """Two weak signs together: words lean adverse, and the model half hears a defeat in them."""
    nearest = meaning.nearest(text, query.criteria.defeats)
    nearer = nearest[0][0] - meaning.best(text, query.criteria.meets or query.wanted)
    score = leans + NEARER_DEFEAT * nearer
    if score < WORTH_INFERRING:
        return False
    needed = max(NOISE, math.exp((ADVERSE[length] - score) / UNINFERRED))
    chance = 0.0
    for _, defeat in nearest[: 2 if score < WORTH_PRESSING else 4]:
        if (chance := meaning.infer(text, defeat).implies) >= needed:
            break
    if chance < needed and needed > DENIAL_WORTH:
        return False
    for closeness, wanted in meaning.nearest(text, query.criteria.meets)[:1]:
        met = meaning.infer(text, wanted)
        if met.implies >= max(chance, IMPLIED) and score < BEYOND_RESCUE:
            return False
        chance = max(chance, DENIAL_WORTH * met.denies * (closeness >= SAME_TOPIC))
    return chance >= needed
