"""Values that stand beside, or under, a label that names their field.

A report of accounts gives many figures of one kind under labels that differ by a word, such as
gross and net. The label decides there, where reading the passage for its meaning cannot.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from checklists.languages import any_of, fold, words_of
from checklists.spec.fields import FieldSpec, FieldType
from documents.reading.model import Reading
from reviews.pipeline.calculations.heading_units import misfit, split_unit
from reviews.pipeline.calculations.headings import GUESS, likeness, names_of
from reviews.pipeline.calculations.period_clues import THE_PERIOD
from reviews.pipeline.text.passages import CELL_BREAK, Passage
from reviews.pipeline.values.mentions import Mention
from reviews.pipeline.values.options import as_option
from reviews.pipeline.values.quantities import find_mentions
from reviews.pipeline.values.reader import FieldReader
from reviews.pipeline.values.shortlist import WORDED
from reviews.pipeline.values.statements import Statement
from reviews.pipeline.values.units import unit_at, units_in

AS_GOOD = 0.03  # A label this near the best one gives the value too, and the two must agree.
LONGEST_ENTRY = 8  # Words. A longer one is prose, and is left to the judge.
SURE, LIKELY = 0.95, 0.8
_THIS_PERIOD = re.compile(any_of(THE_PERIOD), re.IGNORECASE)  # In a label, it adds nothing.
LIKE_A_PLACEHOLDER = 0.7
# Compared by meaning, in any language.
_PLACEHOLDERS = ("to be confirmed", "not applicable", "unknown", "left blank", "none", "tbc", "tbd")
_LINE = re.compile(r"([^:|]{2,80}): (?=\S)")
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True)
class _Entry:
    passage: Passage
    start: int
    end: int
    label: str
    title: str = ""  # Of its table or its column. It can give the unit.


def labelled_entries(
    fields: Sequence[FieldSpec], reader: FieldReader
) -> dict[str, list[Statement]]:
    """Each entry goes to the field that it names best, and each field takes its best entries."""
    scored: dict[str, list[tuple[float, Statement]]] = {field.name: [] for field in fields}
    for entry in _entries(reader.passages, reader.reading):
        named = [
            (score, field, mention)
            for field in fields
            if (score := _score(entry, field)) and (mention := _value_in(entry, field, reader))
        ]
        best = max((score for score, *_ in named), default=0)
        for score, field, mention in named:
            if score >= best - AS_GOOD:
                chance = SURE if score > GUESS else LIKELY
                statement = Statement(entry.passage, mention, chance, primary=True)
                scored[field.name].append((score, statement))
    return {name: _best(found) for name, found in scored.items()}


def labels_of(statement: Statement) -> list[str]:
    """Its line's label, or its row's and its column's. A value in prose has none."""
    passage, start = statement.passage, statement.mention.start
    before = passage.text[:start].split(CELL_BREAK)
    cell = before[-1] + passage.text[start:].partition(CELL_BREAK)[0]
    labels = [*before[:-1][:1], passage.column_heading(start)]
    if (line := _LINE.match(cell)) and line.end() <= len(before[-1]):
        labels, cell = [line[1]], cell[line.end() :]
    return list(filter(None, labels)) if len(cell.split()) <= LONGEST_ENTRY else []


def _best(scored: Sequence[tuple[float, Statement]]) -> list[Statement]:
    best = max((score for score, _ in scored), default=0)
    return [statement for score, statement in scored if score >= best - AS_GOOD]


def _entries(passages: Sequence[Passage], reading: Reading) -> Iterator[_Entry]:
    for table, group in groupby(passages, key=lambda passage: passage.table):
        if table is None:
            yield from _line_entries(list(group))
            continue
        top = [cell.text for cell in reading.tables[table].rows[0] if cell and cell.text]
        title = top[0] if len(top) == 1 else ""
        subject = top[0] if top else ""
        for row in group:
            cells = row.text.split(CELL_BREAK)
            if len(cells) != len(row.columns):
                continue
            # A row of headings, part of the way down, begins another subject.
            if len(cells) > 2 and not any(cell[:1].isdigit() or cell[:1] in "-−" for cell in cells):
                subject = cells[0]
            yield from _row_entries(row, cells, title, subject)


def _line_entries(passages: Sequence[Passage]) -> Iterator[_Entry]:
    """After a colon, or straight under a heading, as a summary's large figures stand."""
    for _, section in groupby(passages, key=lambda passage: passage.section):
        for at, passage in enumerate(section):
            if line := _LINE.match(passage.text):
                yield _Entry(passage, line.end(), len(passage.text), line[1])
            elif at == 0 and passage.heading and re.match(r"[-−]?\d", passage.text):
                yield _Entry(passage, 0, len(passage.text), passage.heading)


def _row_entries(row: Passage, cells: list[str], title: str, subject: str) -> Iterator[_Entry]:
    spans = [(start, start + len(cell)) for start, cell in zip(row.cell_starts, cells, strict=True)]
    headings = ["" if heading == title else heading for _, heading in row.columns]
    if _is_total(cells[0]):
        for (start, end), heading in zip(spans[1:], headings[1:], strict=True):
            name = "" if unit_at(heading, 0, "").measure else split_unit(heading)[0]
            words = f"{cells[0]} {split_unit(subject)[0]} {name}".casefold().split()
            yield _Entry(row, start, end, " ".join(dict.fromkeys(words)), heading or title)
        return
    # A label, its value and perhaps a unit.
    if len(cells) == 2 or (len(cells) == 3 and unit_at(cells[2].strip("(["), 0, "").measure):
        yield _Entry(row, spans[1][0], len(row.text), cells[0], headings[1] or title)
    # Under headings stand the project's own figures only in a year's row, or the only row.
    if any(_YEAR.fullmatch(cell) for cell in cells[:2]) or not row.one_of_many:
        for (start, end), heading in zip(spans, headings, strict=True):
            yield from [_Entry(row, start, end, heading)] if heading else []


def _is_total(label: str) -> bool:
    return re.fullmatch(rf"{words_of('', 'totals')}\W*", fold(label)) is not None


def _score(entry: _Entry, field: FieldSpec) -> float:
    """By spelling alone. A label that only means the same is left to the judge."""
    score = _likeness_of_label(entry.label, tuple(names_of(field)))
    if not score:
        return 0
    texts = (entry.passage.text[entry.start : entry.end], entry.label, entry.title)
    unit = next((unit for text in texts for unit in units_in(text, "")), None)
    return score - misfit(unit, field)


@lru_cache(20_000)  # A report repeats its labels, and every field is tried on each.
def _likeness_of_label(label: str, names: tuple[str, ...]) -> float:
    plain = _THIS_PERIOD.sub("", split_unit(label)[0])
    return max(likeness(each, names) for each in {plain, label})


def _is_placeholder(text: str, reader: FieldReader) -> bool:
    [closeness] = reader.search.models.closeness([text.casefold()], _PLACEHOLDERS)
    return bool(closeness >= LIKE_A_PLACEHOLDER) or not re.search(r"\w{2}", text)


def _value_in(entry: _Entry, field: FieldSpec, reader: FieldReader) -> Mention | None:
    text = entry.passage.text[entry.start : entry.end]
    if len(text.split()) > LONGEST_ENTRY:
        return None
    if field.type in WORDED:
        if not text[:1].isalpha() or CELL_BREAK in text or _is_placeholder(text, reader):
            return None
        mention = Mention(entry.start, entry.end, text.rstrip("."))
        return as_option(field, mention, reader.search.models) if field.options else mention
    found = find_mentions(field, text, reader.conventions, lambda _: [entry.label, entry.title])
    if not found or found[0].bare or (len(found) > 1 and field.type is not FieldType.DATE):
        return None
    # Further words may be a reservation, which is for the judge to read.
    rest = re.findall(r"[^\W\d]{3,}", text[: found[0].start] + text[found[0].end :])
    if any(fold(word) not in fold(field.unit) for word in rest):
        return None
    return replace(found[0], start=entry.start + found[0].start, end=entry.start + found[0].end)
