"""Finding a field's dates, numbers, versions and identifiers in a document."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from checklists.spec.fields import FieldSpec, FieldType
from checklists.spec.kinds import DocumentKind
from documents.reading.model import Role
from reviews.pipeline.extraction import ties, yields
from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.extraction.pools import with_parts_added_up
from reviews.pipeline.extraction.statements import Statement, Tie, Voice
from reviews.pipeline.extraction.vocabulary import Vocabulary, vocabulary_of
from reviews.pipeline.extraction.voice import voice_of
from reviews.pipeline.parsing.dates import find_dates, find_periods
from reviews.pipeline.parsing.mentions import Conventions, Mention
from reviews.pipeline.parsing.numbers import find_numbers
from reviews.pipeline.parsing.patterns import any_case
from reviews.pipeline.parsing.quantities import find_mentions, in_named_unit

_ITSELF = re.compile(r"\b(?:this project|the project (?:will|has|is)|we|our|however|only)\b", re.I)
_END_OF_PERIOD = any_case(r"\W*(?:[a-z]+ ){0,4}(?:end|expir|finish|to\b|until)")
_A_PERCENTAGE = any_case(r"overall (?:non-permanence )?risk rating")
_ASKED_OUTRIGHT = (FieldType.DATE, FieldType.YEARS, FieldType.PERCENTAGE)
_ANSWERS = (Voice.OWN, Voice.ADOPTED)
_ONLY_QUOTED = "the document quotes this figure from the rules, and does not say that it applies it"


def find_figures(
    field: FieldSpec, passages: Sequence[Passage], conventions: Conventions, kind: DocumentKind
) -> list[Statement]:
    """Every value that the document gives as the project's own, best first."""
    words = vocabulary_of(field)
    heads = {
        heading: words.heads(heading) for heading in dict.fromkeys(p.heading for p in passages)
    }
    if field.type is FieldType.VERSION and kind is not DocumentKind.PROJECT_PLAN:
        heads = {}  # Under its own title, a methodology gives its version and not the project's.
    if field.type is FieldType.YEARS:
        passages = [*passages, *_split_periods(passages, conventions)]
    found = [
        statement
        for passage in passages
        for statement in _statements(
            field, words, passage, conventions, heads.get(passage.heading, False)
        )
    ]
    if field.name == "buffer_pool_percentage":
        found = with_parts_added_up(found)
    times = Counter(statement.mention.value for statement in found)
    found = _without_asides(words, found)
    found.sort(
        key=lambda s: (bool(s.mention.doubt), not s.primary, -s.tie, -times[s.mention.value])
    )
    in_plan = kind is DocumentKind.PROJECT_PLAN
    best = _firmest(field, found, in_plan=in_plan)
    # A figure elsewhere does not rescue a section that should give it. Under "Project area",
    # though, templates ask for a description.
    own_section = next((heading for heading in heads if ties.is_label(words, heading)), "")
    answered = any(statement.primary and statement.voice in _ANSWERS for statement in found)
    if in_plan and own_section and best and not answered and field.type in _ASKED_OUTRIGHT:
        best[0] = _doubted(
            best[0], f"the section “{own_section}” does not give it as the project's"
        )
    return best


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


def _statements(
    field: FieldSpec, words: Vocabulary, passage: Passage, conventions: Conventions, primary: bool
) -> Iterator[Statement]:
    around = " ".join([passage.lead, passage.text, *(heading for _, heading in passage.columns)])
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
    if labelled:
        return Tie.LABEL
    if labelled is False:
        # A project starts with some event, so in its own section a rival's date may still be it.
        return Tie.HINT if primary and in_prose and field.name == "project_start_date" else None
    in_form = passage.role is Role.TABLE_ROW and len(passage.columns) <= 2
    if primary and (in_prose or in_form):
        return Tie.SECTION
    text = passage.text
    acts = field.type is FieldType.PERCENTAGE and words.names(text) and words.verbs.search(text)
    return Tie.HINT if in_prose and (acts or words.hints.search(text)) else None


def _statement(
    field: FieldSpec, passage: Passage, mention: Mention, tie: Tie, *, primary: bool
) -> Statement:
    voice, bound = voice_of(field, passage.text, mention)
    if field.name == "leakage_percentage" and not bound:
        mention = yields.as_a_fall(passage.text, mention)
    return Statement(passage, mention, tie, primary, voice, bound)


def _mentions(field: FieldSpec, passage: Passage, conventions: Conventions) -> list[Mention]:
    """Values with their unit beside them, or else bare numbers whose label gives the unit."""
    found = find_mentions(field, passage.text, conventions)
    if field.name == "leakage_percentage":
        found = found or yields.falls_between_figures(passage.text, conventions)
    if found or field.type not in (FieldType.PERCENTAGE, FieldType.YEARS, FieldType.AREA):
        return found
    for number in find_numbers(passage.text, conventions):
        before, after = passage.text[: number.start], passage.text[number.end :]
        if not re.match(r"\.?\s*(?:\||$)", after):
            continue
        labels = [passage.label_above(number.start)]
        if re.search(r"(?:[|:)\]]|\bis)\s*$", before):
            label = before.rstrip(" |:").rpartition("|")[2]
            labels.insert(0, f"{label} (%)" if _A_PERCENTAGE.search(label) else label)
        found += [m for label in labels if (m := in_named_unit(field, number, label))][:1]
    return found


def _without_asides(words: Vocabulary, found: list[Statement]) -> list[Statement]:
    """A section answers first and goes on to other things: later figures need a reason."""
    kept: list[Statement] = []
    # A length and a pair of dates are each a section's first answer, and they must agree.
    answers: dict[tuple[int | None, bool], Statement] = {}
    for statement in found:
        passage, mention = statement.passage, statement.mention
        if statement.voice is Voice.OWN and statement.tie >= Tie.SECTION and not statement.bound:
            answer = answers.setdefault((passage.section, mention.computed), statement)
            speaks = _ITSELF.search(passage.text) or words.verbs.search(passage.text)
            counts = not isinstance(mention.value, str) and (answer.passage is passage or speaks)
            if statement.tie is Tie.SECTION and answer is not statement and not counts:
                continue
        kept.append(statement)
    return kept


def _firmest(field: FieldSpec, found: list[Statement], *, in_plan: bool) -> list[Statement]:
    """The project's exact figures. Only where it gives none do weaker statements stand in."""
    own = [s for s in found if s.voice is Voice.OWN]
    tied = [s for s in own if s.tie > Tie.HINT]
    exact = [s for s in tied if not s.bound]
    # Words in a picture are the least surely read, so outside the field's section they come last.
    exact = [s for s in exact if s.primary or s.passage.role is not Role.PICTURE] or exact
    if full := [s for s in exact if not _is_rough(s)]:
        # A bound that the exact figure breaks, or a month that it is not in, is a second value.
        contrary = [s for s in tied if _is_rough(s) and s.primary and _contradicts(s, full[0])]
        return full + contrary
    if exact or tied or not in_plan:
        return exact or tied
    if hinted := [s for s in own if not s.bound]:
        return [_doubted(hinted[0], f"the document does not call this figure the {field.title}")]
    adopted = [s for s in found if s.voice is Voice.ADOPTED and s.tie > Tie.HINT]
    quoted = [s for s in found if s.voice is Voice.QUOTED and s.tie is Tie.LABEL]
    return adopted or [_doubted(statement, _ONLY_QUOTED) for statement in quoted]


def _is_rough(statement: Statement) -> bool:
    """A bound, a month without its day, or a period of years without theirs."""
    return bool(statement.bound or (statement.mention.computed and statement.mention.doubt))


def _doubted(statement: Statement, doubt: str) -> Statement:
    return replace(
        statement, mention=replace(statement.mention, doubt=statement.mention.doubt or doubt)
    )


def _contradicts(rough: Statement, exact: Statement) -> bool:
    stated, value = rough.mention.value, exact.mention.value
    if isinstance(stated, str) or isinstance(value, str):
        return str(stated)[:7] != str(value)[:7]
    if rough.bound:
        return rough.tie is Tie.LABEL and (
            value < stated if rough.bound == "at least" else value > stated
        )
    return value not in (stated, stated - 1)
