"""Names and free text that follow a label, for the fields that an admin defines."""

import re
from collections.abc import Iterator, Sequence

from checklists.spec.fields import FieldSpec, FieldType
from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.extraction.statements import Statement, Tie
from reviews.pipeline.extraction.ties import is_label
from reviews.pipeline.extraction.vocabulary import vocabulary_of
from reviews.pipeline.parsing.mentions import Mention
from reviews.pipeline.parsing.parties import parties_at

_INTRODUCES = re.compile(
    r"(?: names?)?(?: (?:of|for|in|on|at|used|chosen)\b[^:|.,;]{0,40}?)?"
    r"(?:\s*[:|–—][\s|]*| (?:is|are|was|will be):? )",
    re.IGNORECASE,
)
_PHRASE = re.compile(r"[^|;]*[^\s|;.]")
_PLACEHOLDER = re.compile(
    r"n/?a|tb[acd]|unknown|pending|not (?:yet|known|applicable|available).*|"
    r"(?:yet )?to be \w+.*|[\[<].*[\]>]|[\W_x]*",
    re.IGNORECASE,
)
LONGEST_PHRASE = 200  # Characters. Anything longer is an account, and not a value.


def find_phrases(field: FieldSpec, passages: Sequence[Passage]) -> list[Statement]:
    words = vocabulary_of(field)
    found = []
    for passage in passages:
        starts = [
            link.end()
            for label in words.labels.finditer(passage.text)
            if (link := _INTRODUCES.match(passage.text, label.end()))
        ]
        starts = starts or [
            start for start in passage.cell_starts if is_label(words, passage.label_above(start))
        ]
        found += [
            Statement(passage, mention, Tie.LABEL, words.heads(passage.heading))
            for start in starts
            for mention in phrases_at(field, passage.text, start)
        ]
    return sorted(found, key=lambda statement: not statement.primary)


def phrases_at(field: FieldSpec, text: str, start: int) -> Iterator[Mention]:
    if field.type is FieldType.NAME:
        yield from parties_at(text, start)
        return
    phrase = _PHRASE.match(text, start)
    if (
        phrase
        and len(phrase[0]) <= LONGEST_PHRASE
        and not _PLACEHOLDER.fullmatch(phrase[0].strip())
    ):
        yield Mention(*phrase.span(), phrase[0].strip())
