"""What an admin sets for all reports: the team's letterhead, and each checklist's Word template."""

import tempfile
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import IO

from django.db import transaction

from accounts.models import User
from audit import trail
from checklists.models import Checklist
from documents import services as documents
from documents.models import Document
from documents.reading.limits import MB, megabytes
from reviews.errors import Conflict, Invalid
from reviews.models import Letterhead, ReportTemplate, Review
from reviews.reports import placeholders, templating
from reviews.reports.editions import Edition, edition_of
from reviews.services.changes import audit, holding, typed
from reviews.services.exports import current_report, stored_bytes

MAX_TEMPLATE_BYTES = 25 * MB
_LOGO_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_LOGO_PIXELS = (900, 330)  # 380 dots an inch, as large as the cover prints it.
_MAX_LOGO_PIXELS = 50_000_000
_SHOWS_A_DRAFT = {"title", "status", "outcome"}


@dataclass(frozen=True)
class Trial:
    content: bytes
    text: list[templating.TextBlock]


def set_letterhead(
    *, actor: User, name: str, logo: IO[bytes] | None = None, remove_logo: bool = False
) -> None:
    """With no `logo`, the present one stays."""
    stored = _store(_as_png(logo)) if logo else None
    with transaction.atomic():
        letterhead, _ = Letterhead.objects.select_for_update().get_or_create(pk=1)
        before = {"name": letterhead.name, "logo": letterhead.logo_id}
        letterhead.name = typed(name)
        if stored or remove_logo:
            letterhead.logo = stored
        letterhead.save()
        if (after := {"name": letterhead.name, "logo": letterhead.logo_id}) != before:
            summary = "Changed the name or logo on reports"
            trail.record(
                actor=actor,
                action="letterhead.changed",
                summary=summary,
                before=before,
                after=after,
            )


def add_template(
    *, checklist: Checklist, actor: User, name: str, content: IO[bytes]
) -> ReportTemplate:
    """It is checked on invented text, and is not used until it has been tried on a review."""
    file = content.read(MAX_TEMPLATE_BYTES + 1)
    if len(file) > MAX_TEMPLATE_BYTES:
        raise Invalid(f"The file is larger than {megabytes(MAX_TEMPLATE_BYTES)}.")
    _check(file)
    document = _store(file)
    with transaction.atomic():
        template = ReportTemplate.objects.create(
            checklist=checklist, name=typed(name), document=document, by=actor
        )
        _record(template, actor, "added", f"Added the report template {template} to {checklist}")
    return template


def try_template(
    *, template: ReportTemplate, review: Review, actor: User, edition: Edition = Edition.SHORT
) -> Trial:
    with holding(review):
        snapshot, report, _ = current_report(review)
        audit(review, actor, "report.exported", f"Tried the report template {template}")
    fields = placeholders.fields_of(edition_of(report, edition, snapshot))
    try:
        filled = templating.fill(stored_bytes(template.document_id), fields)
        trial = Trial(filled, templating.text_of(filled))
    except templating.TemplateFault as fault:
        raise Invalid(f"The template failed on {review}. {fault}") from fault
    template.tried_on = review
    template.save(update_fields=["tried_on"])
    return trial


@transaction.atomic
def use_template(*, template: ReportTemplate, actor: User) -> None:
    """In place of the checklist's present one. Sealed reports keep the one that they had."""
    if template.tried_on_id is None:
        raise Conflict("Try the template on a review first.")
    checklist = Checklist.objects.select_for_update(no_key=True).get(pk=template.checklist_id)
    ReportTemplate.objects.filter(checklist=checklist).update(in_use=False)
    template.in_use = True
    template.save(update_fields=["in_use"])
    _record(template, actor, "used", f"Made {template} the report template of {checklist}")


@transaction.atomic
def stop_using_template(*, template: ReportTemplate, actor: User) -> None:
    if ReportTemplate.objects.filter(pk=template.pk, in_use=True).update(in_use=False):
        _record(template, actor, "stopped", f"Stopped using the report template {template}")


def _check(file: bytes) -> None:
    example = placeholders.example_fields()
    try:
        # First, as its errors say where they are. The names then cover branches that it skipped.
        templating.fill(file, example)
        used = templating.names_used(file)
    except templating.TemplateFault as fault:
        raise Invalid(str(fault)) from fault
    if unknown := sorted(used - example.keys()):
        raise Invalid(f"There is no placeholder called “{unknown[0]}”.")
    if not used:
        raise Invalid("It holds no placeholder, such as {{ project }}, so nothing would be filled.")
    if used.isdisjoint(_SHOWS_A_DRAFT):
        raise Invalid(
            "It must show {{ outcome }}, {{ status }} or {{ title }}. "
            "Otherwise a draft would look like an approved report."
        )


def _as_png(content: IO[bytes]) -> bytes:
    from PIL import Image, ImageOps  # Slow to load.

    png = BytesIO()
    try:
        with Image.open(content, formats=_LOGO_FORMATS) as image:
            if image.width * image.height > _MAX_LOGO_PIXELS:
                raise Image.DecompressionBombError
            logo = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise Invalid("The logo has too many pixels. Save a smaller copy.") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise Invalid("The logo cannot be read. Save it as PNG or JPEG.") from error
    logo.thumbnail(_LOGO_PIXELS)
    logo.save(png, "PNG", icc_profile=None)
    return png.getvalue()


def _store(content: bytes) -> Document:
    with tempfile.TemporaryDirectory(prefix="assay-") as scratch:
        path = Path(scratch) / "upload"
        path.write_bytes(content)
        return documents.store(path)


def _record(template: ReportTemplate, actor: User, action: str, summary: str) -> None:
    after = {"name": template.name, "sha256": template.document_id}
    trail.record(actor=actor, action=f"report_template.{action}", summary=summary, after=after)
