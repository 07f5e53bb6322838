"""Finding a field's dates, numbers, versions and identifiers in a document."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from checklists.spec.fields import FieldSpec, FieldType
from checklists.spec.kinds import DocumentKind
from documents.reading.model import Role
from reviews.pipeline.extraction import ties, yields
from reviews.pipeline.extraction.choice import choose
from reviews.pipeline.extraction.corrections import with_corrections
from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.extraction.pools import (
    as_a_contribution,
    with_parts_added_up,
    without_raised_ratings,
)
from reviews.pipeline.extraction.statements import Statement, Tie, Voice
from reviews.pipeline.extraction.vocabulary import Vocabulary, has_stand_ins, vocabulary_of
from reviews.pipeline.extraction.voice import voice_of
from reviews.pipeline.parsing.dates import find_dates, find_periods, years_between
from reviews.pipeline.parsing.mentions import Conventions, Mention
from reviews.pipeline.parsing.numbers import find_numbers
from reviews.pipeline.parsing.patterns import any_case
from reviews.pipeline.parsing.quantities import find_mentions, in_named_unit, may_hold_a_figure

_END_OF_PERIOD = any_case(r"\W*(?:[a-z]+ ){0,4}(?:end|expir|finish|to\b|until)")
_ENDS = any_case(r"\b(?:end(?:s|ing)|expir\w+|ceas\w+|until)\b")
_PLEDGES = any_case(
    r"\b(?:(?:commit|agree|sign|opt|credit)\w*(?: \w+)? (?:to|for)|chose|chosen|selected|"
    r"(?:offer|contribut|guarantee|pledg|promis|withh[eo]ld|manag)\w*|aside|ours is|"
    r"(?:cut|reduced|shortened|lowered|down) to)(?: only| just)? $"
)
_LEADS_TO_A_FIGURE = any_case(r"(?:\b(?:for|is|only|just)|\wed) $")
_CLAUSE_ENDS = any_case(r"[.,;]|$| (?:only|instead|because|as|at|by)\b")
_A_PERCENTAGE = any_case(r"(?:overall|total|permanence) risk (?:rating|score)")
_A_RATING = any_case(rf"{_A_PERCENTAGE.pattern}(?: [a-z]+){{0,6}} (?:is|was|of|as|be|=) $")
_RATING_ENDS = any_case(r"[.,;]|$| (?:points|and|which|so|\()")
# Words by which a promise can be taken back.
_WAY_OUT = any_case(
    r"\b(?:(?:may|can|free to|right to) (?:\w+ )?(?:withdraw|leave|opt out|cancel|terminate)|"
    r"(?:was|has been|since been) (?:withdrawn|waived|cancelled)|"
    r"no (?:buffer|permanence)(?: contribution| period)?(?=\.| is | will )|"
    r"not binding|non-binding|first (?:issuance|year) only|only (?:\w+ ){0,2}first issuance)\b"
)
_PROMISES = ("permanence_period_years", "buffer_pool_percentage")
A_REGION = 2_000_000  # Hectares. So large a "total area" is that of a province or a country.
LARGEST_PLEDGE = 100  # "We commit to 2031" names a year, and no length.


def find_figures(
    field: FieldSpec, passages: Sequence[Passage], conventions: Conventions, kind: DocumentKind
) -> list[Statement]:
    """Every value that the document gives as the project's own, best first."""
    figured = [passage for passage in passages if may_hold_a_figure(passage.text)]
    if field.type is FieldType.YEARS:
        figured += _split_periods(passages, conventions)
    words = vocabulary_of(field)
    headings = dict.fromkeys(passage.heading for passage in passages)
    asked_in = next((heading for heading in headings if ties.is_label(words, heading)), "")
    in_plan = kind is DocumentKind.PROJECT_PLAN
    # Under its own title, a methodology gives its version and not the project's.
    has_sections = in_plan or field.type is not FieldType.VERSION

    def statements(words: Vocabulary) -> list[Statement]:
        own_sections = {heading for heading in headings if has_sections and words.heads(heading)}
        return [
            statement
            for passage in figured
            for statement in _statements(
                field, words, passage, conventions, passage.heading in own_sections
            )
        ]

    found = statements(words)
    if has_stand_ins(field) and not any(s.is_own_and_tied for s in found):
        found = statements(vocabulary_of(field, stand_ins=True))
        if field.type is FieldType.AREA:
            found = [s for s in found if float(s.mention.value) < A_REGION]
    if field.name == "buffer_pool_percentage":
        found = without_raised_ratings(with_parts_added_up(found))
    answers = [s for s in found if s.primary and s.is_own_and_tied]
    own_section = [p for p in passages if asked_in and p.heading == asked_in]
    if field.type is FieldType.YEARS and not any(s.mention.computed for s in answers):
        # Beside a stated length, two dates are a second answer only if they can be nothing else.
        text = " ".join(passage.text for passage in own_section)
        if not answers or (_ENDS.search(text) and not words.rivals.search(text)):
            found += _between_its_dates(own_section, conventions)
    if field.name == "leakage_percentage" and not answers:
        found += yields.worst_fall_in_table(own_section, conventions)
    chosen = choose(field, words, found, in_plan=in_plan, asked_in=asked_in)
    return [with_corrections(s, passages, conventions) for s in chosen[:1]] + chosen[1:]


def figures_in(field: FieldSpec, passage: Passage, conventions: Conventions) -> list[Statement]:
    """Every value of the field's type in one passage, the likeliest to be the field's first."""
    words = vocabulary_of(field)
    found = []
    for mention in _mentions(field, passage, conventions):
        tie = Tie.LABEL if ties.labelled(field, words, passage, mention) else Tie.HINT
        found.append(_statement(field, passage, mention, tie, primary=False))
    if field.name == "buffer_pool_percentage":
        found += [total for total in with_parts_added_up(found) if total.mention.computed]
    return sorted(found, key=lambda s: (s.voice is Voice.LIMIT, s.voice is not Voice.OWN, -s.tie))


def _split_periods(passages: Sequence[Passage], conventions: Conventions) -> Iterator[Passage]:
    """A form gives a period's first day in one row, and its last in the next."""
    for first, last in pairwise(passages):
        if first.page == last.page and _END_OF_PERIOD.match(last.text):
            alone = all(len(find_dates(each.text, conventions)) == 1 for each in (first, last))
            if alone and find_periods(f"{first.text} {last.text}", conventions):
                yield Passage.joining([first, last])


def _between_its_dates(section: Sequence[Passage], conventions: Conventions) -> list[Statement]:
    """Where a period's section holds just two dates, they are its ends, however it words them."""
    if len({passage.page for passage in section}) != 1:
        return []
    whole = Passage.joining(section)
    days = find_dates(whole.text, conventions)
    if len(days) != 2 or any(day.refusal for day in days):
        return []
    years = years_between(whole.text, *sorted(days, key=lambda day: day.value))
    if not years.value or float(years.value) % 1:  # Two events, more likely.
        return []
    span = replace(years, start=days[0].start, end=days[1].end)
    return [Statement(whole, span, Tie.SECTION, primary=True)]


def _statements(
    field: FieldSpec, words: Vocabulary, passage: Passage, conventions: Conventions, primary: bool
) -> Iterator[Statement]:
    around = " ".join([passage.text, passage.lead, *(heading for _, heading in passage.columns)])
    if not (primary or words.labels.search(around) or words.hints.search(passage.text)):
        return
    for mention in _mentions(field, passage, conventions):
        if not ties.measures_something_else(field, passage, mention) and (
            tie := _tie(field, words, passage, mention, primary)
        ):
            yield _statement(field, passage, mention, tie, primary=primary)


def _tie(
    field: FieldSpec, words: Vocabulary, passage: Passage, mention: Mention, primary: bool
) -> Tie | None:
    labelled, in_prose = ties.labelled(field, words, passage, mention), passage.role is Role.ANSWER
    may_be_the_start = primary and field.name == "project_start_date"
    if labelled:
        return Tie.LABEL
    if labelled is False:
        # A project starts with some event, so in its own section a rival's date may still be it.
        return Tie.HINT if may_be_the_start else None
    if primary and in_prose and ties.is_an_aside(field, words, passage, mention):
        return Tie.HINT
    if primary and (in_prose or passage.is_form_row):
        return Tie.SECTION
    if may_be_the_start:
        return Tie.HINT  # A table of sites, each with its date.
    text = passage.text
    acts = field.type is FieldType.PERCENTAGE and words.names(text) and words.verbs.search(text)
    sums_areas = field.type is FieldType.AREA and text.lower().startswith("total")
    return Tie.HINT if (in_prose or sums_areas) and (acts or words.hints.search(text)) else None


def _statement(
    field: FieldSpec, passage: Passage, mention: Mention, tie: Tie, *, primary: bool
) -> Statement:
    voice, bound = voice_of(field, passage, mention)
    if field.name == "leakage_percentage" and not bound:
        mention = yields.as_a_fall(passage.text, mention)
    if field.name == "buffer_pool_percentage":
        mention = as_a_contribution(passage.text, mention)
    if field.name in _PROMISES and (way_out := _WAY_OUT.search(f"{passage.text} {passage.sequel}")):
        mention = replace(mention, doubt=f"the document qualifies it with “{way_out[0]}”")
    return Statement(passage, mention, tie, primary, voice, bound)


def _mentions(field: FieldSpec, passage: Passage, conventions: Conventions) -> list[Mention]:
    """Every value of the field's type, whether its unit is beside it or understood."""
    found = find_mentions(field, passage.text, conventions)
    if field.name == "leakage_percentage":
        found = found or yields.falls_between_figures(passage.text, conventions)
    if field.type not in (FieldType.PERCENTAGE, FieldType.YEARS, FieldType.AREA):
        return found
    found = found or _with_unit_in_label(field, passage, conventions)
    starts = {mention.start for mention in found}
    return found + [
        m for m in _with_unit_understood(field, passage, conventions) if m.start not in starts
    ]


def _with_unit_understood(
    field: FieldSpec, passage: Passage, conventions: Conventions
) -> list[Mention]:
    """As in 'The rules ask for ten years. We can commit to six.'"""
    text = passage.text
    found = []
    for number in find_numbers(text, conventions):
        if float(number.value) > LARGEST_PLEDGE:
            continue
        if _A_RATING.search(text, 0, number.start) and _RATING_ENDS.match(text, number.end):
            found.append(in_named_unit(field, number, "%"))
        elif _is_pledged(text, number):
            found.append(in_named_unit(field, number, f"{passage.lead} {text[: number.start]}"))
    return [mention for mention in found if mention]


def _is_pledged(text: str, number: Mention) -> bool:
    """After a word of promise, or spelt out as the last word of its sentence."""
    if _PLEDGES.search(text, 0, number.start):
        return _CLAUSE_ENDS.match(text, number.end) is not None
    is_last = text[number.end :] == "." and text[number.start].isalpha() and number.value != 1
    return is_last and _LEADS_TO_A_FIGURE.search(text, 0, number.start) is not None


def _with_unit_in_label(
    field: FieldSpec, passage: Passage, conventions: Conventions
) -> list[Mention]:
    """As in 'Crediting period (years) | 10'."""
    found: list[Mention] = []
    for number in find_numbers(passage.text, conventions):
        before, after = passage.text[: number.start], passage.text[number.end :]
        if not re.match(r"\.?\s*(?:\||$)", after):
            continue
        labels = [passage.label_above(number.start)]
        if re.search(r"(?:[|:)\]]|\bis)\s*$", before):
            label = before.rstrip(" |:").rpartition("|")[2]
            labels.insert(0, f"{label} (%)" if _A_PERCENTAGE.search(label) else label)
            if ties.is_label(vocabulary_of(field), label):  # Its row of a long table.
                labels.append(passage.column_heading(number.start))
        found += [m for label in labels if (m := in_named_unit(field, number, label))][:1]
    return found
