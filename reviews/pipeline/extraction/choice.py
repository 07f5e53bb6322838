"""Of all the figures tied to a field, those that stand as the project's own."""

import re
from collections import Counter
from dataclasses import replace

from checklists.spec.fields import FieldSpec, FieldType
from documents.reading.model import Role
from reviews.pipeline.extraction.statements import Statement, Tie, Voice
from reviews.pipeline.extraction.ties import may_be_a_part
from reviews.pipeline.extraction.vocabulary import Vocabulary

_ITSELF = re.compile(r"\b(?:this project|the project (?:will|has|is)|we|our|however|only)\b", re.I)
# Under "Project area", by contrast, templates ask for a description.
_ASKED_OUTRIGHT = (FieldType.DATE, FieldType.YEARS, FieldType.PERCENTAGE)
_ANSWERS = (Voice.OWN, Voice.ADOPTED)
# "The pump lasts 15 years, which is more than the crediting period" is about the pump.
_TAIL = re.compile(r"\b(?:which|so|cover(?:s|ing))\b")
_RENEWED = re.compile(r"renew|\d ?(?:years? )?[x×*] ?\d", re.I)
_ALL_PERIODS = re.compile(r"\b(?:total\w*|maximum|overall|entire|whole|all|making)\b", re.I)
_ROUGHLY = re.compile(r"(?:\b(?:approx\w*\.?|about|around|roughly|nearly|some) |~ ?)$", re.I)
_ONLY_QUOTED = "the document quotes this figure from the rules, and does not say that it applies it"


def choose(
    field: FieldSpec, words: Vocabulary, found: list[Statement], *, in_plan: bool, asked_in: str
) -> list[Statement]:
    """Best first. `asked_in` is the title of the section that asks for the field, if one does."""
    times = Counter(statement.mention.value for statement in found)

    def rank(s: Statement) -> tuple[bool, bool, int, bool, int]:
        answers = s.primary and (field.type is not FieldType.AREA or s.tie is Tie.LABEL)
        rounded = _ROUGHLY.search(s.passage.text, 0, s.mention.start) is not None
        return not answers, bool(s.mention.doubt), -s.tie, rounded, -times[s.mention.value]

    ranked = sorted(_without_asides(field, words, found), key=rank)
    if field.name == "area_hectares":
        ranked = _without_parts(words, ranked)
    if field.name == "crediting_period_years":
        ranked = _without_renewals(ranked)
    chosen = _firmest(field, ranked, in_plan=in_plan)
    if not chosen or not in_plan or field.type not in _ASKED_OUTRIGHT:
        return chosen
    best, *rest = chosen
    if asked_in and not any(s.primary and s.voice in _ANSWERS for s in found):
        # A figure elsewhere does not rescue the section that should give it.
        return [_doubted(best, f"the section “{asked_in}” does not give it"), *rest]
    # Nor does one in passing fail that section's answer: a person compares the two.
    return [
        _doubted(s, "it is given in passing")
        if best.primary and not s.primary and s.mention.value != best.mention.value
        else s
        for s in chosen
    ]


def _without_asides(field: FieldSpec, words: Vocabulary, found: list[Statement]) -> list[Statement]:
    """A section answers first and goes on to other things: later figures need a reason."""
    kept: list[Statement] = []
    # A length and a pair of dates are each a section's first answer, and they must agree.
    answers: dict[tuple[int | None, bool], Statement] = {}
    # A section can tell a history before it names the day, or give the farm before the project.
    if field.type in (FieldType.DATE, FieldType.AREA):
        named = (s for s in reversed(found) if _is_firm(s) and s.tie is Tie.LABEL)
        answers = {(s.passage.section, s.mention.computed): s for s in named}
    for statement in found:
        passage, mention = statement.passage, statement.mention
        if _is_firm(statement):
            answer = answers.setdefault((passage.section, mention.computed), statement)
            if field.type is FieldType.DATE:  # A sentence about one date often names others.
                counts = bool(words.verbs.search(passage.text[: mention.start].rpartition(",")[2]))
            else:
                tail = _TAIL.search(passage.text, mention.end)
                main = passage.text[: tail.start() if tail else None]
                speaks = _ITSELF.search(main) or words.verbs.search(main)
                counts = answer.passage is passage or bool(speaks)
            opens = not kept or kept[-1].passage.section != passage.section
            counts |= opens and bool(re.fullmatch(r"(?:\w+: )?", passage.text[: mention.start]))
            if statement.tie is Tie.SECTION and answer is not statement and not counts:
                continue
        kept.append(statement)
    return kept


def _is_firm(statement: Statement) -> bool:
    return statement.is_own_and_tied and not statement.bound


def _without_parts(words: Vocabulary, found: list[Statement]) -> list[Statement]:
    """Beside a plain statement of the area, one that is loosely tied lies in it or around it."""
    loose = {s for s in found if may_be_a_part(words, s.passage, s.mention)}
    plain = {s.passage for s in found if _is_firm(s) and s not in loose}
    return [s for s in found if s not in loose or s.passage in plain] if plain else found


def _without_renewals(found: list[Statement]) -> list[Statement]:
    """Where a period can be renewed, a total that is a multiple of it is no second length."""
    lengths = [float(s.mention.value) for s in found if _is_firm(s) and s.mention.value]
    if not lengths or not any(_RENEWED.search(s.passage.text) for s in found):
        return found
    totals = {min(lengths) * times for times in (2, 3, 4, 5)}
    return [
        s for s in found if s.mention.value not in totals or not _ALL_PERIODS.search(s.passage.text)
    ]


def _firmest(field: FieldSpec, found: list[Statement], *, in_plan: bool) -> list[Statement]:
    """The project's exact figures. Only where it gives none do weaker statements stand in."""
    tied = [s for s in found if s.is_own_and_tied]
    exact = [s for s in tied if not s.bound]
    # Words in a picture are the least surely read, so outside the field's section they come last.
    exact = [s for s in exact if s.primary or s.passage.role is not Role.PICTURE] or exact
    if full := [s for s in exact if not _is_rough(s)]:
        # A bound that the exact figure breaks, or a month that it is not in, is a second value.
        contrary = [s for s in tied if _is_rough(s) and s.primary and _contradicts(s, full[0])]
        return full + contrary
    if exact or tied or not in_plan:
        return exact or tied
    if hinted := [s for s in found if s.voice is Voice.OWN and not s.bound]:
        in_table = all(s.passage.role is Role.TABLE_ROW for s in hinted)
        if field.type is FieldType.DATE and in_table:  # A project starts with its first site.
            hinted.sort(key=lambda s: (bool(s.mention.refusal), s.mention.value))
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
        return rough.tie >= exact.tie and str(stated)[:7] != str(value)[:7]
    if rough.bound:
        return rough.tie is Tie.LABEL and (
            value < stated if rough.bound == "at least" else value > stated
        )
    return value not in (stated, stated - 1)
