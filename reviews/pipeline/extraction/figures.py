"""Finding a field's dates, numbers, versions and identifiers in a document."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from checklists.spec.fields import FieldSpec, FieldType
from checklists.spec.kinds import DocumentKind
from documents.reading.model import Role
from reviews.pipeline.extraction import ties
from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.extraction.statements import Statement, Tie, Voice
from reviews.pipeline.extraction.vocabulary import Vocabulary, vocabulary_of
from reviews.pipeline.extraction.voice import voice_of
from reviews.pipeline.parsing.mentions import Conventions, Mention
from reviews.pipeline.parsing.numbers import find_numbers
from reviews.pipeline.parsing.quantities import find_mentions, in_named_unit

_ITSELF = re.compile(r"\b(?:this project|the project (?:will|has|is)|we|our|however|only)\b", re.I)
_ONE_OF_THE_POOLS = re.compile(
    r"[^,;%]{0,60}?\b(?:to|into|for|in) (?:the |a )?(?!the |a )((?:[\w-]+ ){1,3}?)(?:buffer|pool|reserve)",
    re.IGNORECASE,
)
_OF_THE_BASELINE = re.compile(r"\s*of (?:\S+ ){0,4}?(?:baseline|average|previous|historic)", re.I)
_ONLY_QUOTED = "the document quotes this figure from the rules, and does not say that it applies it"


def find_figures(
    field: FieldSpec, passages: Sequence[Passage], conventions: Conventions, kind: DocumentKind
) -> list[Statement]:
    """Every value that the document gives as the project's own, best first."""
    words = vocabulary_of(field)
    heads = {heading: words.heads(heading) for heading in {p.heading for p in passages}}
    if field.type is FieldType.VERSION and kind is not DocumentKind.PROJECT_PLAN:
        heads = {}  # Under its own title, a methodology gives its version and not the project's.
    found = [
        statement
        for passage in passages
        for statement in _statements(
            field, words, passage, conventions, heads.get(passage.heading, False)
        )
    ]
    if field.name == "buffer_pool_percentage":
        found = _with_parts_added_up(found)
    own = _firmest(_without_asides(words, found), quoted=kind is DocumentKind.PROJECT_PLAN)
    return sorted(own, key=lambda s: (bool(s.mention.doubt), not s.primary, -s.tie))


def figures_in(field: FieldSpec, passage: Passage, conventions: Conventions) -> list[Statement]:
    """Every value of the field's type in one passage, the likeliest to be the field's first."""
    words = vocabulary_of(field)
    found = []
    for mention in _mentions(field, passage, conventions):
        tie = Tie.LABEL if ties.labelled(field, words, passage, mention) else Tie.HINT
        found.append(_statement(field, passage, mention, tie, primary=False))
    if field.name == "buffer_pool_percentage":
        found += [total for total in _with_parts_added_up(found) if total.mention.computed]
    return sorted(found, key=lambda s: (s.voice is Voice.LIMIT, s.voice is not Voice.OWN, -s.tie))


def _statements(
    field: FieldSpec, words: Vocabulary, passage: Passage, conventions: Conventions, primary: bool
) -> Iterator[Statement]:
    around = " ".join([passage.lead, passage.text, *(heading for _, heading in passage.columns)])
    if not (primary or words.labels.search(around) or words.hints.search(passage.text)):
        return
    named = words.names(passage.text)
    for mention in _mentions(field, passage, conventions):
        if ties.measures_something_else(field, passage, mention):
            continue
        labelled = ties.labelled(field, words, passage, mention)
        in_prose = passage.role is Role.ANSWER
        if labelled:
            tie = Tie.LABEL
        elif labelled is None and primary and (in_prose or _is_form_row(passage)):
            tie = Tie.SECTION
        elif (
            labelled is None
            and named
            and field.type is FieldType.PERCENTAGE
            and words.verbs.search(passage.text)
        ) or (
            in_prose
            and (
                (primary and field.type is FieldType.DATE)
                or (labelled is None and words.hints.search(passage.text[: mention.start]))
            )
        ):
            tie = Tie.HINT
        else:
            continue
        yield _statement(field, passage, mention, tie, primary=primary)


def _is_form_row(passage: Passage) -> bool:
    return passage.role is Role.TABLE_ROW and len(passage.columns) <= 2


def _statement(
    field: FieldSpec, passage: Passage, mention: Mention, tie: Tie, *, primary: bool
) -> Statement:
    voice, bound = voice_of(field, passage.text, mention)
    if field.name == "leakage_percentage" and not mention.refusal and not bound:
        # Yields that are 85% of the baseline have fallen by 15%.
        remains = re.search(
            r"\b(?:are|is|were|was|at|to|only|reached|averaged) $", passage.text[: mention.start]
        )
        if (
            remains
            and _OF_THE_BASELINE.match(passage.text, mention.end)
            and float(mention.value) > 50
        ):
            mention = replace(
                mention, value=max(round(100 - float(mention.value), 2), 0.0), computed=True
            )
    return Statement(passage, mention, tie, primary, voice, bound)


def _mentions(field: FieldSpec, passage: Passage, conventions: Conventions) -> list[Mention]:
    """Values with their unit beside them, and bare numbers whose label gives the unit."""
    found = find_mentions(field, passage.text, conventions)
    if found or field.type not in (FieldType.PERCENTAGE, FieldType.YEARS, FieldType.AREA):
        return found
    for number in find_numbers(passage.text, conventions):
        before, after = passage.text[: number.start], passage.text[number.end :]
        if re.match(r"\.?\s*(?:\||$)", after):
            label = (
                before.rstrip(" |:").rpartition("|")[2]
                if re.search(r"(?:[|:)\]]|\bis)\s*$", before)
                else ""
            )
            mention = in_named_unit(field, number, label) or in_named_unit(
                field, number, passage.label_above(number.start)
            )
            found += [mention] if mention else []
    return found


def _without_asides(words: Vocabulary, found: list[Statement]) -> list[Statement]:
    """A section answers first, and goes on to other things: later figures need a reason to count."""
    kept = []
    answered: dict[tuple[int | None, bool], Passage] = {}
    for statement in found:
        passage = statement.passage
        if statement.voice is Voice.OWN and statement.tie >= Tie.SECTION and not statement.bound:
            first = answered.setdefault((passage.section, statement.mention.computed), passage)
            is_date = isinstance(statement.mention.value, str)
            again = any(other.passage is passage for other in kept) and is_date
            speaks = not is_date and (
                _ITSELF.search(passage.text) or words.verbs.search(passage.text)
            )
            if statement.tie is Tie.SECTION and (again or not (first is passage or speaks)):
                continue
        kept.append(statement)
    return kept


def _firmest(found: list[Statement], *, quoted: bool) -> list[Statement]:
    """The project's exact figures. Only where it gives none do weaker statements stand in."""
    own = [s for s in found if s.voice is Voice.OWN]
    tied = [s for s in own if s.tie > Tie.HINT]
    exact = [s for s in tied if not s.bound]
    full = [s for s in exact if not (s.mention.computed and s.mention.doubt)]
    stand_ins = [s for s in found if s.voice is Voice.ADOPTED and s.tie > Tie.HINT]
    quotes = [
        replace(s, mention=replace(s.mention, doubt=_ONLY_QUOTED))
        for s in found
        if quoted and s.voice is Voice.QUOTED and s.tie is Tie.LABEL
    ]
    hinted = [s for s in own if not s.bound][:1]
    # A bound that the exact figure breaks, or a month that it is not in, is a second value.
    contrary = [
        s for s in tied if full and s not in full and s.primary and _contradicts(s, full[0])
    ]
    return (full + contrary) or exact or tied or hinted or stand_ins or quotes


def _contradicts(rough: Statement, exact: Statement) -> bool:
    stated, value = rough.mention.value, exact.mention.value
    if isinstance(stated, str) or isinstance(value, str):
        return str(stated)[:7] != str(value)[:7]
    if rough.bound:
        return rough.tie is Tie.LABEL and (
            value < stated if rough.bound == "at least" else value > stated
        )
    return value not in (stated, stated - 1)


def _with_parts_added_up(found: list[Statement]) -> list[Statement]:
    """A contribution can be split among pools. Its parts count as their sum, and not alone."""
    result: list[Statement] = []
    for _, group in groupby(found, key=lambda s: (s.passage.page, s.passage.section)):
        statements = list(group)
        parts = _parts([s for s in statements if s.voice is not Voice.LIMIT])
        wholes = [s for s in statements if s not in parts]
        total = round(sum(float(part.mention.value) for part in parts), 4)
        result += wholes
        # Parts that come to 100% are shares of the contribution.
        if parts and total != 100 and all(s.mention.value != total for s in wholes):
            result.append(_sum_of(parts, total))
    return result


def _parts(statements: list[Statement]) -> list[Statement]:
    pools = [(s, _ONE_OF_THE_POOLS.match(s.passage.text, s.mention.end)) for s in statements]
    named = {pool[1].casefold(): s for s, pool in pools if pool}
    if len(named) > 1:
        return list(named.values())
    for index, whole in enumerate(statements):
        rest = [s for s in statements[index + 1 :] if s.passage is whole.passage]
        total = sum(float(s.mention.value) for s in rest)
        if len(rest) > 1 and (math.isclose(total, float(whole.mention.value)) or total == 100):
            return rest
    return []


def _sum_of(parts: list[Statement], total: float) -> Statement:
    passages = list({id(part.passage): part.passage for part in parts}.values())
    joined = replace(passages[0], words=[], starts=[], text="")
    for passage in passages:
        shift = len(joined.text) + bool(joined.text)
        joined.words += passage.words
        joined.starts += [start + shift for start in passage.starts]
        joined.text = f"{joined.text} {passage.text}" if joined.text else passage.text
    mention = Mention(parts[0].mention.start, shift + parts[-1].mention.end, total, computed=True)
    return Statement(joined, mention, Tie.LABEL, parts[0].primary)
