"""Looks for the sentence that counts against a requirement."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from reviews.pipeline.engines.local import signs
from reviews.pipeline.engines.local.leaning import leaning
from reviews.pipeline.engines.local.meaning import Meaning
from reviews.pipeline.engines.local.passages import Passage
from reviews.pipeline.engines.local.query import Query
from reviews.pipeline.engines.local.search import Search
from reviews.pipeline.engines.local.verdict import DOUBTFUL, LIKELY, SURE, Verdict
from reviews.pipeline.engines.local.weighing import IMPLIED, Length, chance_met, mild_admissions
from reviews.pipeline.engines.local.wording import NEGATION, Form, asserted
from reviews.pipeline.engines.local.words import shares
from reviews.pipeline.evidence import Stance

# The model hears a denial in any change of subject, so one counts only in much the same words.
DENIED, SAME_SUBJECT, SAME_WORDS = 0.9, 0.45, 0.5
SENTENCES_WEIGHED = 4
THE_WHOLE_THING = 0.6  # Closeness at which what was left undone is the very thing asked for.
LONGEST_NAME = 5  # Words. A line so short, with no alarming word, only names something.
# The closeness below which a sentence is not about a statement, and the model's view is noise.
RELATED = {Length.SHORT: 0.15, Length.MEDIUM: 0.4, Length.LONG: 0.45}
# In a fuller answer, a sentence with no alarming word must also have some of the statement's.
SHARED_WORDS = {Length.SHORT: 0.0, Length.MEDIUM: 0.5, Length.LONG: 0.7}
HARMLESS = 0.42  # Words that lean this much more sound than adverse admit nothing without an alarm.


def objections(search: Search, query: Query, answer: Sequence[Passage]) -> list[Verdict]:
    """What counts against the requirement in the section that is meant to answer it."""
    meaning, length, defeats = search.meaning, Length.of(answer), query.criteria.defeats
    worded = [p for p in answer if p.claim.form not in (Form.UNTICKED, Form.BARE_NO, Form.BARE_YES)]
    explained = {
        p for at, p in enumerate(worded) if _is_explained(query, worded[at : at + 2], length)
    }
    said = [passage for passage in worded if passage not in explained]
    suspects = {
        passage: clause
        for passage in said
        if (clause := _suspect_clause(meaning, query, passage.claim.text, length))
    }
    weighed = search.hits(defeats, list(suspects))[:SENTENCES_WEIGHED]
    if length is not Length.LONG:
        unclear = [p for p in said if _may_repeat_a_defeat(meaning, query, p.claim.text, length)]
        weighed += search.hits(defeats, unclear, len(unclear))[:SENTENCES_WEIGHED]
    found: dict[Passage, tuple[float, str]] = {}
    for _, passage in weighed:
        if defeat := _defeat(meaning, query, passage.claim.text, length):
            is_plain = passage in suspects and length is not Length.LONG
            is_sure = is_plain and not signs.LONG_AGO.search(passage.text)
            found[passage] = SURE if is_sure else LIKELY, _admits(defeat)
    for passage in said:
        if length is Length.LONG and not asserted(signs.GRAVE, passage.claim.text):
            continue
        if doubt := _doubt(meaning, query, passage.claim.text, suspects.get(passage, "")):
            found.setdefault(passage, (DOUBTFUL, doubt))
    if defeats and not found and not query.requirement.fields:
        for passage, words in mild_admissions(meaning, query, worded, explained):
            found.setdefault(passage, (DOUBTFUL, _may_count(words)))
    verdicts = [Verdict(Stance.CONTRADICTS, *why, passage.spans) for passage, why in found.items()]
    return sorted(verdicts, key=lambda verdict: -verdict.confidence)


def admissions(search: Search, query: Query, passages: Sequence[Passage]) -> Iterator[Verdict]:
    """What counts against it elsewhere. A mere negative there answers some other requirement."""
    suspects = [
        p
        for p in passages
        if p.is_sentence and _alarm(query, p.claim.text) and not signs.BACKGROUND.search(p.text)
    ]
    for _, passage in search.hits(query.criteria.defeats, suspects, SENTENCES_WEIGHED):
        if defeat := _defeat(search.meaning, query, passage.claim.text, Length.MEDIUM):
            yield Verdict(Stance.CONTRADICTS, DOUBTFUL, _admits(defeat), passage.spans, False)


def as_clause(statement: str) -> str:
    """A statement of the checklist, to stand inside a sentence and never pass for a quote."""
    opening = statement[:1] if statement[1:2].isupper() else statement[:1].lower()
    return opening + statement[1:].rstrip(".")


def _admits(defeat: str) -> str:
    return f"The document seems to admit that {as_clause(defeat)}."


def _may_count(words: str) -> str:
    return f"The words “{words.rstrip('.')}” may count against the requirement."


def _may_repeat_a_defeat(meaning: Meaning, query: Query, text: str, length: Length) -> bool:
    anchored = any(shares(text, s)[0] >= SHARED_WORDS[length] for s in query.criteria.defeats)
    return anchored and not _is_harmless(meaning, text)


def _is_harmless(meaning: Meaning, text: str) -> bool:
    leans = leaning(meaning, text)
    return leans is not None and leans.sound - leans.adverse >= HARMLESS


def _doubt(meaning: Meaning, query: Query, text: str, clause: str) -> str:
    """Why a person should read a sentence that makes none of the defeating statements, or ""."""
    if clause:
        return _may_count(clause)
    if not query.requirement.fields and signs.overallocates(text):
        return "The shares in the answer add up to more than 100%."
    if statement := _denied(meaning, query, text):
        return f"The answer seems to deny that {as_clause(statement)}."
    return ""


def _denied(meaning: Meaning, query: Query, text: str) -> str:
    """The wanted statement that a sentence turns round, by adding a "not" or dropping one."""
    for closeness, statement in meaning.nearest(text, query.criteria.meets):
        opposed = bool(NEGATION.search(text)) != bool(NEGATION.search(statement))
        alike = closeness >= SAME_SUBJECT and shares(text, statement)[0] >= SAME_WORDS
        if opposed and alike and meaning.infer(text, statement).denies >= DENIED:
            return statement if chance_met(meaning, query, text) < IMPLIED else ""
    return ""


def _alarm(query: Query, text: str) -> str:
    alert = "" if signs.EXCLUSIVE.search(text) else asserted(query.alerts, text)
    return alert or _trouble(text)


@lru_cache(5_000)  # Every requirement asks this of every sentence.
def _trouble(text: str) -> str:
    return asserted(signs.TROUBLE, text) or asserted(signs.GRAVE, text)


def _denies_only_trouble(query: Query, text: str) -> bool:
    """As in 'No penalty was imposed', where each denial is of the alarming word just after it."""
    following = [" ".join(text[no.end() :].split()[:3]) for no in NEGATION.finditer(text)]
    return all(query.alerts.search(words) or signs.TROUBLE.search(words) for words in following)


def _is_explained(query: Query, passages: Sequence[Passage], length: Length) -> bool:
    """Whether a sentence, read with the one after it, is no admission though it may look so."""
    text, following = passages[0].claim.text, passages[-1].claim.text
    if asserted(signs.GRAVE, text):
        return False
    if signs.HISTORIC.search(text) and not signs.RECENT.search(text):
        return True
    if query.criteria.negative_is_complete and not asserted(signs.TROUBLE, text):
        # A disclosure is meant to name its risks, and to say why something was not needed.
        remedied = any(asserted(signs.MITIGATED, words) for words in (text, following))
        excused = signs.EXCUSED.search(text) and NEGATION.search(text) and not _alarm(query, text)
        if remedied or excused:
            return True
    if len(passages) > 1 and asserted(signs.REPLIED, following):
        return True
    return length is not Length.SHORT and bool(signs.BACKGROUND.search(text))


def _suspect_clause(meaning: Meaning, query: Query, text: str, length: Length) -> str:
    """The clause that makes a sentence look like an admission, or ""."""
    if clause := _alarm(query, text):
        # "The loan was refused" has a word of trouble, and is just what additionality needs.
        is_mild = not (asserted(query.alerts, text) or asserted(signs.GRAVE, text))
        excused = is_mild and query.criteria.defeats and _is_harmless(meaning, text)
        return "" if excused and _is_harmless(meaning, clause) else clause
    clause = asserted(signs.NOT_DONE, text)
    if not clause or signs.REPORTED.search(text):
        return ""
    # A fuller answer names steps that it skipped, beside those that it took.
    against = query.criteria.defeats or query.wanted
    if length is not Length.SHORT and meaning.best(text, against) < THE_WHOLE_THING:
        return ""
    if query.criteria.defeats and _is_harmless(meaning, text):
        return ""
    # A negative can be the answer itself, as "no harm was done" is.
    is_answer = query.criteria.negative_is_complete and chance_met(meaning, query, text) >= IMPLIED
    return "" if is_answer and not _defeat(meaning, query, text, length) else clause


def _defeat(meaning: Meaning, query: Query, text: str, length: Length) -> str:
    """The defeating statement that a sentence makes, or ""."""
    alarming = bool(_alarm(query, text))
    is_denial = bool(NEGATION.search(text)) and not alarming
    if len(text.split()) <= LONGEST_NAME and text.istitle() and not alarming:
        return ""
    if is_denial and _denies_only_trouble(query, text):
        return ""
    nearest = meaning.nearest(text, query.criteria.defeats)
    for closeness, statement in nearest if length is Length.SHORT else nearest[:2]:
        anchored = alarming or shares(text, statement)[0] >= SHARED_WORDS[length]
        # The model tends to hear "objections were ignored" in "nobody objected".
        opposed = is_denial and not NEGATION.search(statement)
        if closeness < RELATED[length] or opposed or not anchored:
            continue
        chance = meaning.infer(text, statement).implies
        # Words can seem to say both. An alarming one then tips the scale.
        if chance >= IMPLIED and (alarming or chance_met(meaning, query, text) < IMPLIED):
            return statement
    return ""
