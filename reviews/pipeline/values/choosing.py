"""Chooses a field's value among its candidates, by meaning.

The embedder shortlists passages, which is cheap. The judge then reads each of those, and marks
the words that are the project's own value. It marks none where a figure is a rule's limit, an
earlier one or a neighbour's, so a field can have no value.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from checklists.spec.fields import FieldRole, FieldSpec, FieldType
from documents.reading.model import Role
from reviews.pipeline.models.interfaces import Tag, ValueQuestion
from reviews.pipeline.models.loading import Models
from reviews.pipeline.models.spelling import stems
from reviews.pipeline.models.threads import side_by_side
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.text.search import Query, Search
from reviews.pipeline.values import parties
from reviews.pipeline.values.candidates import FORM_ROWS, candidates_in, periods_over_two_lines
from reviews.pipeline.values.mentions import Conventions, Mention
from reviews.pipeline.values.options import as_option
from reviews.pipeline.values.statements import Statement

WORDED = (FieldType.NAME, FieldType.TEXT)  # Their candidates are whatever words the judge marks.
# These thresholds were set on the held-out submissions.
MARKED = 0.35  # From this chance up, a word belongs to a name or a text.
POSSIBLE = 0.1  # Below it, a candidate is not even shown to a person.
RESERVED = 0.6
ON_THE_SUBJECT = 0.55  # A heading this close names the field's own section.
MEANS_THE_FIELD = 0.6
IN_A_PICTURE, WITHOUT_WORDS = 0.6, 0.38  # The least score of such a passage.
WITHOUT_UNIT = 0.15  # Taken off a passage's score if none of its numbers has the unit.
BY_SPELLING = 0.15  # How much lower scores run with no embedding model.
BY_CHANCE = 0.15  # How much higher the best one runs in a long document.
CONTEXT_WORDS = 45
READ_AGAIN = 2  # Passages, where the first reading finds no value.
LONGEST_TEXT_VALUE = 200


class Effort(NamedTuple):
    passages: int  # How many the judge reads for one field,
    closeness: float  # and how close to it they must be.


@dataclass(frozen=True, eq=False)
class _Place:
    index: int  # In the document's passages.
    passage: Passage
    candidates: Sequence[Mention]


def choose(
    field: FieldSpec, requirement: str, search: Search, conventions: Conventions, effort: Effort
) -> list[Statement]:
    """Every candidate that may be the value, the likeliest first."""
    # A role says what the field is, whatever requirement asks for it.
    requirement = requirement if field.role is FieldRole.NONE else ""
    places = list(_places(field, search.passages, conventions))
    if not places:
        return []
    names = [field.title, *field.labels[1:]]
    query = Query(names, [*names, *filter(None, (field.description, requirement))])
    headings = search.heading_closeness(query)
    in_section = [0 if p.passage.section is None else headings[p.passage.section] for p in places]
    scores = _scores(places, in_section, query, search)
    ranked = sorted(range(len(places)), key=lambda at: -scores[at])
    distinct = {(places[at].passage.text, places[at].passage.lead): at for at in reversed(ranked)}
    shortlist = sorted(distinct.values(), key=lambda at: -scores[at])
    least = [_least_score(place.passage, effort) for place in places]
    shortlist = [at for at in shortlist if scores[at] >= least[at]][: effort.passages]

    def read(at: int, asked: Sequence[str] = (requirement,)) -> list[Statement]:
        found = _statements(field, asked, places[at], search, conventions)
        is_text = places[at].passage.role is not Role.PICTURE
        primary = is_text and bool(in_section[at] >= ON_THE_SUBJECT)
        closeness = scores[at] + BY_SPELLING * (not search.models.can_translate)
        closeness -= BY_CHANCE * search.is_long
        return [replace(each, primary=primary, closeness=closeness) for each in found]

    found = [statement for each in side_by_side(read, shortlist) for statement in each]
    if requirement and not any(each.is_accepted and not each.mention.bare for each in found):
        # Words that echo the requirement can look like the rule itself. Unprompted, they may not.
        again = [s for at in shortlist[:READ_AGAIN] for s in read(at, (requirement, ""))]
        found = again + [s for s in found if all(s.passage is not a.passage for a in again)]
    if field.type is FieldType.NAME:
        found = [s for s in found if not _is_a_role(str(s.mention.value), query, search)]
    return sorted((s for s in found if s.chance >= POSSIBLE), key=lambda s: -s.weight)


def _least_score(passage: Passage, effort: Effort) -> float:
    """With no sentence to say what a figure is, its label or its heading must name the field."""
    if passage.role is Role.PICTURE:
        return IN_A_PICTURE
    is_wordless = not any(map(str.isalpha, passage.lead + passage.labelled_text))
    return max(effort.closeness, WITHOUT_WORDS * is_wordless)


def _is_a_role(name: str, query: Query, search: Search) -> bool:
    """ "The Landowner" has capitals, but it is a common noun, and it means what the field does."""
    if parties.is_a_company(name):
        return False
    is_common = search.in_lower_case.issuperset(re.findall(r"\w+", name.lower()))
    return is_common or search.models.closeness([name], query.texts)[0] >= MEANS_THE_FIELD


def _places(
    field: FieldSpec, passages: Sequence[Passage], conventions: Conventions
) -> Iterator[_Place]:
    for index, passage in enumerate(passages):
        if field.type in WORDED:
            if field.type is FieldType.TEXT or parties.may_hold_a_name(passage.text):
                yield _Place(index, passage, [])
            continue
        above = passages[max(0, index - FORM_ROWS) : index]
        if candidates := candidates_in(field, passage, conventions, above):
            yield _Place(index, passage, candidates)
    for index, joined, periods in periods_over_two_lines(field, passages, conventions):
        yield _Place(index, joined, periods)


def _scores(
    places: Sequence[_Place], in_section: Sequence[float], query: Query, search: Search
) -> list[float]:
    # Only these are embedded, since most of a document holds no candidate.
    spans = [_span(place, search.passages) for place in places]
    needed = sorted({at for span in spans for at in span})
    texts = [search.passages[at].subject_text for at in needed]
    close = dict(zip(needed, search.models.relevance(texts, query.texts), strict=True))
    name = stems(query.headings[0])
    scores = []
    for place, span, heading in zip(places, spans, in_section, strict=True):
        body = max(close[place.index], 0.85 * max(close[at] for at in span))
        shared = len(name & stems(f"{place.passage.heading} {place.passage.labelled_text}"))
        # What stands around a map says nothing of its labels.
        if place.passage.role is Role.PICTURE:
            body, heading, shared = close[place.index], 0, len(name & stems(place.passage.text))
        score = 0.7 * body + 0.3 * max(heading, body / 2) + 0.2 * shared / max(len(name), 1)
        is_bare = bool(place.candidates) and all(each.bare for each in place.candidates)
        scores.append(float(score - WITHOUT_UNIT * is_bare))
    return scores


def _span(place: _Place, passages: Sequence[Passage]) -> range:
    before, after = _context(place, passages)
    return range(place.index - len(before), place.index + len(after) + 1)


def _context(place: _Place, passages: Sequence[Passage]) -> tuple[list[Passage], list[Passage]]:
    """The sentence before, or the rows around it in a form."""
    own, index = place.passage, place.index
    in_form = own.table is not None and len(own.columns) <= 2
    reach = (3, 2) if in_form else (1, 0)

    def near(others: Sequence[Passage]) -> list[Passage]:
        kept: list[Passage] = []
        for other in others:
            length = sum(len(each.words) for each in (*kept, other))
            is_other_row = own.table is not None and not in_form and other.table == own.table
            if other.section != own.section or length > CONTEXT_WORDS or is_other_row:
                break
            kept.append(other)
        return kept

    before = near(passages[max(0, index - reach[0]) : index][::-1])[::-1]
    is_joined = own is not passages[index]
    return before, [] if is_joined else near(passages[index + 1 : index + 1 + reach[1]])


def _statements(
    field: FieldSpec, asked: Sequence[str], place: _Place, search: Search, conventions: Conventions
) -> Iterator[Statement]:
    passage = place.passage
    tags = _tags(field, asked, passage, *_context(place, search.passages), search.models)
    if field.type in WORDED:
        yield from _worded(field, passage, tags, search.models, conventions.language)
    for mention in place.candidates:
        own = [each for each in tags if each.start < mention.end and mention.start < each.end]
        figures = [each for each in own if re.search(r"\d", passage.text[each.start : each.end])]
        yield _statement(passage, mention, figures or own)


class _Tagged(NamedTuple):
    start: int
    end: int
    tag: Tag


def _tags(
    field: FieldSpec,
    asked: Sequence[str],
    passage: Passage,
    before: Sequence[Passage],
    after: Sequence[Passage],
    models: Models,
) -> list[_Tagged]:
    """The judge reads once with each wording of the requirement, and the mean counts."""
    sentences = tuple(each.labelled_text for each in (*before, passage, *after))
    questions = (
        ValueQuestion(passage.heading, sentences, field.title, field.description, requirement)
        for requirement in asked
    )
    readings = [models.judge.tag(question)[len(before)] for question in questions]
    tags = [
        Tag(fmean(tag.value for tag in word), fmean(tag.reserved for tag in word))
        for word in zip(*readings, strict=True)
    ]
    return [
        _Tagged(start, start + len(word), tag)
        for (word, start), tag in zip(passage.labelled_words(), tags, strict=True)
        if start >= 0
    ]


def _statement(passage: Passage, mention: Mention, words: Sequence[_Tagged]) -> Statement:
    tags = [word.tag for word in words] or [Tag(0, 0)]
    reserved = fmean(tag.reserved for tag in tags) >= RESERVED
    return Statement(passage, mention, fmean(tag.value for tag in tags), reserved)


def _worded(
    field: FieldSpec, passage: Passage, tags: Sequence[_Tagged], models: Models, language: str
) -> Iterator[Statement]:
    text = passage.text
    for run in _marked_runs(text, tags, whole_names=field.type is FieldType.NAME):
        start, end = run[0].start, run[-1].end
        if field.type is FieldType.TEXT:
            words = text[start:end].strip(" ,;:|.")[:LONGEST_TEXT_VALUE]
            mention = as_option(field, Mention(start, start + len(words), words), models)
            yield from [_statement(passage, mention, run)] if mention and words else []
            continue
        names = parties.parties_in(text, start, end, language)
        for name, following in zip(names, [*names[1:], None], strict=False):
            after = text[name.end : following.start] if following else text[name.end :]
            own = [word for word in run if word.start < name.end and name.start < word.end]
            # One capitalised word that opens a sentence, such as "Neither", is no name.
            if " " in str(name.value) or name.start > 0 or name.end >= len(text) - 1:
                number = parties.company_number(after, language)
                statement = _statement(passage, name, sorted(own, key=lambda w: -w.tag.value)[:2])
                yield replace(statement, company_number=number, address=after.strip(" ,.")[:80])


def _marked_runs(text: str, tags: Sequence[_Tagged], *, whole_names: bool) -> list[list[_Tagged]]:
    marked = [word.tag.value >= MARKED and text[word.start : word.end] != "|" for word in tags]

    def continues(left: int, right: int) -> bool:
        one, other = (text[tags[at].start : tags[at].end] for at in (left, right))
        unsure = min(tags[left].tag.value, tags[right].tag.value) >= POSSIBLE / 2
        return unsure and one[0].isupper() and one[-1].isalpha() and other[0].isupper()

    for at in range(1, len(tags)) if whole_names else ():
        marked[at] |= marked[at - 1] and continues(at - 1, at)
    for at in reversed(range(len(tags) - 1)) if whole_names else ():
        marked[at] |= marked[at + 1] and continues(at, at + 1)
    runs = groupby(zip(marked, tags, strict=True), key=lambda pair: pair[0])
    return [[word for _, word in run] for is_marked, run in runs if is_marked]
