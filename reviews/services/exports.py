"""Hands out a review's report, and notes on the trail who took it."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from typing import IO, Literal, get_args

from django.utils.text import slugify

from accounts.models import User
from reviews.errors import Conflict, Invalid
from reviews.models import Review
from reviews.reports import archive, markdown, pdf, spreadsheet, word
from reviews.reports.content import Report, report_of
from reviews.selectors.snapshots import snapshot_of
from reviews.services.changes import audit, holding

Format = Literal["docx", "pdf", "md", "json", "xlsx", "zip"]
_RENDERERS: dict[str, Callable[[Report], bytes]] = {
    "docx": word.render,
    "pdf": pdf.render,
    "md": markdown.render,
    "json": lambda report: report.model_dump_json(indent=2).encode(),
    "xlsx": spreadsheet.render,
}
_NAME_BYTES = 200  # File systems take 255.
_PLAN_LOST = "The shared plan on which this rests has since been reopened, and is not approved."


@dataclass(frozen=True)
class Export:
    name: str
    content: IO[bytes]


def export_report(*, review: Review, actor: User, format: str) -> Export:
    """For anyone who may see the review. A closed review gives its sealed snapshot."""
    if format not in get_args(Format):
        raise Invalid(f"The format must be one of {', '.join(get_args(Format))}.")
    with holding(review):
        if review.current_run_id is None:
            raise Conflict("There are no findings to report yet. Run the review first.")
        snapshot = snapshot_of(review)
        seal = review.approvals.latest().snapshot_hash if snapshot.approval else ""
        which = "sealed" if seal else "draft"
        audit(review, actor, "report.exported", f"Exported the {which} report as {format}")
    report = report_of(snapshot, seal, _PLAN_LOST if review.lost_its_plan else "")
    stem = slugify(report.title, allow_unicode=True).encode()[:_NAME_BYTES]
    name = f"{stem.decode(errors='ignore')}.{format}"
    if format in _RENDERERS:
        return Export(name, BytesIO(_RENDERERS[format](report)))
    reports = {f"report.{each}": render(report) for each, render in _RENDERERS.items()}
    return Export(name, archive.pack(review, snapshot, reports))
