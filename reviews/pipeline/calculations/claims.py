"""What an issuance claims, gathered from its findings by the roles of the checklist's fields."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

from checklists.spec.checklist import ChecklistSpec
from checklists.spec.fields import FieldRole
from reviews.pipeline.calculations.periods import REPORTS
from reviews.pipeline.calculations.records import ApprovedPeriod
from reviews.pipeline.evidence import Record, Value
from reviews.pipeline.findings import FileFacts, Finding


class Amount(Record):
    title: str
    value: float
    unit: str


class CreditClaim(Record):
    """It is sealed with an approval, so a new field needs a default."""

    period: str
    year: int | None = None
    first_day: str = ""  # ISO dates, where the report gives them.
    last_day: str = ""
    stock: Amount | None = None
    gain: Amount | None = None
    deductions: list[Amount] = []
    credits_claimed: float | None = None  # With the buffer's.
    buffer_credits: float | None = None
    credits_approved: int | None = None
    values: dict[str, float | str] = {}  # Of every field, for the next period's baseline.
    reports: list[str] = []  # Their SHA-256.

    def days_after(self, before: "CreditClaim") -> int:
        """The gap between the two periods, or less than 0 where they overlap."""
        if self.first_day and before.last_day:
            return (
                date.fromisoformat(self.first_day) - date.fromisoformat(before.last_day)
            ).days - 1
        is_another_part = self.year == before.year and self.period != before.period
        if self.year and before.year and not is_another_part:
            return (self.year - before.year - 1) * 365
        return 0

    def as_approved_in(self, review_id: str) -> ApprovedPeriod:
        return ApprovedPeriod(
            review_id=review_id,
            label=self.period,
            year=self.year,
            values=self.values,
            reports=self.reports,
        )


def claim_of(
    checklist: ChecklistSpec, findings: Iterable[Finding], files: Sequence[FileFacts]
) -> CreditClaim:
    values = _settled_values(findings)
    fields = [checklist.field(name) for name in values]
    by_role = {field.role: values[field.name] for field in fields}

    def amounts(role: FieldRole) -> list[Amount]:
        return [
            Amount(title=field.title, value=value, unit=field.unit)
            for field in fields
            if field.role is role and not isinstance(value := values[field.name], str)
        ]

    def figure(role: FieldRole) -> float | None:
        return next((amount.value for amount in amounts(role)), None)

    current = [file for file in files if file.periods_back == 0]
    period = current[0].period if current else None
    return CreditClaim(
        period=period.label if period else "",
        year=period.year if period else None,
        first_day=str(by_role.get(FieldRole.PERIOD_START, "")),
        last_day=str(by_role.get(FieldRole.PERIOD_END, "")),
        stock=next(iter(amounts(FieldRole.STOCK)), None),
        gain=next(iter(amounts(FieldRole.GAIN)), None),
        deductions=amounts(FieldRole.DEDUCTION),
        credits_claimed=figure(FieldRole.CREDITS),
        buffer_credits=figure(FieldRole.BUFFER_CREDITS),
        values=values,
        reports=[file.document for file in current if file.kind in REPORTS],
    )


def _settled_values(findings: Iterable[Finding]) -> dict[str, float | str]:
    """A reviewer's correction, or else the value that most findings lead with."""
    leading: dict[str, list[Value]] = defaultdict(list)
    for finding in findings:
        for name, cited in finding.values.items():
            leading[name] += [each.value for each in cited[:1]]
    return {
        name: Counter(v.value for v in [v for v in found if v.corrected] or found).most_common(1)[
            0
        ][0]
        for name, found in leading.items()
        if found
    }
