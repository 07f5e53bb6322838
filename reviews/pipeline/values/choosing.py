"""Chooses a field's value among its candidates, by meaning.

The embedder shortlists passages, which is cheap. The judge then reads each of those, and marks
the words that are the project's own value. It marks none where a figure is a rule's limit, an
earlier one or a neighbour's, so a field can have no value.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from checklists.spec.fields import FieldSpec, FieldType
from reviews.pipeline.models.interfaces import Tag, ValueQuestion
from reviews.pipeline.models.loading import Models
from reviews.pipeline.models.threads import side_by_side
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.text.search import Query, Search
from reviews.pipeline.values import parties
from reviews.pipeline.values.mentions import Conventions, Mention
from reviews.pipeline.values.options import as_option
from reviews.pipeline.values.quantities import may_be_a_count
from reviews.pipeline.values.shortlist import WORDED, Effort, Place, shortlist
from reviews.pipeline.values.statements import Statement

# These thresholds were set on development cases.
MARKED = 0.35  # From this chance up, a word belongs to a name or a text.
POSSIBLE = 0.1  # Below it, a candidate is not even shown to a person.
RESERVED = 0.6
ON_THE_SUBJECT = 0.55  # A heading this close names the field's own section.
MEANS_THE_FIELD = 0.6
BY_SPELLING = 0.15  # How much lower scores run with no embedding model.
READ_AGAIN = 2  # Passages, where the first reading finds no value.
LONGEST_TEXT_VALUE = 200


def choose(
    field: FieldSpec, requirement: str, search: Search, conventions: Conventions, effort: Effort
) -> list[Statement]:
    """Every candidate that may be the value, the likeliest first."""
    names = [field.title, *field.labels[1:]]
    query = Query(names, [*names, *filter(None, (field.description, requirement))])
    places = shortlist(field, query, search, conventions, effort)

    def read(place: Place, asked: Sequence[str] = (requirement,)) -> list[Statement]:
        found = _statements(field, asked, place, search.models, conventions)
        primary = place.heading_closeness >= ON_THE_SUBJECT
        closeness = place.score + BY_SPELLING * (not search.models.can_translate)
        return [replace(each, primary=primary, closeness=closeness) for each in found]

    found = [statement for each in side_by_side(read, places) for statement in each]
    if requirement and not any(each.is_accepted and not each.mention.bare for each in found):
        # Words that echo the requirement can look like the rule itself. Unprompted, they may not.
        again = [s for place in places[:READ_AGAIN] for s in read(place, (requirement, ""))]
        found = again + [s for s in found if all(s.passage is not a.passage for a in again)]
    if field.type is FieldType.NAME:
        found = [s for s in found if not _is_a_role(str(s.mention.value), query, search)]
    return sorted((s for s in found if s.chance >= POSSIBLE), key=lambda s: -s.weight)


def _is_a_role(name: str, query: Query, search: Search) -> bool:
    """ "The Landowner" has capitals, but it is a common noun, and it means what the field does."""
    if parties.is_a_company(name):
        return False
    is_common = search.in_lower_case.issuperset(re.findall(r"\w+", name.lower()))
    return is_common or search.models.closeness([name], query.texts)[0] >= MEANS_THE_FIELD


def _statements(
    field: FieldSpec, asked: Sequence[str], place: Place, models: Models, conventions: Conventions
) -> Iterator[Statement]:
    passage = place.passage
    tags = _tags(field, asked, place, models)
    if field.type in WORDED:
        yield from _worded(field, passage, tags, models, conventions.language)
    found = []
    for mention in place.candidates:
        own = [each for each in tags if each.start < mention.end and mention.start < each.end]
        figures = [each for each in own if re.search(r"\d", passage.text[each.start : each.end])]
        found.append(_statement(passage, mention, figures or own))
    with_unit = [each for each in found if not each.mention.bare]
    if passage.is_form_row and len(with_unit) == 1 and not may_be_a_count(field):
        # In "Reserve (10%) | 100", the judge marks the row's cell, but the value is in its label.
        found = [replace(with_unit[0], chance=max(each.chance for each in found))]
    yield from found


class _Tagged(NamedTuple):
    start: int
    end: int
    tag: Tag


def _tags(field: FieldSpec, asked: Sequence[str], place: Place, models: Models) -> list[_Tagged]:
    """The judge reads once with each wording of the requirement, and the mean counts."""
    passage, before = place.passage, place.before
    sentences = tuple(each.labelled_text for each in (*before, passage, *place.after))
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
