"""Hands out a review's report, and notes on the trail who took it."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import IO, Literal, get_args

from django.utils.text import slugify
from django.utils.timezone import localdate

from documents.models import Document
from documents.services import local_path
from reviews.errors import Conflict, Invalid
from reviews.models import Approval, Letterhead, Review
from reviews.permissions import Actor
from reviews.reports import archive, markdown, placeholders, templating
from reviews.reports.content import report_of
from reviews.reports.editions import Edition, edition_of
from reviews.reports.records import Report
from reviews.reports.wording import spelled
from reviews.selectors.reports import template_in_use
from reviews.selectors.snapshots import sealed_snapshot, take_snapshot
from reviews.services.changes import audit, holding
from reviews.snapshot import LetterheadDetails, Snapshot

Format = Literal["docx", "pdf", "md", "json", "xlsx", "zip"]
REPORT_FORMATS = [each for each in get_args(Format) if each != "zip"]
# For Word. "usual" is the checklist's template, as it was at the seal; without one, Assay's layout.
Template = Literal["usual", "latest", "none"]

_NAME_BYTES = 200  # File systems take 255.
_PLAN_LOST = "The shared plan on which this rests has since been reopened, and is not approved."


@dataclass(frozen=True)
class Export:
    name: str
    content: IO[bytes]


def export_report(
    *,
    review: Review,
    actor: Actor,
    format: str,
    edition: str = Edition.FULL,
    approval: Approval | None = None,
    template: str = "usual",
) -> Export:
    """For anyone who may see the review.

    `approval` is one of its seals. By default a closed review gives its last, and an open one a
    draft.
    """
    _check_choices(
        format=(format, get_args(Format)),
        edition=(edition, list(Edition)),
        template=(template, get_args(Template)),
    )
    if format == "zip" and edition != Edition.FULL:
        raise Invalid("An archive holds the originals, so it has only the full report.")
    with holding(review):
        snapshot, report, approval = current_report(review, approval)
        which = "draft" if approval is None else "sealed"
        form = "" if edition == Edition.FULL else f" {edition}"
        after = {"snapshot": approval.snapshot_hash} if approval else None
        summary = f"Exported the {which}{form} report as {format}"
        audit(review, actor, "report.exported", summary, after=after)
    report = edition_of(report, Edition(edition), snapshot)
    logo = stored_bytes(_letterhead(snapshot).logo)
    name = file_name(report, format)
    if format == "zip":
        reports = {f"report.{each}": _render(report, each, logo) for each in REPORT_FORMATS}
        return Export(name, archive.pack(review, snapshot, reports, approval))
    if format == "docx" and (own := _template(review, snapshot, template)):
        return Export(name, BytesIO(_fill(own, report)))
    return Export(name, BytesIO(_render(report, format, logo)))


def current_report(
    review: Review, approval: Approval | None = None
) -> tuple[Snapshot, Report, Approval | None]:
    """The full report, with its snapshot and its seal. The caller holds the review."""
    if review.current_run_id is None:
        raise Conflict("There are no findings to report yet. Run the review first.")
    standing = review.approvals.latest() if review.is_closed else None
    approval = approval or standing
    snapshot = sealed_snapshot(approval) if approval else take_snapshot(review)
    superseded = approval is not None and approval != standing
    caution = _PLAN_LOST if review.lost_its_plan else ""
    if approval and superseded:
        caution = _reopening(approval)
    report = report_of(snapshot, approval.snapshot_hash if approval else "", caution)
    title = f"Superseded: {report.title}" if superseded else report.title
    changes = {"team": _letterhead(snapshot).name, "title": title, "superseded": superseded}
    return snapshot, report.model_copy(update=changes), approval


def file_name(report: Report, format: str) -> str:
    stem = slugify(report.title, allow_unicode=True).encode()[:_NAME_BYTES].decode(errors="ignore")
    ending = "-public" if report.public else "" if report.annex else "-short"
    return f"{stem}{ending}.{format}"


def stored_bytes(sha256: str) -> bytes:
    return local_path(Document(sha256=sha256)).read_bytes() if sha256 else b""


def _check_choices(**choices: tuple[str, Sequence[str]]) -> None:
    for name, (chosen, allowed) in choices.items():
        if chosen not in allowed:
            raise Invalid(f"The {name} must be one of {', '.join(allowed)}.")


def _reopening(approval: Approval) -> str:
    stay = approval.review.stays.filter(state=approval.outcome, ended_at__gte=approval.created_at)
    first = stay.order_by("ended_at").first()
    when = f" on {spelled(localdate(first.ended_at))}" if first else ""
    return f"The review was reopened{when}, so this outcome no longer stands."


def _letterhead(snapshot: Snapshot) -> LetterheadDetails:
    """A report that was sealed before the team had one takes today's."""
    if snapshot.letterhead != LetterheadDetails():
        return snapshot.letterhead
    today = Letterhead.current()
    return LetterheadDetails(name=today.name, logo=today.logo_id or "")


def _template(review: Review, snapshot: Snapshot, choice: str) -> bytes:
    if choice == "latest":
        latest = template_in_use(review.version.checklist_id)
        return stored_bytes(latest.document_id if latest else "")
    return stored_bytes(snapshot.template if choice == "usual" else "")


def _fill(template: bytes, report: Report) -> bytes:
    try:
        return templating.fill(template, placeholders.fields_of(report))
    except templating.TemplateFault as fault:
        raise Conflict(
            f"The checklist's Word template failed on this review. {fault} "
            "Tell an admin. The PDF, and Word in Assay's layout, do not use it."
        ) from fault


def _render(report: Report, format: str, logo: bytes) -> bytes:
    from reviews.reports import pdf, spreadsheet, word  # Their libraries are slow to load.

    match format:
        case "docx":
            return word.render(report, logo)
        case "pdf":
            return pdf.render(report, logo)
        case "md":
            return markdown.render(report)
        case "xlsx":
            return spreadsheet.render(report)
    return report.model_dump_json(indent=2).encode()
