"""Values in sentences that spell out the name of their field."""

import re
from collections.abc import Iterator, Sequence

from checklists.languages import fold, words_of
from checklists.spec.fields import FieldRole, FieldSpec, FieldType
from reviews.pipeline.calculations.headings import names_of
from reviews.pipeline.calculations.period_clues import THE_PERIOD
from reviews.pipeline.models.spelling import stems
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.values.mentions import Mention
from reviews.pipeline.values.options import options_named
from reviews.pipeline.values.quantities import MEASURES, find_mentions, unit_of
from reviews.pipeline.values.reader import FieldReader
from reviews.pipeline.values.statements import Statement

NAMED = 0.75  # The chance that such a figure is the value.
FEWEST_NAME_WORDS = 2  # One word, such as "depth", stands in many sentences about other things.
_ENDS = {FieldRole.PERIOD_START: 0, FieldRole.PERIOD_END: 1}


def named_in_prose(field: FieldSpec, reader: FieldReader) -> list[Statement]:
    """The closest in meaning first. All are kept, so that a second figure is a conflict."""
    negation = re.compile(rf"\b{words_of(reader.conventions.language, 'negations')}\b")
    found = [
        Statement(passage, mention, NAMED, primary=True)
        for passage in reader.passages
        if not (passage.one_of_many and len(passage.columns) > 2)
        for mention in _mentions(field, passage, reader)
        if not negation.search(fold(passage.text))
    ]
    texts = [each.passage.text for each in found]
    closeness = reader.search.models.closeness(texts, [field.description or field.title])
    return [found[at] for at in sorted(range(len(found)), key=lambda at: -closeness[at])]


def spells_out(names: Sequence[str], text: str) -> bool:
    held = stems(text)
    return any(len(stems(name)) >= FEWEST_NAME_WORDS and stems(name) <= held for name in names)


def _mentions(field: FieldSpec, passage: Passage, reader: FieldReader) -> Iterator[Mention]:
    text = passage.text
    if field.options:
        # An option's word must stand with a word of the field's name.
        is_named = any(stems(name) & stems(text) for name in names_of(field))
        yield from options_named(field, text) if is_named else []
    elif field.role in _ENDS and spells_out(THE_PERIOD, text):
        days = find_mentions(field, text, reader.conventions)
        yield from [days[_ENDS[field.role]]] if len(days) == len(_ENDS) else []
    elif field.type in MEASURES and spells_out(names_of(field), text):
        figures = find_mentions(field, text, reader.conventions)
        if not unit_of(field).is_known:  # What is counted must then follow the number.
            counted = stems(field.unit or field.title)
            figures = [f for f in figures if counted & stems(" ".join(text[f.end :].split()[:2]))]
        # A bound is mostly a rule's limit, and several figures are for the judge to choose among.
        if len(figures) == 1 and not figures[0].bound:
            yield from figures
    elif field.type is FieldType.DATE and field.role not in _ENDS:
        named = spells_out(names_of(field), text)
        days = find_mentions(field, text, reader.conventions) if named else []
        yield from days if len(days) == 1 else []
