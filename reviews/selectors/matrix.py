"""Which documents bear on which requirements."""

from dataclasses import dataclass

from reviews.models import Mapping, Review, Row, SubmittedFile
from reviews.selectors.files import files_in_use, kinds_of
from reviews.selectors.rows import rows_of


@dataclass(frozen=True)
class MatrixCell:
    file: SubmittedFile
    mapping: Mapping | None  # As the last run had it.
    chosen: bool | None  # A reviewer's word, which holds from the moment it is given.

    @property
    def mapped(self) -> bool:
        return self.mapping is not None if self.chosen is None else self.chosen


@dataclass(frozen=True)
class Matrix:
    files: list[SubmittedFile]
    rows: list[tuple[Row, list[MatrixCell]]]


def matrix_of(review: Review) -> Matrix:
    order = {kind: place for place, kind in enumerate(kinds_of(review))}
    files = sorted(
        files_in_use(review).exclude(reading=None),
        key=lambda file: order.get(file.kind, len(order)),
    )
    of_run = Mapping.objects.filter(run=review.current_run_id)
    mappings = {(each.code, each.file_id): each for each in of_run}
    chosen = {(each.code, each.document_id): each.mapped for each in review.overrides.all()}

    def cell(code: str, file: SubmittedFile) -> MatrixCell:
        document = file.document_id or ""
        return MatrixCell(file, mappings.get((code, file.pk)), chosen.get((code, document)))

    return Matrix(files, [(row, [cell(row.code, f) for f in files]) for row in rows_of(review)])


def mappings_for(row: Row) -> list[Mapping]:
    mappings = Mapping.objects.filter(run=row.finding.run_id, code=row.code)
    return list(mappings.select_related("file").order_by("-score"))
