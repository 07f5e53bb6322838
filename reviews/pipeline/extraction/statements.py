"""A value that a document gives for a field, and how firmly."""

from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import Literal

from checklists.spec.fields import FieldSpec
from reviews.pipeline.evidence import Value
from reviews.pipeline.extraction.passages import CELL_BREAK, Passage
from reviews.pipeline.parsing.mentions import Mention

Bound = Literal["", "at least", "at most"]


class Tie(IntEnum):
    """What ties a value to the field, weakest first."""

    HINT = 1
    SECTION = 2
    LABEL = 3


class Voice(Enum):
    """Whose figure it is."""

    OWN = "own"  # The project's.
    ADOPTED = "adopted"  # A rule's, which the same sentence goes on to apply.
    QUOTED = "quoted"  # A rule's.
    LIMIT = "limit"  # A threshold, a condition, or a figure that is denied.


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    passage: Passage
    mention: Mention
    tie: Tie
    primary: bool = False  # It stands in the section that is meant to state the field.
    voice: Voice = Voice.OWN
    bound: Bound = ""
    title: str = ""

    @property
    def is_own_and_tied(self) -> bool:
        """The project's own figure, which more than a hint ties to the field."""
        return self.voice is Voice.OWN and self.tie > Tie.HINT

    @property
    def words(self) -> list[int]:
        return self.passage.words_in(self.mention.start, self.mention.end)

    def as_value(self, field: FieldSpec) -> Value:
        printed = self.passage.text[self.mention.start : self.mention.end]
        return Value(
            field=field.name,
            value=self.mention.value,
            raw=" ".join(printed.replace(CELL_BREAK, " ").split()),
            doubt=self.mention.doubt,
            words=self.words,
            bound=self.bound,
            title=self.title,
        )
