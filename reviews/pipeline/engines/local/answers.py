"""Finds where a document answers a requirement, and has the judge weigh each of its parts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from reviews.pipeline.engines.local import word_lists
from reviews.pipeline.engines.local.questions import Questions
from reviews.pipeline.evidence import Stance
from reviews.pipeline.models.interfaces import AnswerQuestion, Judgement
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.text.search import Hit, Search
from reviews.pipeline.values.declarations import declared

# Thresholds on the search's scores, and then on the judge's chances. See docs/answers.md.
NEAR = 0.18  # Below this, a window is not even near the subject.
ON_THE_SUBJECT = 0.5  # What a supplementary document must reach.
READ_WITHIN = 0.15  # Of the best window's score.
ANSWERS_WITHIN = 0.12  # A window further off can count against a requirement, but not for it.
WINDOWS_READ, WINDOWS_OF_ONE_SECTION, SECTIONS_SHOWN = 4, 5, 3
CLOSE_TO_A_DEFEAT = 0.55
EMPTY_SECTION_HEADING = 0.75
SHOWN = 0.6
OBJECTS = 0.5
OBJECTS_FROM_AFAR = 0.8
DEFEATED = 0.7
SURE_ENOUGH_TO_FAIL = 0.9
LIKELY = 0.7  # The confidence of an objection that a person must confirm.
DEFEATS_AT_ONCE = 6


@dataclass
class Note:
    """What some words do for a requirement."""

    passage: Passage
    stance: Stance
    confidence: float
    reason: str
    primary: bool = False
    parts: list[str] = field(default_factory=list)
    declares: dict[str, str] = field(default_factory=dict)


class Answer:
    """One document's answer to one requirement."""

    def __init__(self, search: Search, questions: Questions, least_score: float) -> None:
        self._search, self._questions = search, questions
        self._all = search.hits(questions.query) if least_score < math.inf else []
        self.hits = _worth_reading(self._all, least_score, least_score < ON_THE_SUBJECT)
        self._is_main = least_score < ON_THE_SUBJECT

    def notes(self) -> list[Note]:
        """Objections first, then what shows a part, then where else a person might look."""
        found = [*self._empty_section(), *self._defeats()]
        if self._questions.parts and self._search.models.can_judge:
            found += self._on_parts()
        found += self._declarations()
        found += self._on_word_lists(found)
        return found + list(self._likeliest(found))

    def _judge(self, hit: Hit, statements: Sequence[str], topic: str = "") -> Judgement:
        sentences = tuple(passage.labelled_text for passage in hit.window.passages)
        question = AnswerQuestion(hit.window.heading, sentences, topic, tuple(statements))
        return self._search.models.judge.judge(question)

    def _is_primary(self, hit: Hit) -> bool:
        return bool(self.hits) and _is_where_it_answers(hit, self.hits[0])

    def _on_parts(self) -> Iterator[Note]:
        parts, topic = self._questions.parts, self._questions.requirement.category
        judged = [(hit, self._judge(hit, parts, topic)) for hit in self.hits]
        shown: dict[str, Note] = {}
        for index, part in enumerate(parts):
            answering = [(hit, j) for hit, j in judged if self._is_primary(hit)]
            best = max(answering, key=lambda each: each[1].statements[index].shown, default=None)
            if best and (chance := best[1].statements[index].shown) >= SHOWN:
                passage = self._passage(best[0], [s.shown for s in best[1].sentences], part)
                shown[part] = Note(
                    passage, Stance.SUPPORTS, chance, f"It shows: {part}", True, [part]
                )
        for hit, judgement in judged:
            yield from self._objections(hit, judgement, settled=len(shown) == len(parts))
        yield from shown.values() if len(shown) == len(parts) else self._met() or shown.values()

    def _objections(self, hit: Hit, judgement: Judgement, *, settled: bool) -> Iterator[Note]:
        primary, parts = self._is_primary(hit), self._questions.parts
        least = OBJECTS if primary and self._is_main else OBJECTS_FROM_AFAR
        for verdict, stance, words in (
            ("contradicted", Stance.CONTRADICTS, "The document seems to go against this"),
            ("put_off", Stance.UNANSWERED, "The document puts this off"),
        ):
            chances = [getattr(each, verdict) for each in judgement.statements]
            if max(chances) >= least and (primary or stance is Stance.CONTRADICTS):
                against = [p for p, chance in zip(parts, chances, strict=True) if chance >= least]
                of_sentences = [getattr(each, verdict) for each in judgement.sentences]
                sure = hit is self.hits[0] and not settled and max(chances) >= SURE_ENOUGH_TO_FAIL
                yield Note(
                    hit.window.passages[int(np.argmax(of_sentences))],
                    stance,
                    max(chances) if sure else min(max(chances), LIKELY),
                    f"{words}: {' '.join(against)}",
                    primary,
                    against,
                )

    def _met(self) -> list[Note]:
        """By a statement that the checklist accepts for the whole requirement."""
        meets = self._questions.meets
        for hit in filter(self._is_primary, self.hits[:2]):
            if self._questions.criteria.negative_is_complete and self._is_a_bare_no(hit):
                reason = "The answer is that there is none."
                return [Note(hit.window.passages[0], Stance.SUPPORTS, LIKELY, reason, True)]
            for statement in meets:
                judgement = self._judge(hit, [statement])
                if (chance := judgement.statements[0].shown) >= SHOWN:
                    passage = self._passage(hit, [s.shown for s in judgement.sentences], statement)
                    return [Note(passage, Stance.SUPPORTS, chance, f"It shows: {statement}", True)]
        return []

    def _is_a_bare_no(self, hit: Hit) -> bool:
        text = " ".join(passage.text for passage in hit.window.passages)
        return len(text.split()) <= 3 and self._search.models.closeness([text], ["None."])[0] > 0.75

    def _defeats(self) -> Iterator[Note]:
        """In the answer itself, and wherever else a sentence is close to a defeat."""
        defeats = self._questions.defeats
        if not defeats or not self._all or not self._search.models.can_judge:
            return
        closeness = self._search.closeness(defeats)
        close = [at for at in closeness.argsort()[::-1][:2] if closeness[at] >= CLOSE_TO_A_DEFEAT]
        afar = [h for h in self._all if any(h.window.holds(at) for at in close) and self._is_main]
        for hit in dict.fromkeys([*filter(self._is_primary, self.hits[:2]), *afar]):
            texts = [passage.labelled_text for passage in hit.window.passages]
            nearest = self._search.models.closeness(defeats, texts).argsort()[::-1]
            asked = [defeats[at] for at in nearest[:DEFEATS_AT_ONCE]]
            judgement = self._judge(hit, asked)
            chance, defeat = max(zip((s.shown for s in judgement.statements), asked, strict=True))
            if chance >= (DEFEATED if self._is_primary(hit) else OBJECTS_FROM_AFAR):
                passage = self._passage(hit, [s.shown for s in judgement.sentences], defeat)
                reason = f"The document seems to admit this: {defeat}"
                yield Note(passage, Stance.CONTRADICTS, LIKELY, reason, self._is_primary(hit))

    def _declarations(self) -> Iterator[Note]:
        language, can_judge = self._search.language, self._search.models.can_judge
        for declaration in self._questions.declarations:
            for hit in filter(self._is_primary, self.hits[:2]):
                judgement = self._judge(hit, [declaration.statement])
                verdicts = judgement.statements[0]
                spelt = {
                    p: declared(p.text, declaration.phrases, language) for p in hit.window.passages
                }
                passage = next((p for p, phrase in spelt.items() if phrase), None)
                is_undisputed = max(verdicts.contradicted, verdicts.put_off) < OBJECTS
                if verdicts.shown >= SHOWN or (passage and (is_undisputed or not can_judge)):
                    shown = [s.shown for s in judgement.sentences]
                    passage = passage or self._passage(hit, shown, declaration.statement)
                    phrase = spelt[passage] or declaration.phrases[0]
                    reason = f"It declares the {declaration.title} as “{phrase}”."
                    confidence = max(verdicts.shown, LIKELY)
                    yield Note(
                        passage,
                        Stance.SUPPORTS,
                        confidence,
                        reason,
                        True,
                        [],
                        {declaration.field: phrase},
                    )
                    break

    def _on_word_lists(self, found: Sequence[Note]) -> Iterator[Note]:
        answer = [p for hit in self.hits if self._is_primary(hit) for p in hit.window.passages]
        if any(note.stance is Stance.SUPPORTS for note in found) and self._is_main:
            doubt = word_lists.doubt(self._questions, answer, self._search.language)
            if doubt:
                yield Note(doubt[0], Stance.UNCLEAR, LIKELY, doubt[1], True)

    def _empty_section(self) -> Iterator[Note]:
        """The section that is most plainly meant for the answer has none."""
        search = self._search
        if not search.empty_sections or not self._is_main:
            return
        closeness = search.heading_closeness(self._questions.query)
        best = int(closeness.argmax())
        filled = [c for at, c in enumerate(closeness) if at not in search.empty_sections]
        if closeness[best] >= EMPTY_SECTION_HEADING and closeness[best] > max(filled, default=0):
            reason = f"The section “{search.reading.sections[best].name}” is empty."
            if heading := search.heading_of(best):
                yield Note(heading, Stance.UNANSWERED, float(closeness[best]), reason, True)

    def _likeliest(self, found: Sequence[Note]) -> Iterator[Note]:
        cited = {note.passage.section for note in found}
        for hit in self.hits if self._is_main else self.hits[: not found]:
            if hit.window.section not in cited and len(cited) < SECTIONS_SHOWN:
                cited.add(hit.window.section)
                passage = self._passage(hit, [], self._questions.requirement.requirement_text)
                confidence, primary = min(hit.score, LIKELY), hit is self.hits[0]
                yield Note(passage, Stance.CONTEXT, confidence, "It is on the subject.", primary)

    def _passage(self, hit: Hit, chances: Sequence[float], statement: str) -> Passage:
        """The one that the judge points to and that is closest to the statement."""
        texts = [passage.labelled_text for passage in hit.window.passages]
        scores = self._search.models.closeness(texts, [statement]) + np.array(chances or 0)
        return hit.window.passages[int(scores.argmax())]


def _worth_reading(hits: Sequence[Hit], least_score: float, in_full: bool) -> list[Hit]:
    if not hits or hits[0].score < least_score:
        return []
    best = hits[0]
    near = [hit for hit in hits if hit.score >= max(least_score, best.score - READ_WITHIN)]
    if not in_full:
        return near[:1]
    section = best.window.section
    same = [hit for hit in hits if section is not None and hit.window.section == section]
    others = [hit for hit in near if hit not in same][: WINDOWS_READ - bool(same)]
    return sorted([*same[:WINDOWS_OF_ONE_SECTION], *others], key=lambda hit: -hit.score)


def _is_where_it_answers(hit: Hit, best: Hit) -> bool:
    same_section = hit.window.section is not None and hit.window.section == best.window.section
    return same_section or hit.score >= best.score - ANSWERS_WITHIN
