"""Finds the parts and passages of one document that bear on a requirement."""

from collections.abc import Sequence
from typing import NamedTuple

from documents.reading.model import Reading
from reviews.pipeline.engines.local.meaning import Meaning
from reviews.pipeline.engines.local.passages import Document, Part, Passage
from reviews.pipeline.engines.local.query import Query
from reviews.pipeline.engines.local.words import WordIndex, overlap

# The heading and the instruction say where an answer belongs. The words below them count for
# little, or an empty section would lose to any full one nearby.
HEADING_WEIGHT, PROMPT_WEIGHT, BODY_WEIGHT = 0.68, 0.22, 0.1
BY_MEANING = 0.6  # The share of a heading's likeness that is meaning; the rest is shared words.
LABEL_WEIGHT = 0.85  # A row's label yields to a heading that says the same.
NEARLY_EMPTY = 3  # Passages. So few say nothing about whether this is the right place.
SUBSECTION_MARGIN = 0.06  # A subsection that comes this close to its parent is the better place.
PARTS_COMPARED = 6
PASSAGES_COMPARED = 8  # Only the best by their words are embedded.


class Place(NamedTuple):
    score: float
    part: Part


class Hit(NamedTuple):
    score: float
    passage: Passage


class Search:
    def __init__(self, reading: Reading, meaning: Meaning, queries: Sequence[Query]) -> None:
        self.document = Document(reading)
        self.meaning = meaning
        parts, passages = self.document.parts, self.document.passages
        self._passage_words = WordIndex(passage.text for passage in passages)
        self._part_words = WordIndex(
            " ".join([part.label, *part.instructions, *(p.text for p in part.passages)])
            for part in parts
        )
        meaning.learn(text for query in queries for text in (*query.headings, *query.wanted))
        meaning.learn(part.label for part in parts if part.is_section)

    def places(self, query: Query) -> list[Place]:
        """Where the answer is meant to stand, best first."""
        by_words = self._part_words.scores([*query.headings, *query.wanted])
        likeness = [self._likeness(part, query) for part in self.document.parts]
        shortlist = sorted(range(len(likeness)), key=lambda at: -likeness[at] - by_words[at] / 10)
        places = []
        for at in shortlist[:PARTS_COMPARED]:
            part = self.document.parts[at]
            prompt = " ".join([part.label, *part.instructions])
            body = by_words[at] if len(part.passages) > NEARLY_EMPTY else max(by_words[at], 0.6)
            score = (
                HEADING_WEIGHT * likeness[at]
                + PROMPT_WEIGHT * self.meaning.best(prompt, query.wanted)
                + BODY_WEIGHT * body
            )
            places.append(Place(score * (1 if part.is_section else LABEL_WEIGHT), part))
        places.sort(key=lambda place: -place.score)
        for place in places[1:]:
            inside = place.part.is_section and places[0].part in place.part.lineage()
            if inside and place.score > places[0].score - SUBSECTION_MARGIN:
                places.remove(place)
                places.insert(0, place)
        return places

    def _likeness(self, part: Part, query: Query) -> float:
        likeness = 0.0
        for heading, weight in query.headings.items():
            words = overlap(part.label, heading)
            if words or part.is_section:
                meaning = self.meaning.closeness(part.label, heading)
                blend = BY_MEANING * meaning + (1 - BY_MEANING) * words
                likeness = max(likeness, weight * max(blend, meaning - 0.15))
        return likeness

    def shortlist(
        self, texts: Sequence[str], among: Sequence[Passage], limit: int = PASSAGES_COMPARED
    ) -> list[Passage]:
        if len(among) <= limit:
            return list(among)
        scores = dict(zip(self.document.passages, self._passage_words.scores(texts), strict=True))
        return sorted(among, key=lambda passage: -scores[passage])[:limit]

    def hits(
        self, texts: Sequence[str], among: Sequence[Passage], limit: int = PASSAGES_COMPARED
    ) -> list[Hit]:
        """The passages closest to any of these texts, best first."""
        hits = [
            Hit(self.meaning.best(passage.claim.text or passage.text, texts), passage)
            for passage in self.shortlist(texts, among, limit)
        ]
        return sorted(hits, key=lambda hit: -hit.score)
