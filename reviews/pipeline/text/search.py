"""A document, ready to be searched by meaning: its passages, in windows that a judge can read."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from documents.reading.model import Reading, Role
from reviews.pipeline.models.interfaces import Array
from reviews.pipeline.models.loading import Models
from reviews.pipeline.models.spelling import stems
from reviews.pipeline.text.language import language_of
from reviews.pipeline.text.passages import Passage, context_of, passages_of
from reviews.pipeline.text.placeholders import is_placeholder

WINDOW_WORDS = 130  # About as long as the longest passages that the judge was trained on.
MOST_ROWS = 60  # Of one table. A longer one is data, which rules on columns read.
INSTRUCTION_WORDS = 60
LONG_DOCUMENT = 40  # Windows.
# What a window's score is made of. Set on development cases.
HEADING_SHARE = 0.33
INHERITED = 0.85  # Of a parent's heading, or of a template's instruction.
UNHEADED = 0.75  # A vague heading, or none, counts as this much of the text under it.
SHARED_WORDS_SHARE = 0.07
_recent = threading.local()


@dataclass(frozen=True, eq=False)
class Window:
    """Passages that follow one another in one section."""

    passages: Sequence[Passage]
    first: int  # The first one's index in the document.

    @property
    def section(self) -> int | None:
        return self.passages[0].section

    @property
    def heading(self) -> str:
        return self.passages[0].heading

    def holds(self, index: int) -> bool:
        return self.first <= index < self.first + len(self.passages)


@dataclass(frozen=True)
class Query:
    headings: Sequence[str]  # What the section might be called.
    texts: Sequence[str]  # What it might say.


@dataclass(frozen=True, eq=False)
class Hit:
    window: Window
    score: float  # About 0.2 for unrelated text, and over 0.5 for the right section.


class Search:
    def __init__(self, reading: Reading, models: Models, passages: Sequence[Passage] = ()) -> None:
        self.reading, self.models = reading, models
        self.passages = list(passages) or passages_of(reading, MOST_ROWS)
        self.language = language_of(" ".join(passage.text for passage in self.passages))

    @classmethod
    def of(cls, reading: Reading, models: Models) -> "Search":
        """A document is asked about requirement by requirement, so the last one is kept."""
        last: Search | None = getattr(_recent, "search", None)
        if last is None or last.reading is not reading or last.models is not models:
            last = _recent.search = cls(reading, models)
        return last

    @cached_property
    def windows(self) -> list[Window]:
        windows, first = [], 0
        for _, section in groupby(self.passages, key=lambda passage: passage.section):
            for passages in _evenly(list(section)):
                windows.append(Window(passages, first))
                first += len(passages)
        return windows

    @property
    def is_long(self) -> bool:
        """Then much in it is near any subject by chance, and an answer can be spread out."""
        return len(self.windows) > LONG_DOCUMENT

    @cached_property
    def in_lower_case(self) -> set[str]:
        """The words that the document shows to be no names."""
        words = (word.strip(".,;:()") for passage in self.passages for word in passage.text.split())
        return set(filter(str.islower, words))

    @cached_property
    def contexts(self) -> list[range]:
        return [context_of(self.passages, index) for index in range(len(self.passages))]

    @cached_property
    def labelled_stems(self) -> list[frozenset[str]]:
        """Of each passage, with its section's heading and its columns'."""
        return [stems(f"{each.heading} {each.labelled_text}") for each in self.passages]

    @cached_property
    def _subjects(self) -> list[str]:
        return [passage.subject_text for passage in self.passages]

    @cached_property
    def vectors(self) -> Array:
        return self.models.as_passages(self._subjects)

    def closeness(self, texts: Sequence[str]) -> Array:
        """Of each passage to the nearest of the texts, where it would say the same."""
        return self.models.closeness(self._subjects, texts)

    def relevance(self, questions: Sequence[str]) -> Array:
        """Of each passage to the nearest of the questions."""
        return (self.vectors @ self.models.as_questions(questions).T).max(axis=1, initial=0)

    def heading_closeness(self, query: Query) -> Array:
        """Of each section. An instruction is no evidence, but it shows where to look."""
        sections = self.reading.sections
        # The embedder would take a heading's capitals for part of its meaning.
        titles = [section.title.lower() for section in sections]
        own = self.models.closeness(titles, [heading.lower() for heading in query.headings])
        asked = self.models.closeness(list(self._instructions.values()), query.texts)
        found = own.copy()
        for index, closeness in zip(self._instructions, asked, strict=True):
            found[index] = max(found[index], INHERITED * closeness)
        for index, section in enumerate(sections):
            if section.parent is not None:
                found[index] = max(found[index], INHERITED**2 * own[section.parent])
        return found

    def hits(self, query: Query) -> list[Hit]:
        """Every window, the closest first."""
        close, headings = self._particular_relevance(query.texts), self.heading_closeness(query)
        wanted = stems(" ".join([*query.headings, *query.texts]))
        rarity = {stem: self._rarity[stem] for stem in wanted if stem in self._rarity}
        most = sum(sorted(rarity.values())[-5:]) or 1
        hits = []
        for window, words in zip(self.windows, self._stems, strict=True):
            best = np.sort(close[window.first : window.first + len(window.passages)])[-2:]
            body = 0.7 * best[-1] + 0.3 * best[0]
            heading = 0 if window.section is None else headings[window.section]
            score = HEADING_SHARE * max(heading, UNHEADED * body) + (1 - HEADING_SHARE) * body
            shared = sum(weight for stem, weight in rarity.items() if stem in words) / most
            hits.append(Hit(window, float(score + SHARED_WORDS_SHARE * min(shared, 1))))
        return sorted(hits, key=lambda hit: -hit.score)

    @cached_property
    def empty_sections(self) -> set[int]:
        """Those with no answer under them or under any of their subsections, and no picture."""
        sections = self.reading.sections
        filled: set[int | None] = {passage.section for passage in self.passages}
        for index in reversed(range(len(sections))):
            if index in filled:
                filled.add(sections[index].parent)
        pages = self.reading.pages
        return {
            index
            for index, section in enumerate(sections)
            if index not in filled and not pages[section.page - 1].pictures
        }

    @cached_property
    def placeholders(self) -> dict[int, Passage]:
        """By section, where that is all that a section holds and it has no subsection."""
        sections, pages = self.reading.sections, self.reading.pages
        parents = {section.parent for section in sections}
        lengths = Counter(passage.section for passage in self.passages)
        return {
            each.section: each
            for each in self.passages
            if each.section is not None and each.section not in parents
            if lengths[each.section] == 1 and not pages[each.page - 1].pictures
            if is_placeholder(each.text, self.models)
        }

    def heading_of(self, section: int) -> Passage | None:
        page = self.reading.pages[self.reading.sections[section].page - 1]
        blocks = (b for b in page.blocks if b.role is Role.HEADING and b.section == section)
        return next((replace(Passage.of(page, b.words), section=section) for b in blocks), None)

    def _particular_relevance(self, texts: Sequence[str]) -> Array:
        """A long document has passages in its general terms, which are close to every query.
        What they owe to the document's own mean direction is taken off."""
        if not self.is_long:
            return self.relevance(texts)
        asked, mean = self.models.as_questions(texts), self.vectors.mean(axis=0)
        mean /= np.linalg.norm(mean) or 1
        general = self.vectors @ mean
        owed = np.outer(general - general.mean(), asked @ mean)
        return (self.vectors @ asked.T - owed).max(axis=1, initial=0)

    @cached_property
    def _stems(self) -> list[frozenset[str]]:
        return [
            stems(window.heading).union(*(stems(passage.text) for passage in window.passages))
            for window in self.windows
        ]

    @cached_property
    def _rarity(self) -> dict[str, float]:
        counts: dict[str, int] = defaultdict(int)
        for stem in (stem for words in self._stems for stem in words):
            counts[stem] += 1
        return {stem: float(np.log1p(len(self._stems) / n)) for stem, n in counts.items()}

    @cached_property
    def _instructions(self) -> dict[int, str]:
        found: dict[int, str] = {}
        for page in self.reading.pages:
            for block in page.blocks:
                if block.role is Role.INSTRUCTION and block.section is not None:
                    found.setdefault(block.section, page.quote(block.words[:INSTRUCTION_WORDS]))
        return found


def _evenly(passages: list[Passage]) -> Iterator[list[Passage]]:
    """In as few windows as will do, and with no stub at the end."""
    lengths = [len(passage.labelled_words()) for passage in passages]
    share = sum(lengths) / max(1, -(-sum(lengths) // WINDOW_WORDS))
    window: list[Passage] = []
    size = 0
    for passage, length in zip(passages, lengths, strict=True):
        if window and size + length / 2 > share:
            yield window
            window, size = [], 0
        window.append(passage)
        size += length
    yield window
