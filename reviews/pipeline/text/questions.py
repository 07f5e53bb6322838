"""Ranks a submission's passages by how well they answer a question, in any language."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from documents.reading.model import Reading
from reviews.pipeline.models.interfaces import Array
from reviews.pipeline.models.loading import Models
from reviews.pipeline.models.spelling import stems
from reviews.pipeline.text.passages import passages_of
from reviews.pipeline.text.search import MOST_ROWS

VERSION = 2  # Raise it when the same reading would give other entries or vectors.
HEADING_SHARE = 0.3  # A short answer, such as "None.", means little without its heading.
SHARED_WORDS_WEIGHT = 0.4  # An embedding blurs names and rare terms.


@dataclass(frozen=True)
class IndexEntry:
    """As much of a passage as a search needs, so that no page has to be loaded."""

    page: int
    words: list[int]
    text: str
    heading: str


def entries_of(reading: Reading) -> list[IndexEntry]:
    return [
        IndexEntry(passage.page, passage.words, text, passage.heading)
        for passage in passages_of(reading, MOST_ROWS)
        if (text := passage.labelled_text)
    ]


def vectors_of(entries: Sequence[IndexEntry], models: Models) -> Array:
    texts = [entry.text for entry in entries]
    headings = [entry.heading or entry.text for entry in entries]
    return (1 - HEADING_SHARE) * models.vectors(texts) + HEADING_SHARE * models.vectors(headings)


def ranked(
    question: str, entries: Sequence[IndexEntry], vectors: Array, models: Models
) -> list[int]:
    """The entries' positions, the closest first. One with nothing in common is left out."""
    asked = stems(question)
    shared = [asked & (stems(entry.text) | stems(entry.heading)) for entry in entries]
    counts = Counter(stem for each in shared for stem in each)
    rarity = {stem: np.log1p(len(entries) / (counts[stem] or 1)) for stem in asked}
    overlap = np.array([sum(rarity[stem] for stem in each) for each in shared])
    scores = vectors @ models.vectors([question])[0]
    scores = scores + SHARED_WORDS_WEIGHT * overlap / (sum(rarity.values()) or 1)
    related = scores if models.can_translate else overlap
    return [int(each) for each in np.argsort(-scores, kind="stable") if related[each] > 0]
