"""A finding's calculations, with the places that their inputs and rows open."""

from dataclasses import dataclass

from reviews.pipeline.calculations.records import Calculation, Input, RowFault
from reviews.pipeline.findings import Finding
from reviews.selectors.passages import Place, Places


@dataclass(frozen=True)
class ShownCalculation:
    calculation: Calculation
    inputs: list[tuple[Input, list[Place]]]
    faults: list[tuple[RowFault, list[Place]]]

    @property
    def faults_not_listed(self) -> int:
        return self.calculation.fault_count - len(self.faults)


def working_of(finding: Finding, places: Places) -> list[ShownCalculation]:
    """Those that fail come first."""
    return [
        ShownCalculation(
            calculation,
            [(each, places.of(each.citations)) for each in calculation.inputs],
            [(each, places.of(each.citations)) for each in calculation.faults],
        )
        for calculation in sorted(finding.calculations, key=lambda each: each.holds is True)
    ]
