"""All that Assay takes from a file by itself, so that no engine does any arithmetic."""

from checklists.spec import parts
from checklists.spec.checklist import ChecklistSpec, ReviewKind
from documents.reading.model import Reading
from reviews.pipeline.calculations.columns import read_tables
from reviews.pipeline.calculations.headings import Closeness
from reviews.pipeline.calculations.period_clues import read_clues
from reviews.pipeline.calculations.records import Measurements, PeriodClues

MEASURING_VERSION = "1"  # Raise it when the same file could be measured differently.


def needs_measurements(checklist: ChecklistSpec) -> bool:
    rules = (rule for requirement in checklist.requirements for rule in requirement.rules)
    return checklist.review_kind is ReviewKind.ISSUANCE or any(map(parts.columns_of, rules))


def measure(
    document: str, reading: Reading, checklist: ChecklistSpec, closeness: Closeness
) -> Measurements:
    has_periods = checklist.review_kind is ReviewKind.ISSUANCE
    return Measurements(
        tables=read_tables(document, reading, checklist, closeness),
        clues=read_clues(reading, closeness) if has_periods else PeriodClues(),
    )
