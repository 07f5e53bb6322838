"""Finds where a document answers a requirement, and gathers what its words do for it."""

from collections.abc import Iterator, Sequence

from documents.reading.model import Role
from reviews.pipeline.engines.local import word_lists
from reviews.pipeline.engines.local.notes import LIKELY, Note, cited_passage, judge
from reviews.pipeline.engines.local.parts import OBJECTS, Parts, least_to_object
from reviews.pipeline.engines.local.questions import Questions
from reviews.pipeline.engines.local.windows import Depth, Windows
from reviews.pipeline.evidence import Stance
from reviews.pipeline.models.interfaces import AnswerQuestion
from reviews.pipeline.text.placeholders import is_placeholder
from reviews.pipeline.text.search import Hit, Search
from reviews.pipeline.values.declarations import declared

SECTIONS_SHOWN = 3
EMPTY_SECTION_HEADING = 0.75
# Thresholds on the judge's chances, set on development cases.
DECLARED = 0.6
DEFEATED = 0.75
DEFEATS_AT_ONCE = 4
NEAR_A_DEFEAT = 0.35  # The judge is not asked about one that no sentence is this close to.


class Answer:
    """One document's answer to one requirement."""

    def __init__(self, search: Search, questions: Questions, depth: Depth) -> None:
        self._search, self._questions = search, questions
        self._windows = Windows(search, questions.query, depth)
        self.hits, self._in_full = self._windows.hits, self._windows.in_full

    def notes(self) -> list[Note]:
        """Objections first, then what shows a part, then where else a person might look."""
        found = [*self._empty_section(), *self._placeholder(), *self._defeats()]
        if self._questions.parts and self._search.models.can_judge:
            found += Parts(self._search, self._questions, self._windows).notes()
        found += self._declarations()
        found += self._on_word_lists(found)
        return found + list(self._likeliest(found))

    def _defeats(self) -> Iterator[Note]:
        """In the answer itself, and wherever else a sentence is close to a defeat."""
        defeats, models = self._questions.defeats, self._search.models
        if not defeats or not models.can_judge:
            return
        for hit in dict.fromkeys([*self._windows.likeliest, *self._windows.near(defeats)]):
            passages = models.as_passages([each.subject_text for each in hit.window.passages])
            near = (models.as_questions(defeats) @ passages.T).max(axis=1)
            asked = [
                defeats[at]
                for at in near.argsort()[::-1][:DEFEATS_AT_ONCE]
                if near[at] >= NEAR_A_DEFEAT
            ]
            if asked and (note := self._admission(hit, asked)):
                yield note

    def _admission(self, hit: Hit, defeats: Sequence[str]) -> Note | None:
        """The window must show a defeat, and so must one of its sentences by itself."""
        judgement, primary = judge(self._search, hit, defeats), self._windows.answers(hit)
        chance, defeat = max(zip((s.shown for s in judgement.statements), defeats, strict=True))
        if chance < least_to_object(self._windows, hit, DEFEATED):
            return None
        passage = cited_passage(
            self._search, hit, [each.shown for each in judgement.sentences], defeat
        )
        alone = AnswerQuestion(hit.window.heading, (passage.text,), "", (defeat,))
        if self._search.models.judge.judge(alone).statements[0].shown < DEFEATED:
            return None
        reason = f"The document seems to admit this: {defeat}"
        return Note(passage, Stance.CONTRADICTS, LIKELY, reason, primary)

    def _declarations(self) -> Iterator[Note]:
        language, can_judge = self._search.language, self._search.models.can_judge
        for declaration in self._questions.declarations:
            for hit in self._windows.likeliest:
                judgement = judge(self._search, hit, [declaration.statement])
                verdicts = judgement.statements[0]
                spelt = {
                    p: declared(p.text, declaration.phrases, language) for p in hit.window.passages
                }
                passage = next((p for p, phrase in spelt.items() if phrase), None)
                is_undisputed = max(verdicts.contradicted, verdicts.put_off) < OBJECTS
                if verdicts.shown >= DECLARED or (passage and (is_undisputed or not can_judge)):
                    shown = [s.shown for s in judgement.sentences]
                    passage = passage or cited_passage(
                        self._search, hit, shown, declaration.statement
                    )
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
        if any(note.stance is Stance.SUPPORTS for note in found) and self._in_full:
            doubt = word_lists.doubt(self._questions, answer, self._search.language)
            if doubt:
                yield Note(doubt[0], Stance.UNCLEAR, LIKELY, doubt[1], True)

    def _empty_section(self) -> Iterator[Note]:
        """The section that is most plainly meant for the answer has none."""
        search = self._search
        if not self._in_full or not (blank := {*search.empty_sections, *search.placeholders}):
            return
        closeness = search.heading_closeness(self._questions.query)
        best = int(closeness.argmax())
        filled = [c for at, c in enumerate(closeness) if at not in blank]
        if closeness[best] >= EMPTY_SECTION_HEADING and closeness[best] > max(filled, default=0):
            fault = "holds only a placeholder" if best in search.placeholders else "is empty"
            reason = f"The section “{search.reading.sections[best].name}” {fault}."
            if cited := search.placeholders.get(best) or search.heading_of(best):
                yield Note(cited, Stance.UNANSWERED, float(closeness[best]), reason, True)

    def _placeholder(self) -> Iterator[Note]:
        """Whatever else the answer says, a line of it is still to be written."""
        if not (self._in_full and self.hits):
            return
        window = self.hits[0].window
        if window.section not in self._search.placeholders:
            for each in window.passages:
                if each.role is Role.ANSWER and is_placeholder(each.text, self._search.models):
                    reason = "The answer still holds a placeholder."
                    yield Note(each, Stance.UNCLEAR, LIKELY, reason, True)

    def _likeliest(self, found: Sequence[Note]) -> Iterator[Note]:
        if found and not self._in_full:
            return
        cited = {note.passage.section for note in found}
        for hit in self.hits:
            if hit.window.section not in cited and len(cited) < SECTIONS_SHOWN:
                cited.add(hit.window.section)
                passage = cited_passage(
                    self._search, hit, [], self._questions.requirement.requirement_text
                )
                confidence, primary = min(hit.score, LIKELY), hit is self.hits[0]
                yield Note(passage, Stance.CONTEXT, confidence, "It is on the subject.", primary)
