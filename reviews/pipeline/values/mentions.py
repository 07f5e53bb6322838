"""What every parser returns, and what it may know of the document."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Mention:
    """A value, and where it stands in the text."""

    start: int
    end: int
    value: float | str
    doubt: str = ""  # Why it may be another value.
    refusal: str = ""  # Why it is no value at all, such as 31 February.
    computed: bool = False  # Worked out from what is printed, as a period is from its dates.
    bound: Literal["", "at least", "at most"] = ""
    other_end: float | None = None  # The lower end of a range.
    first_day: str = ""  # Of a period that is given by its dates.
    bare: bool = False  # The field has a unit, and neither this number nor its label gives one.


@dataclass(frozen=True, slots=True)
class Conventions:
    """How an author writes what can be read two ways. None where the document does not show it."""

    day_first: bool | None = None
    decimal_comma: bool | None = None
    spelled_dates: frozenset[str] = frozenset()  # Those whose month is given by name.
    language: str = ""  # With none, the words of all our languages are understood.
