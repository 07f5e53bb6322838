"""Finds the parts and passages of one document that bear on a requirement."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from documents.reading.model import Reading
from reviews.pipeline.engines.local.meaning import Meaning
from reviews.pipeline.engines.local.passages import Document, Part, Passage
from reviews.pipeline.engines.local.query import Query
from reviews.pipeline.engines.local.words import WordIndex, overlap, stems

# The heading and the instruction say where an answer belongs. The words below them count for
# little, or an empty section would lose to any full one nearby.
HEADING_WEIGHT, PROMPT_WEIGHT, BODY_WEIGHT = 0.68, 0.22, 0.1
BY_MEANING = 0.6  # The share of a heading's likeness that is meaning; the rest is shared words.
NO_SHARED_WORD = 0.12  # The most that a heading loses for saying the same in other words.
PHRASE_BREAK = re.compile(r"\s*(?:[(),/&:–]|\b(?:and|or|of)\b)\s*", re.I)
PHRASE_WEIGHT = 0.8  # A heading that is about other things too yields to one that is not.
BY_INSTRUCTION = 0.95  # Under a vague heading, the instruction still says what is asked.
LABEL_WEIGHT = 0.85  # A row's label yields to a heading that says the same.
SPOKEN_FOR = 0.85  # A heading that is listed only for other requirements yields to one that is not.
NEARLY_EMPTY = 3  # Passages. So few say nothing about whether this is the right place.
EMPTY_BODY = 0.6  # What their words are taken to score.
SUBSECTION_MARGIN = 0.06  # A subsection that comes this close to its parent is the better place.
FRAGMENT = 0.6  # BM25 favours short texts, but a scrap of a table makes a poor quote.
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
        self._listed = {_key(topic) for query in queries for topic in query.criteria.topics}
        meaning.learn(text for query in queries for text in (*query.headings, *query.wanted))
        meaning.learn(part.label for part in parts if part.is_section)
        meaning.learn(" ".join(part.instructions) for part in parts if part.instructions)

    def places(self, query: Query) -> list[Place]:
        """Where the answer is meant to stand, best first."""
        by_words = self._part_words.scores([*query.headings, *query.wanted])
        likeness = [self._likeness(part, query) for part in self.document.parts]
        shortlist = sorted(range(len(likeness)), key=lambda at: -likeness[at] - by_words[at] / 10)
        places = []
        for at in shortlist[:PARTS_COMPARED]:
            part = self.document.parts[at]
            prompts = [part.label, " ".join(part.instructions) or part.label]
            if not part.is_section and not likeness[at]:
                continue
            body = (
                by_words[at] if len(part.passages) > NEARLY_EMPTY else max(by_words[at], EMPTY_BODY)
            )
            score = (
                HEADING_WEIGHT * likeness[at]
                + PROMPT_WEIGHT * max(self.meaning.best(p, query.wanted) for p in prompts)
                + BODY_WEIGHT * body
            )
            places.append(Place(score * (1 if part.is_section else LABEL_WEIGHT), part))
        others = self._listed - set(map(_key, query.headings))
        places.sort(key=lambda p: -p.score * (SPOKEN_FOR if _key(p.part.label) in others else 1))
        for place in places[1:]:
            inside = place.part.is_section and places[0].part in place.part.lineage()
            if inside and place.score > places[0].score - SUBSECTION_MARGIN:
                places.remove(place)
                places.insert(0, place)
        return places

    def _likeness(self, part: Part, query: Query) -> float:
        """How like the label is to a heading that is looked for, whole or in one of its phrases."""
        phrases = dict.fromkeys(PHRASE_BREAK.split(part.label), PHRASE_WEIGHT) | {part.label: 1.0}
        asked = " ".join(part.instructions)
        likeness = BY_INSTRUCTION * self.meaning.best(asked, query.wanted) if asked else 0.0
        for (phrase, share), (heading, weight) in product(phrases.items(), query.headings.items()):
            words = overlap(phrase, heading)
            if words or (part.is_section and phrase == part.label):
                meaning = self.meaning.closeness(phrase, heading)
                blend = BY_MEANING * meaning + (1 - BY_MEANING) * words
                likeness = max(likeness, share * weight * max(blend, meaning - NO_SHARED_WORD))
        return likeness

    def shortlist(
        self, texts: Sequence[str], among: Sequence[Passage], limit: int = PASSAGES_COMPARED
    ) -> list[Passage]:
        if len(among) <= limit:
            return list(among)
        scores = dict(zip(self.document.passages, self._passage_words.scores(texts), strict=True))
        return sorted(among, key=lambda p: -scores[p] * (1 if p.is_sentence else FRAGMENT))[:limit]

    def hits(
        self, texts: Sequence[str], among: Sequence[Passage], limit: int = PASSAGES_COMPARED
    ) -> list[Hit]:
        """The passages closest to any of these texts, best first."""
        hits = [
            Hit(self.meaning.best(passage.claim.text or passage.text, texts), passage)
            for passage in self.shortlist(texts, among, limit)
        ]
        return sorted(hits, key=lambda hit: -hit.score)


def _key(heading: str) -> frozenset[str]:
    return frozenset(stems(heading))
