"""A reviewer's word on a submitted file. Each takes effect with the next run."""

from checklists.spec.kinds import DocumentKind
from reviews import permissions
from reviews.errors import Invalid
from reviews.models import SubmittedFile
from reviews.permissions import Actor
from reviews.services.changes import audit, changing, mark_outdated, typed


def set_kind(*, file: SubmittedFile, actor: Actor, kind: str) -> None:
    if kind not in list(DocumentKind):
        raise Invalid(f"The kind must be one of {', '.join(DocumentKind)}.")
    _change(file, actor, f"Marked {file} as {DocumentKind(kind).label}", "chosen_kind", kind)


def set_aside(*, file: SubmittedFile, actor: Actor, reason: str) -> None:
    if not (reason := typed(reason)):
        raise Invalid("Say why the file is set aside.")
    _change(file, actor, f"Set {file} aside: {reason}", "set_aside", reason)


def restore(*, file: SubmittedFile, actor: Actor) -> None:
    _change(file, actor, f"Took {file} back into the review", "set_aside", "")


def read_by_ocr(*, file: SubmittedFile, actor: Actor, every_page: bool) -> None:
    pages = "every page" if every_page else "only the pages that need it"
    _change(file, actor, f"Chose OCR of {pages} for {file}", "ocr_every_page", every_page)


def carry_choices(old: SubmittedFile, new: SubmittedFile) -> None:
    """A new edition keeps its chosen kind, and what it was mapped to. The caller holds the review.

    That a file was taken off a requirement stays behind, or its new words would go unread.
    """
    review, kept = new.review, []
    if old.chosen_kind:
        new.chosen_kind = old.chosen_kind
        new.save(update_fields=["chosen_kind"])
        kept.append(f"its kind, {new.kind.label}")
    for each in review.overrides.filter(document=old.document_id, mapped=True).order_by("code"):
        choice = {"mapped": True, "by_id": each.by_id, "created_at": each.created_at}
        review.overrides.get_or_create(code=each.code, document=new.document, defaults=choice)
        kept.append(f"its mapping to {each.code}")
    if kept:
        summary = f"The new {new} keeps what a reviewer chose: {'; '.join(kept)}"
        audit(review, None, "file.carried", summary)


def _change(file: SubmittedFile, actor: Actor, summary: str, name: str, value: str | bool) -> None:
    review = file.review
    with changing(review, actor, permissions.INTAKE):
        file.refresh_from_db(fields=[name])
        if (old := getattr(file, name)) == value:
            return
        setattr(file, name, value)
        file.save(update_fields=[name])
        mark_outdated(review)
        audit(review, actor, "file.changed", summary, before={name: old}, after={name: value})
