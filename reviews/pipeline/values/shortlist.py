"""The few passages that the judge reads for a field. Ranking is cheaper than parsing, so only
passages that are close to the field are searched for candidates."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checklists.spec.fields import FieldSpec, FieldType
from documents.reading.model import Role
from reviews.pipeline.models.spelling import stems
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.text.search import Query, Search
from reviews.pipeline.values import parties
from reviews.pipeline.values.candidates import FORM_ROWS, candidates_in, period_over_two_lines
from reviews.pipeline.values.mentions import Conventions, Mention
from reviews.pipeline.values.quantities import may_be_a_count

WORDED = (FieldType.NAME, FieldType.TEXT)  # Their candidates are whatever words the judge marks.
# These thresholds were set on development cases.
OWN_SHARE, HEADING_SHARE, SHARED_WORDS_SHARE = 0.7, 0.3, 0.2  # What a passage's score is made of.
FROM_CONTEXT = 0.85  # Of the closeness of a passage that is read with it.
BY_CHANCE = 0.15  # How much higher the best score runs in a long document. It is taken off.
IN_A_PICTURE, WITHOUT_WORDS = 0.6, 0.38  # The least score of such a passage.
WITHOUT_UNIT = 0.15  # Taken off a passage's score if none of its numbers has the unit.
READ_WITHOUT_UNIT = 2  # Passages. Such a number is no value, and is only shown to a person.


class Effort(NamedTuple):
    passages: int  # How many the judge reads for one field,
    closeness: float  # and how close to it they must be.


class Place(NamedTuple):
    passage: Passage
    candidates: Sequence[Mention]
    before: Sequence[Passage]  # What the judge reads with it.
    after: Sequence[Passage]
    score: float
    heading_closeness: float

    @property
    def is_bare(self) -> bool:
        return bool(self.candidates) and all(each.bare for each in self.candidates)


def shortlist(
    field: FieldSpec, query: Query, search: Search, conventions: Conventions, effort: Effort
) -> list[Place]:
    """The closest first. A passage that the document repeats is listed once."""
    places = [
        place._replace(score=place.score - WITHOUT_UNIT * place.is_bare)
        for place in _places(field, query, search, conventions, effort.closeness)
    ]
    distinct: dict[tuple[str, str], Place] = {}
    for place in sorted(places, key=lambda place: -place.score):
        if place.score >= _least_score(place.passage, effort):
            distinct.setdefault((place.passage.text, place.passage.lead), place)
    bare = [key for key, place in distinct.items() if place.is_bare and not may_be_a_count(field)]
    kept = [place for key, place in distinct.items() if key not in bare[READ_WITHOUT_UNIT:]]
    return kept[: effort.passages]


def _least_score(passage: Passage, effort: Effort) -> float:
    """With no sentence to say what a figure is, its label or its heading must name the field."""
    if passage.role is Role.PICTURE:
        return IN_A_PICTURE
    is_wordless = not any(map(str.isalpha, passage.lead + passage.labelled_text))
    return max(effort.closeness, WITHOUT_WORDS * is_wordless)


def _places(
    field: FieldSpec, query: Query, search: Search, conventions: Conventions, least_score: float
) -> Iterator[Place]:
    passages = search.passages
    for index, (score, heading) in enumerate(_scores(query, search)):
        if score < least_score:
            continue
        passage, context = passages[index], search.contexts[index]
        before, after = passages[context.start : index], passages[index + 1 : context.stop]
        if field.type in WORDED:
            if field.type is FieldType.TEXT or parties.may_hold_a_name(passage.text):
                yield Place(passage, [], before, after, score, heading)
            continue
        above = passages[max(0, index - FORM_ROWS) : index]
        if candidates := candidates_in(field, passage, conventions, above):
            yield Place(passage, candidates, before, after, score, heading)
        if period := period_over_two_lines(field, passages[index : index + 2], conventions):
            yield Place(*period, before, [], score, heading)


def _scores(query: Query, search: Search) -> Iterator[tuple[float, float]]:
    """Each passage's score, and how close its heading is."""
    close = search.relevance(query.texts).tolist()
    headings, name = search.heading_closeness(query).tolist(), stems(query.headings[0])
    for index, (passage, context) in enumerate(zip(search.passages, search.contexts, strict=True)):
        body = max(close[index], FROM_CONTEXT * max(close[context.start : context.stop]))
        heading = 0 if passage.section is None else headings[passage.section]
        shared = len(name & search.labelled_stems[index])
        # What stands around a map says nothing of its labels.
        if passage.role is Role.PICTURE:
            body, heading, shared = close[index], 0, len(name & stems(passage.text))
        score = OWN_SHARE * body + HEADING_SHARE * max(heading, body / 2)
        score += SHARED_WORDS_SHARE * shared / max(len(name), 1)
        yield score - BY_CHANCE * search.is_long, heading
