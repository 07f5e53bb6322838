"""What one document's answer does for each part of a requirement. See docs/answers.md."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from documents.reading.model import Role
from reviews.pipeline.engines.local.notes import LIKELY, Note, cited_passage, judge
from reviews.pipeline.engines.local.questions import Questions
from reviews.pipeline.engines.local.windows import Windows
from reviews.pipeline.evidence import Stance
from reviews.pipeline.models.interfaces import Judgement, chance_of, log_odds
from reviews.pipeline.text.search import Hit, Search

# Thresholds on the judge's chances, set on development cases.
SHOWN = 0.8
SHOWN_IN_PASSING = 0.88  # By a supplementary document.
OBJECTS = 0.5
OBJECTS_FROM_AFAR = 0.8
OBJECTS_IN_PASSING = 0.95
SURE_ENOUGH_TO_FAIL = 0.9
# One sentence can spoil an answer whose other sentences show every part.
SENTENCE_OBJECTS = {"contradicted": 0.7, "put_off": 0.7}
# Log odds for each unit of closeness beyond the usual: the window's, and its best sentence's.
CLOSENESS_WEIGHT, USUAL_CLOSENESS = 2.0, 1.05
MOST_SAY = 1.2
# These are compared by meaning, so they serve in any language.
_NONE, _NOT_APPLICABLE = ["None."], ["Not applicable.", "N/A"]
LONGEST_NO, MEANS_NO = 3, 0.75  # Words, and closeness.
_OBJECTIONS = (
    ("contradicted", Stance.CONTRADICTS, "The document seems to go against this"),
    ("put_off", Stance.UNANSWERED, "The document puts this off"),
)


def least_to_object(windows: Windows, hit: Hit, in_the_answer: float) -> float:
    """The further from the answer an objection stands, the surer the judge must be."""
    if not windows.in_full:
        return OBJECTS_IN_PASSING
    return in_the_answer if windows.answers(hit) else OBJECTS_FROM_AFAR


def _shown(judgement: Judgement, at: int) -> float:
    """A lone statement has two readings, its own and its best sentence's. Their mean counts."""
    own = judgement.statements[at].shown
    if len(judgement.statements) > 1:
        return own
    best = max(each.shown for each in judgement.sentences)
    return chance_of((log_odds(own) + log_odds(best)) / 2)


class Parts:
    def __init__(self, search: Search, questions: Questions, windows: Windows) -> None:
        self._search, self._questions, self._windows = search, questions, windows
        self._parts, self._topic = questions.parts, questions.requirement.category

    def notes(self) -> Iterator[Note]:
        """Objections first, then what shows each part."""
        judged = self._judged(self._windows.hits, self._parts)
        answering = {hit: judged[hit] for hit in filter(self._windows.answers, judged)}
        shown = {part: self._showing(part, self._parts, answering) for part in self._parts}
        lacking = [part for part, note in shown.items() if not note]
        met = self._met() if lacking else None
        if lacking and not met:
            further = self._further(lacking, list(answering))
            judged |= further
            for part in lacking:
                shown[part] = self._showing(part, self._parts, further) or self._alone(part)
        yield from self._bare_no()
        settled = bool(met) or all(shown.values())
        # The reason why the parts do not apply reads as if it went against them, and so, less
        # strongly, does the rest of its section.
        reason = met.passage if met and self._questions.criteria.parts else None
        for hit, judgement in judged.items():
            if not (reason and reason in hit.window.passages):
                is_beside = reason and reason.section == hit.window.section
                bar = OBJECTS_FROM_AFAR if is_beside else OBJECTS
                yield from self._objections(hit, judgement, bar, settled=settled)
        yield from [met] if met else filter(None, shown.values())

    def _further(self, lacking: Sequence[str], read: Sequence[Hit]) -> dict[Hit, Judgement]:
        """In a short document, a lone part was already looked for wherever it could be."""
        if len(self._parts) == 1 and not self._search.is_long:
            return {}
        hits = [hit for part in lacking for hit in self._windows.more_for(part, read)]
        return self._judged(list(dict.fromkeys(hits)), self._parts)

    def _judged(self, hits: Sequence[Hit], statements: Sequence[str]) -> dict[Hit, Judgement]:
        return {hit: judge(self._search, hit, statements, self._topic) for hit in hits}

    def _showing(
        self, statement: str, asked: Sequence[str], judged: Mapping[Hit, Judgement]
    ) -> Note | None:
        """Of the windows that show it, the one closest to the requirement is cited."""
        least = SHOWN if self._windows.in_full else SHOWN_IN_PASSING
        parts = [statement] if statement in self._parts else []
        for hit, judgement in judged.items():
            chance = self._chance(hit, statement, _shown(judgement, asked.index(statement)))
            if chance >= least:
                pointers = [each.shown for each in judgement.sentences]
                passage = cited_passage(self._search, hit, pointers, statement)
                if passage.role is not Role.PICTURE:  # Labels on a map make no statement.
                    reason = f"It shows: {statement}"
                    return Note(passage, Stance.SUPPORTS, chance, reason, True, parts)
        return None

    def _chance(self, hit: Hit, statement: str, shown: float) -> float:
        """The judge and the embedder err in different ways, so both have a say."""
        if not self._search.models.can_translate:
            return shown
        texts = [passage.subject_text for passage in hit.window.passages]
        closeness = hit.score + float(self._search.models.relevance(texts, [statement]).max())
        say = CLOSENESS_WEIGHT * (closeness - USUAL_CLOSENESS)
        chance = chance_of(log_odds(shown) + min(max(say, -MOST_SAY), MOST_SAY))
        return self._windows.weighed(chance, hit)

    def _alone(self, part: str) -> Note | None:
        """Among several parts, the judge can overlook one."""
        judged = self._judged(self._windows.likeliest if len(self._parts) > 1 else [], [part])
        return self._showing(part, [part], judged) or self._close_up(part)

    def _close_up(self, statement: str) -> Note | None:
        """In a long window, the judge can overlook the one sentence that matters."""
        sentences = self._windows.sentences_for(statement)
        return self._showing(statement, [statement], self._judged(sentences, [statement]))

    def _objections(
        self, hit: Hit, judgement: Judgement, usual_bar: float, *, settled: bool
    ) -> Iterator[Note]:
        primary, is_best = self._windows.answers(hit), hit is self._windows.hits[0]
        least = least_to_object(self._windows, hit, usual_bar)
        for verdict, stance, words in _OBJECTIONS:
            chances = [
                self._windows.weighed(getattr(each, verdict), hit) for each in judgement.statements
            ]
            of_sentences = [getattr(each, verdict) for each in judgement.sentences]
            is_spoilt = is_best and max(of_sentences) >= max(least, SENTENCE_OBJECTS[verdict])
            if is_spoilt or (max(chances) >= least and (primary or stance is Stance.CONTRADICTS)):
                bar = min(least, max(chances))
                against = [p for p, each in zip(self._parts, chances, strict=True) if each >= bar]
                sure = is_best and not settled and max(chances) >= SURE_ENOUGH_TO_FAIL
                yield Note(
                    hit.window.passages[int(np.argmax(of_sentences))],
                    stance,
                    max(chances) if sure else min(max(*chances, OBJECTS), LIKELY),
                    f"{words}: {' '.join(against)}",
                    primary,
                    against,
                )

    def _met(self) -> Note | None:
        """By a statement that the checklist accepts for the whole requirement."""
        likeliest = self._windows.likeliest
        for hit in (*likeliest, *self._windows.named):
            if self._is_a_complete_no(hit):
                reason = "The answer is that there is none."
                return Note(hit.window.passages[0], Stance.SUPPORTS, LIKELY, reason, True)
        for statement in self._questions.meets:
            judged = self._judged(likeliest, [statement])
            if note := self._showing(statement, [statement], judged) or self._close_up(statement):
                return note
        return None

    def _bare_no(self) -> Iterator[Note]:
        """Text elsewhere does not make up for an "N/A" where the answer should stand."""
        for hit in self._windows.named[:1]:
            is_bare = self._closeness_if_bare(hit, [*_NONE, *_NOT_APPLICABLE]) > MEANS_NO
            if is_bare and self._windows.is_best_named(hit) and not self._is_a_complete_no(hit):
                reason = f"The section “{hit.window.heading}” says no more than this."
                yield Note(hit.window.passages[0], Stance.UNCLEAR, LIKELY, reason, True)

    def _is_a_complete_no(self, hit: Hit) -> bool:
        """Where "None" answers the question, "Not applicable" still declines it."""
        if not self._questions.criteria.negative_is_complete:
            return False
        # Only its heading says what a bare answer is about.
        if hit not in self._windows.named and not self._windows.is_best_named(hit):
            return False
        declines = self._closeness_if_bare(hit, _NOT_APPLICABLE)
        return self._closeness_if_bare(hit, _NONE) > max(MEANS_NO, declines)

    def _closeness_if_bare(self, hit: Hit, answers: Sequence[str]) -> float:
        text = " ".join(passage.text for passage in hit.window.passages)
        if len(text.split()) > LONGEST_NO:
            return 0
        return float(self._search.models.closeness([text], answers)[0])
