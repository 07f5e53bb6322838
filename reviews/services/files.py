"""A reviewer's word on a submitted file. Each takes effect with the next run."""

from collections.abc import Mapping

from django.utils import timezone

from checklists.spec.kinds import kind_named
from documents.reading.model import LayerUse
from reviews import permissions
from reviews.errors import Invalid
from reviews.models import Run, SubmittedFile
from reviews.permissions import Actor
from reviews.pipeline.validation.editions import editions_of
from reviews.selectors.editions import edition_files
from reviews.selectors.files import kinds_of
from reviews.services.changes import audit, changing, mark_outdated, typed


def set_kind(*, file: SubmittedFile, actor: Actor, kind: str) -> None:
    if kind not in (kinds := kinds_of(file.review)):
        raise Invalid(f"The kind must be one of {', '.join(kinds)}.")
    _change(file, actor, f"Marked {file} as {kind_named(kind).label}", "chosen_kind", kind)


def set_aside(*, file: SubmittedFile, actor: Actor, reason: str) -> None:
    if not (reason := typed(reason)):
        raise Invalid("Say why the file is set aside.")
    _change(file, actor, f"Set {file} aside: {reason}", "set_aside", reason)


def restore(*, file: SubmittedFile, actor: Actor) -> None:
    _change(file, actor, f"Took {file} back into the review", "set_aside", "")


def read_by_ocr(*, file: SubmittedFile, actor: Actor, every_page: bool) -> None:
    pages = "every page" if every_page else "only the pages that need it"
    _change(file, actor, f"Chose OCR of {pages} for {file}", "ocr_every_page", every_page)


def choose_layers(*, file: SubmittedFile, actor: Actor, uses: Mapping[str, str]) -> None:
    """`uses` says of each layer of a boundary whether it counts, is subtracted or is ignored."""
    if not (names := [layer.name for layer in file.layers]):
        raise Invalid(f"{file} has no layers to choose among.")
    if set(uses) != set(names) or not set(uses.values()) <= set(LayerUse):
        raise Invalid(f"Choose one of {', '.join(LayerUse)} for each layer: {'; '.join(names)}.")
    if LayerUse.COUNT not in uses.values():
        raise Invalid("At least one layer must count. If none does, set the file aside.")
    chosen = "; ".join(f"{use} {name}" for name, use in uses.items())
    _change(file, actor, f"Chose the layers of {file}: {chosen}", "chosen_layers", dict(uses))


def choose_edition(*, file: SubmittedFile, actor: Actor, with_others: bool = False) -> None:
    """Use this edition alone, or all of them. The choice holds until another edition arrives."""
    review = file.review
    with changing(review, actor, permissions.INTAKE):
        group = next((each.files for each in edition_files(review) if file in each.files), None)
        if group is None:
            raise Invalid(f"The last run found no other edition of {file} among the files in use.")
        chosen = group if with_others else [file]
        review.files.filter(pk__in=[each.pk for each in chosen]).update(
            chosen_as_current=timezone.now()
        )
        mark_outdated(review)
        summary = f"Chose to use {', '.join(map(str, chosen))} of {len(group)} editions"
        after = {"used": [each.document_id for each in chosen]}
        audit(review, actor, "file.edition_chosen", summary, after=after)


def note_editions(run: Run) -> None:
    """Mark the files that a run passed over for another edition. The caller holds the review."""
    members = (each for found in editions_of(run.files) for each in found.members)
    unused = run.review.files.filter(
        SubmittedFile.IN_USE, document__in=[each.document for each in members if not each.used]
    )
    for file in unused.filter(superseded=False):
        audit(run.review, None, "file.superseded", f"{file} is not the current edition")
    run.review.files.filter(superseded=True).update(superseded=False)
    unused.update(superseded=True)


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


def _change(file: SubmittedFile, actor: Actor, summary: str, name: str, value: object) -> None:
    review = file.review
    with changing(review, actor, permissions.INTAKE):
        file.refresh_from_db(fields=[name])
        if (old := getattr(file, name)) == value:
            return
        setattr(file, name, value)
        file.save(update_fields=[name])
        mark_outdated(review)
        audit(review, actor, "file.changed", summary, before={name: old}, after={name: value})
