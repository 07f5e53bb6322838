"""A document's kind, told by meaning from what it says, and never from its file's name."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from checklists.spec.kinds import RULEBOOK, DocumentKind, Kind, KindSpec, kind_named
from documents.reading.model import Form, Method, Page, Reading, Role
from reviews.pipeline.models.loading import Models
from reviews.pipeline.text.passages import without_figures

OPENING_WORDS = 70  # A document names itself on its cover, or after a short covering note.
TITLE_LINE_WORDS = 16  # A longer line is prose, and names the document only as it opens.
SAMPLED_LINES = 90
LINE_WORDS = 30
WORDS_ON_A_MAP = 250  # A title, a legend and labels. More than this on a page is prose.
PAGES_OF_MAPS = 12
MAP_SHARE_OF_PAGE = 0.3
# Closeness that counts for nothing, and closeness that counts in full.
TITLE_CLOSENESS, SUBJECT_CLOSENESS = (0.74, 0.92), (0.35, 0.6)
LATER_TITLE = 0.01  # Lost for each word before it, since a document goes on to name others.
TITLED = 0.5
TITLED_AS_A_RULEBOOK = 0.8  # A plan's cover goes on to name the one that it follows.
ENOUGH = 0.6  # Of a score to which the title and the subjects each give up to one.
# Nothing is taken from these kinds, so both their title and their content must show it.
ENOUGH_TO_SET_ASIDE = 1.1
WORDS_OF_A_LETTER = 600
# Every document here speaks of these, so a phrase that is nearer to one of them is no title.
_COMMONPLACES = ("carbon", "soil carbon", "carbon project", "project", "farm", "land", "registry")
LOOKS_THE_PART = 0.3
OWN_KIND_FIRST = 0.25


class _Described(KindSpec):
    subjects: list[str] = []  # What such a document goes on to speak of.


def classify(
    reading: Reading, models: Models, own_kinds: Sequence[KindSpec] = ()
) -> tuple[Kind, str]:
    """The kind, or `RULEBOOK`, and the reason for it."""
    if reading.boundary:
        return DocumentKind.BOUNDARY, "It holds the outline of an area."
    phrases, lines = _opening_phrases(reading), _sampled_lines(reading)
    if not models.can_translate:  # By spelling, the rest of a row drowns the cell that matches.
        lines += _column_names(reading)
    own = {kind.name: _described(kind) for kind in own_kinds}
    scored = []
    for kind in ({kind.name: kind for kind in _built_in()} | own).values():
        title, words = _title_score(phrases, kind, models)
        look = _look_score(reading, kind.name)
        score = title + _subject_score(lines, kind, models) + look
        set_aside = kind.name in (RULEBOOK, DocumentKind.FINISHED_REVIEW)
        is_plain = title >= TITLED or look > 0 or kind.name in own or _needs_no_title(reading, kind)
        # One word, such as "Methodology", may only head a plan's first section.
        is_plain &= kind.name != RULEBOOK or (title >= TITLED_AS_A_RULEBOOK and " " in words)
        if is_plain and score >= (ENOUGH_TO_SET_ASIDE if set_aside else ENOUGH):
            reason = f"It opens with the words “{words}”." if title >= TITLED else ""
            scored.append((score + OWN_KIND_FIRST * (kind.name in own), kind.name, reason))
    if not scored:
        return DocumentKind.OTHER, "Nothing in it marks it as one of the known kinds."
    _, name, reason = max(scored)
    return kind_named(name), reason or "It speaks of what such a document does."


def _needs_no_title(reading: Reading, kind: KindSpec) -> bool:
    """A plan speaks of all that the other kinds do, so they must name themselves or be short."""
    is_short = sum(len(page.words) for page in reading.pages) <= WORDS_OF_A_LETTER
    is_letter = is_short and len(reading.sections) <= 2
    return kind.name == (DocumentKind.LAND_TITLE if is_letter else DocumentKind.PROJECT_PLAN)


def kind_descriptions(own_kinds: Sequence[KindSpec] = ()) -> dict[str, str]:
    return {kind.name: kind.description for kind in (*_built_in(), *own_kinds)}


@cache
def _built_in() -> list[_Described]:
    stored = Path(__file__).with_name("kinds.json").read_bytes()
    return TypeAdapter(list[_Described]).validate_json(stored)


def _described(kind: KindSpec) -> _Described:
    """A checklist that rewords a built-in kind adds to what is known of it."""
    known = next((each for each in _built_in() if each.name == kind.name), None)
    clauses = [clause.strip() for clause in re.split(r"[,.;:]", kind.description)]
    return _Described(
        name=kind.name,
        description=kind.description,
        titles=[*kind.titles, *(known.titles if known else [kind.name.replace("_", " ")])],
        subjects=known.subjects if known else [kind.description, *filter(None, clauses)],
    )


def _opening_phrases(reading: Reading) -> dict[str, int]:
    """Runs of a few words that may be its title, each with its place."""
    phrases: dict[str, int] = {}
    seen = 0
    for page in reading.pages[:2]:
        for block in page.blocks:
            if seen > OPENING_WORDS:
                return phrases
            words = re.findall(r"\b[^\W\d_]+(?:['’]\w+)?\b", page.quote(block.words[:60]).lower())
            is_prose = len(words) > TITLE_LINE_WORDS
            for start in range(min(len(words), 4 if is_prose else TITLE_LINE_WORDS)):
                for length in (2, 3, 4) if len(words) > 1 else (1,):
                    if start + length <= len(words):
                        phrases.setdefault(" ".join(words[start : start + length]), seen + start)
            seen += min(len(words), TITLE_LINE_WORDS)
    return phrases


def _sampled_lines(reading: Reading) -> list[str]:
    """Its headings, and lines from all through it."""
    blocks = [(page, block) for page in reading.pages[:40] for block in page.blocks[:60]]
    headings = [each for each in blocks if each[1].role is Role.HEADING][:SAMPLED_LINES]
    others = [each for each in blocks if each[1].role not in (Role.HEADING, Role.RUNNING)]
    room = max(SAMPLED_LINES - 2 * len(headings), SAMPLED_LINES // 3)
    others = others[:: max(1, len(others) // room)][:room]
    return [
        without_figures(line) if block.role is Role.TABLE_ROW else line
        for page, block in (*headings, *others)
        for line in [page.quote(block.words[:LINE_WORDS])]
    ]


def _column_names(reading: Reading) -> list[str]:
    """Those of a workbook's first table, which often has no other title."""
    if not reading.tables or reading.pages[0].form is not Form.SHEET:
        return []
    return [cell.text for row in reading.tables[0].rows[:1] for cell in row[:LINE_WORDS] if cell]


def _title_score(phrases: dict[str, int], kind: _Described, models: Models) -> tuple[float, str]:
    if not phrases:
        return 0, ""
    closeness = models.closeness(list(phrases), kind.titles)
    is_telling = closeness > models.closeness(list(phrases), _COMMONPLACES) + 0.03
    likeness = np.interp(closeness * is_telling, TITLE_CLOSENESS, (0, 1))
    scores = likeness * (1 - LATER_TITLE * np.array(list(phrases.values())))
    return float(scores.max()), list(phrases)[scores.argmax()]


def _subject_score(lines: Sequence[str], kind: _Described, models: Models) -> float:
    # A few lines cannot speak of many subjects.
    closeness = np.sort(models.closeness(kind.subjects, lines))[-max(len(lines) // 3, 1) :]
    return float(np.interp(closeness, SUBJECT_CLOSENESS, (0, 1)).mean())


def _look_score(reading: Reading, kind: str) -> float:
    """A map has few words, records are tables, and no other kind is a workbook or a picture."""
    blocks = [block for page in reading.pages[:5] for block in page.blocks[:200]]
    tabular = sum(block.role is Role.TABLE_ROW for block in blocks) > len(blocks) / 2
    is_workbook = all(page.form is Form.SHEET for page in reading.pages)
    if kind == DocumentKind.MAP:
        few_words = len(reading.pages) <= PAGES_OF_MAPS and all(
            len(page.words) <= WORDS_ON_A_MAP or _mostly_picture(page) for page in reading.pages
        )
        pictured = any(map(_mostly_picture, reading.pages))
        return LOOKS_THE_PART * pictured if few_words and not is_workbook else -1
    if kind == DocumentKind.EMISSIONS_REPORT and tabular and not is_workbook:
        return LOOKS_THE_PART / 3
    if kind == DocumentKind.RECORDS:
        return LOOKS_THE_PART if is_workbook or tabular else -LOOKS_THE_PART
    return -LOOKS_THE_PART * (is_workbook and any(kind == each.name for each in _built_in()))


def _mostly_picture(page: Page) -> bool:
    """A scan of a letter is a picture too, but its page has no text of its own."""
    covered = sum((box.x1 - box.x0) * (box.y1 - box.y0) for box in page.pictures)
    own_words = sum(not word.picture for word in page.words)
    return (
        covered >= MAP_SHARE_OF_PAGE and page.method is Method.TEXT and own_words <= WORDS_ON_A_MAP
    )
