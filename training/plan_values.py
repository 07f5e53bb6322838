"""Draws examples of values from whole plans: a field's own, or a figure that is like it."""

import re
from collections.abc import Sequence
from functools import cache

from checklists.spec.fields import FieldSpec, FieldType
from reviews.pipeline.models.judge_format import heading_words, value_question
from reviews.pipeline.text.passages import CELL_BREAK, CONTEXT_WORDS
from reviews.pipeline.values.mentions import Conventions
from reviews.pipeline.values.quantities import find_mentions
from reviews.pipeline.values.shortlist import WORDED
from training.drawing import Drawing
from training.example import OTHER, Example, tagged
from training.plans import MARKED_VALUE, Field, Line, Plan, Requirement, Section


class PlanValues(Drawing):
    def value(self, plan: Plan, requirement: Requirement, field: Field) -> Example:
        section, at, line = self._place_of_value(plan, field)
        before = [place[0] for place in section.places[:at] if place[0]]
        texts = [_under_headings(each, before) for each in (*before[-1:], line)]
        is_wide_row = line.text.count(CELL_BREAK) > 1
        if is_wide_row or len(texts[0].split()) > CONTEXT_WORDS or self._chance(0.15):
            texts = texts[-1:]
        description = field.description if self._chance(0.8) else ""
        asked = re.sub(r"[\[\]]", "", requirement.text) if self._chance(0.7) else ""
        example = Example(value_question(field.name, description, asked))
        example.passage = heading_words(section.heading) if self._chance(0.9) else []
        example.tags = [OTHER] * len(example.passage)

        def marked(value: re.Match[str]) -> str:
            marks = "{{%s}}" if value[3] else "[[%s]]"
            return marks % value[1] if value[2] == field.name else value[1]

        for word, tag in tagged(MARKED_VALUE.sub(marked, " ".join(texts))):
            example.passage.append(word)
            example.tags.append(tag)
        return example

    def _place_of_value(self, plan: Plan, field: Field) -> tuple[Section, int, Line]:
        """A line that gives it, one that stands near those or in their place, or another figure."""
        places = [
            (section, at, line)
            for section in plan.sections
            for at, place in enumerate(section.places)
            for line in place
            if line
        ]
        own = [each for each in places if f"@{field.name}" in each[2].marked_text]
        others = [each for each in places if each not in own]
        others = [each for each in others if _has_a_candidate(field.kind, each[2].text)] or others
        beside = [each for each in others if each[0] in {section for section, _, _ in own}]
        [kind] = self._random.choices([own, beside, others], [48, 17, 35])
        if kind and (kind is not others or self._chance(0.4)):
            return self._random.choice(kind)
        return others[self._near([p[2].text for p in others], f"{field.name} {field.description}")]


@cache
def _has_a_candidate(kind: str, text: str) -> bool:
    field = FieldSpec(name="value", type=FieldType(kind))
    return field.type in WORDED or bool(find_mentions(field, text, Conventions()))


def _under_headings(line: Line, before: Sequence[Line]) -> str:
    """A wide table's row, with each cell after its column's heading."""
    cells = line.marked_text.split(CELL_BREAK)
    head = next((b for b in before if b.text.count(CELL_BREAK) == len(cells) - 1), line)
    if len(cells) <= 2 or head is line:
        return line.marked_text
    headings = head.text.split(CELL_BREAK)
    return CELL_BREAK.join(f"{name}: {cell}" for name, cell in zip(headings, cells, strict=True))
