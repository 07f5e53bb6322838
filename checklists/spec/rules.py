"""The closed set of rule kinds. The admin's forms are made from these classes."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from checklists.spec.base import Spec, omissible
from checklists.spec.kinds import Kind


class BaseRule(Spec):
    severity: Literal["fail", "warning"] = Field("fail", description="Status when it is broken.")


class RangeRule(BaseRule):
    """A number lies between two limits."""

    kind: Literal["range"] = "range"
    field: str
    minimum: float | None = None
    maximum: float | None = None
    strict: bool = omissible(False, "Whether a value at a limit breaks it, as in “under 30”.")
    unless_declared: list[str] = Field([], description="Words that stand in for a number.")


class NamedFigure(RangeRule):
    """A figure that a requirement names without saying whether more, or less, would do.

    It is only ever implied by the requirement's words, and is never stored.
    """


class PatternRule(BaseRule):
    """A value has a set form."""

    kind: Literal["pattern"] = "pattern"
    field: str
    pattern: str = Field(description="A regular expression that the whole value must match.")
    example: str = ""


class VersionRule(BaseRule):
    """A version is stated, and is the current one."""

    kind: Literal["version"] = "version"
    field: str
    current: str


class AgreementRule(BaseRule):
    """Documents give the same value."""

    kind: Literal["agreement"] = "agreement"
    field: str
    tolerance_percent: float = Field(5, ge=0, description="For numbers and areas.")
    tolerance_days: int = Field(120, ge=0, description="For dates.")
    required: bool = Field(True, description="Whether a value with one source is a warning.")


class DateRangeRule(BaseRule):
    """A date lies between two days."""

    kind: Literal["date_range"] = "date_range"
    field: str
    earliest: date | None = Field(None, description="The first day allowed, as 2015-01-31.")
    latest: date | None = Field(None, description="The last day allowed, as 2025-06-30.")

    @property
    def limits(self) -> str:
        """In words, for the draft and the finding alike."""
        ends = {"on or after": self.earliest, "on or before": self.latest}
        return " and ".join(f"{how} {day.day} {day:%B %Y}" for how, day in ends.items() if day)


class DateDistanceRule(BaseRule):
    """Two dates lie close together."""

    kind: Literal["date_distance"] = "date_distance"
    field: str
    other_field: str
    maximum_days: int = Field(120, ge=0)


class AfterCreditingRule(BaseRule):
    """A period begins when crediting ends."""

    kind: Literal["after_crediting"] = "after_crediting"
    field: str


class DocumentRule(BaseRule):
    """The submission holds a document of one of these kinds."""

    kind: Literal["document"] = "document"
    any_of: list[Kind] = Field(min_length=1)
    description: str = Field("", description="What to ask for, such as 'a GIS file'.")
    dated: bool = Field(False, description="Whether the document must name a year.")
    years_covered: int = Field(0, ge=0, description="How many years it must have entries for.")
    years_before_start: int = Field(
        0, ge=0, description="How many years before the project's start it must go back."
    )


class CalculatingRule(BaseRule):
    tolerance: float = Field(0.01, ge=0, description="How far apart two figures may lie.")
    tolerance_percent: float = Field(0, ge=0, description="Or this share, if that is more.")


class FormulaRule(CalculatingRule):
    """Figures add up."""

    kind: Literal["formula"] = "formula"
    formula: str = Field(
        description="Such as: balance = gain - emissions - leakage. It may use + - * /, abs, "
        "min, max, round, floor and ceil, and previous(stock) for the period before."
    )
    meaning: str = Field("", description="What it demands, in words. Findings say this too.")


Periods = Literal["this_period", "both_periods"]
_PERIODS = "Whether the period before is checked as well, against its own figures."
_REQUIRED = "Whether a person must look if the submission holds no such table."


class ColumnRule(CalculatingRule):
    """A table's columns add up, or each of its rows does."""

    kind: Literal["column"] = "column"
    formula: str = Field(
        description="Columns stand in square brackets, and are found by meaning. For a table: "
        "stock = sum([area] * [mean]), with sum, mean, count, min, max or total. "
        "For every row: [cost] = [hours] * [rate]."
    )
    meaning: str = Field("", description="What it demands, in words. Findings say this too.")
    key: str = Field("", description="The column that names each row, such as sample id.")
    periods: Periods = Field("this_period", description=_PERIODS)
    required: bool = Field(True, description=_REQUIRED)


class JoinRule(CalculatingRule):
    """Tables list the same rows, with the same values."""

    kind: Literal["join"] = "join"
    key: str = Field(description="The column that names each row, such as sample id.")
    compare: list[str] = Field([], description="Columns that must agree where both have them.")
    periods: Periods = Field("this_period", description=_PERIODS)
    required: bool = Field(True, description="Whether one such table alone is not enough.")


class PeriodRule(BaseRule):
    """The period has a report of its own, and follows the one before with no gap or overlap."""

    kind: Literal["period"] = "period"


Rule = Annotated[
    RangeRule
    | PatternRule
    | VersionRule
    | AgreementRule
    | DateRangeRule
    | DateDistanceRule
    | AfterCreditingRule
    | DocumentRule
    | FormulaRule
    | ColumnRule
    | JoinRule
    | PeriodRule,
    Field(discriminator="kind"),
]
