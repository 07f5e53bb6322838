"""Finds where a document answers a requirement, and has the judge weigh each of its parts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from documents.reading.model import Role
from reviews.pipeline.engines.local import word_lists
from reviews.pipeline.engines.local.questions import Questions
from reviews.pipeline.engines.local.windows import Windows
from reviews.pipeline.evidence import Stance
from reviews.pipeline.models.interfaces import AnswerQuestion, Judgement
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.text.search import Hit, Search
from reviews.pipeline.values.declarations import declared

SECTIONS_SHOWN = 3
EMPTY_SECTION_HEADING = 0.75
# Thresholds on the judge's chances. See docs/answers.md.
SHOWN = 0.6
SHOWN_IN_PASSING = 0.8  # By a supplementary document.
OBJECTS = 0.5
OBJECTS_FROM_AFAR = 0.8
DEFEATED = 0.6
SURE_ENOUGH_TO_FAIL = 0.9
LIKELY = 0.7  # The confidence of an objection that a person must confirm.
DEFEATS_AT_ONCE = 4
NEAR_A_DEFEAT = 0.35  # The judge is not asked about one that no sentence is this close to.
LONG_DOCUMENT = 40  # Windows. In a shorter one, the first few that are read hold the answer.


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
        self._windows = Windows(search, questions.query, least_score)
        self.hits, self._is_main = self._windows.hits, self._windows.in_full

    def notes(self) -> list[Note]:
        """Objections first, then what shows a part, then where else a person might look."""
        found = [*self._empty_section(), *self._defeats()]
        if self._questions.parts and self._search.models.can_judge:
            found += self._on_parts()
        found += self._declarations()
        found += self._on_word_lists(found)
        return found + list(self._likeliest(found))

    def _judge(self, hit: Hit, statements: Sequence[str], topic: str = "") -> Judgement:
        sentences = tuple(passage.text for passage in hit.window.passages)
        question = AnswerQuestion(hit.window.heading, sentences, topic, tuple(statements))
        return self._search.models.judge.judge(question)

    def _on_parts(self) -> Iterator[Note]:
        parts, topic = self._questions.parts, self._questions.requirement.category
        judged = {hit: self._judge(hit, parts, topic) for hit in self.hits}
        answering = list(filter(self._windows.answers, self.hits))
        shown: dict[str, Note] = {}
        for part in parts:
            note = self._showing(part, {hit: judged[hit] for hit in answering})
            if not note and (len(parts) > 1 or len(self._search.windows) > LONG_DOCUMENT):
                more = self._windows.more_for(part, answering)
                judged |= {hit: self._judge(hit, parts, topic) for hit in more}
                note = self._showing(part, {hit: judged[hit] for hit in more})
            shown |= {part: note} if note else {}
        settled = len(shown) == len(parts)
        met = [] if settled else self._met()
        for hit, judgement in judged.items():
            # The reason why the parts do not apply goes against them.
            if not any(
                note.passage in hit.window.passages
                for note in met
                if self._questions.criteria.parts
            ):
                yield from self._objections(hit, judgement, settled=settled)
        yield from met or shown.values()

    def _showing(self, part: str, judged: dict[Hit, Judgement]) -> Note | None:
        index = self._questions.parts.index(part)
        chances = {hit: judgement.statements[index].shown for hit, judgement in judged.items()}
        least = SHOWN if self._is_main else SHOWN_IN_PASSING
        # Of the windows that show it, the one closest to the requirement is cited.
        for hit in (hit for hit, chance in chances.items() if chance >= least):
            passage = self._passage(hit, [each.shown for each in judged[hit].sentences], part)
            if passage.role is not Role.PICTURE:  # Labels on a map make no statement.
                return Note(
                    passage, Stance.SUPPORTS, chances[hit], f"It shows: {part}", True, [part]
                )
        return None

    def _objections(self, hit: Hit, judgement: Judgement, *, settled: bool) -> Iterator[Note]:
        primary, parts = self._windows.answers(hit), self._questions.parts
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
        for hit in self._windows.likeliest:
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
        defeats, models = self._questions.defeats, self._search.models
        if not defeats or not models.can_judge:
            return
        for hit in dict.fromkeys([*self._windows.likeliest, *self._windows.near(defeats)]):
            near = models.closeness(defeats, [each.labelled_text for each in hit.window.passages])
            asked = [
                defeats[at]
                for at in near.argsort()[::-1][:DEFEATS_AT_ONCE]
                if near[at] >= NEAR_A_DEFEAT
            ]
            if asked and (note := self._admission(hit, asked)):
                yield note

    def _admission(self, hit: Hit, defeats: Sequence[str]) -> Note | None:
        """The window must show a defeat, and so must one of its sentences by itself."""
        judgement, primary = self._judge(hit, defeats), self._windows.answers(hit)
        chance, defeat = max(zip((s.shown for s in judgement.statements), defeats, strict=True))
        if chance < (DEFEATED if primary else OBJECTS_FROM_AFAR):
            return None
        passage = self._passage(hit, [each.shown for each in judgement.sentences], defeat)
        alone = AnswerQuestion(hit.window.heading, (passage.text,), "", (defeat,))
        if self._search.models.judge.judge(alone).statements[0].shown < DEFEATED:
            return None
        reason = f"The document seems to admit this: {defeat}"
        return Note(passage, Stance.CONTRADICTS, LIKELY, reason, primary)

    def _declarations(self) -> Iterator[Note]:
        language, can_judge = self._search.language, self._search.models.can_judge
        for declaration in self._questions.declarations:
            for hit in self._windows.likeliest:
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
        answer = [p for hit in self.hits if self._windows.answers(hit) for p in hit.window.passages]
        if any(note.stance is Stance.SUPPORTS for note in found) and self._is_main:
            doubt = word_lists.doubt(self._questions, answer, self._search.language)
            if doubt:
                yield Note(doubt[0], Stance.UNCLEAR, LIKELY, doubt[1], True)

    def _empty_section(self) -> Iterator[Note]:
        """The section that is most plainly meant for the answer has none."""
        search = self._search
        if not self._is_main or not (blank := {*search.empty_sections, *search.placeholders}):
            return
        closeness = search.heading_closeness(self._questions.query)
        best = int(closeness.argmax())
        filled = [c for at, c in enumerate(closeness) if at not in blank]
        if closeness[best] >= EMPTY_SECTION_HEADING and closeness[best] > max(filled, default=0):
            fault = "holds only a placeholder" if best in search.placeholders else "is empty"
            reason = f"The section “{search.reading.sections[best].name}” {fault}."
            if cited := search.placeholders.get(best) or search.heading_of(best):
                yield Note(cited, Stance.UNANSWERED, float(closeness[best]), reason, True)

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
