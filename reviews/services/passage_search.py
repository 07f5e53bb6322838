"""Searches a review by meaning. A file is indexed at the first question, and the index is kept."""

import json
import time
from collections.abc import Iterator
from dataclasses import astuple, dataclass

import numpy as np
from django.conf import settings

from reviews.models import Review, SubmittedFile
from reviews.pipeline.models.interfaces import Array
from reviews.pipeline.models.loading import Models, load_models
from reviews.pipeline.text import questions
from reviews.pipeline.text.questions import IndexEntry
from reviews.selectors.files import files_in_use
from reviews.services.changes import typed
from reviews.services.memo import StoredMemo

SHOWN = 8
LONGEST_QUESTION = 300
_ENTRIES_A_SLICE = 200  # A few seconds' work, after which a waiting page can be answered.


@dataclass(frozen=True)
class FoundPassage:
    file: SubmittedFile
    entry: IndexEntry


@dataclass(frozen=True)
class Ranking:
    passages: list[FoundPassage]  # All that were searched, in the order of their files.
    order: list[int]  # Positions in `passages`, the closest first.
    is_complete: bool  # False if time ran out. Asking again goes on from there.
    by_meaning: bool  # False where the model is missing, and words alone were compared.
    unread: list[SubmittedFile]  # Wholly or in part.

    @property
    def best(self) -> list[FoundPassage]:
        """Words that a dozen copies repeat are shown once."""
        distinct: dict[str, FoundPassage] = {}
        for position in self.order:
            distinct.setdefault(self.passages[position].entry.text, self.passages[position])
            if len(distinct) == SHOWN:
                break
        return list(distinct.values())


def clean_question(question: str) -> str:
    return " ".join(typed(question).split())[:LONGEST_QUESTION]


def rank_passages(review: Review, question: str, *, seconds: float = float("inf")) -> Ranking:
    """At least one more slice is indexed, however few the `seconds`."""
    models, files = load_models(settings.ASSAY_EMBEDDING_MODEL, ""), list(files_in_use(review))
    deadline, is_complete = time.monotonic() + seconds, True
    passages: list[FoundPassage] = []
    vectors = [models.vectors([])]
    for file, entries, key in _slices(files, models):
        kept = StoredMemo().get(key)
        vectors.append(_loaded(kept, len(entries)) if kept else _embedded(key, entries, models))
        passages += [FoundPassage(file, entry) for entry in entries]
        if not kept and time.monotonic() > deadline:
            is_complete = False
            break
    question, entries = clean_question(question), [each.entry for each in passages]
    order = questions.ranked(question, entries, np.vstack(vectors), models) if question else []
    unread = [file for file in files if file.status != SubmittedFile.Status.READ]
    return Ranking(passages, order, is_complete, models.can_translate, unread)


def _slices(
    files: list[SubmittedFile], models: Models
) -> Iterator[tuple[SubmittedFile, list[IndexEntry], str]]:
    for file in {file.reading_id: file for file in files if file.reading_id}.values():
        key = f"passages:{questions.VERSION}:{file.reading_id}"
        entries = _entries(file, key)
        for start in range(0, len(entries), _ENTRIES_A_SLICE):
            yield file, entries[start : start + _ENTRIES_A_SLICE], f"{key}:{models.name}:{start}"


def _entries(file: SubmittedFile, key: str) -> list[IndexEntry]:
    if kept := StoredMemo().get(key):
        return [IndexEntry(*each) for each in json.loads(kept)]
    assert file.reading
    entries = questions.entries_of(file.reading.content())
    StoredMemo().put(key, json.dumps([astuple(entry) for entry in entries]).encode())
    return entries


def _embedded(key: str, entries: list[IndexEntry], models: Models) -> Array:
    packed = questions.vectors_of(entries, models).astype("<f2").tobytes()
    StoredMemo().put(key, packed)
    return _loaded(packed, len(entries))


def _loaded(packed: bytes, rows: int) -> Array:
    return np.frombuffer(packed, "<f2").reshape(rows, -1).astype(np.float32)
