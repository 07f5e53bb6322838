"""Checklists that come from outside the admin: with the product, or as a file for one review."""

import os
from pathlib import Path

from django.db import transaction

from accounts.models import User
from checklists.errors import ChecklistError
from checklists.files import SUFFIXES, read_checklist_file
from checklists.models import Checklist, ChecklistVersion
from checklists.selectors import current_version, default_version, published_versions
from checklists.services.versions import create_draft, make_default, publish_as_given
from checklists.spec.checklist import ChecklistSpec, ReviewKind
from checklists.spec.parts import digest

BUNDLED = Path(__file__).parents[1] / "bundled"


def install_bundled() -> None:
    """Safe to call at every start: it acts only when a bundled file is new or has changed."""
    for path in sorted(BUNDLED.glob("*.json")):
        spec = read_checklist_file(path)
        installed = Checklist.objects.filter(key=spec.methodology_id, bundled_digest=digest(spec))
        if not installed.exists():
            _install(spec)


@transaction.atomic
def _install(spec: ChecklistSpec) -> None:
    checklist, is_new = Checklist.objects.select_for_update(no_key=True).get_or_create(
        key=spec.methodology_id
    )
    if checklist.bundled_digest == digest(spec):
        return  # Another process got here first.
    current = current_version(checklist.key)
    if is_new or (current and current.digest == checklist.bundled_digest):
        publish_as_given(spec=spec, actor=None)
    else:
        # The team has made this checklist its own, so an admin decides what to take over.
        create_draft(spec=spec, actor=None)
    Checklist.objects.filter(pk=checklist.pk).update(bundled_digest=digest(spec))
    registers = spec.review_kind is ReviewKind.REGISTRATION
    if is_new and registers and not Checklist.objects.filter(is_default=True).exists():
        make_default(checklist=checklist, actor=None)


def resolve_checklist(*, name_or_path: str | Path | None, actor: User | None) -> ChecklistVersion:
    """The version for a checklist's id or for a file; the default one when neither is given."""
    install_bundled()
    if not name_or_path:
        return default_version()
    if version := current_version(str(name_or_path)):
        return version
    path = Path(name_or_path)
    if path.suffix.lower() in SUFFIXES or os.path.isfile(path):  # noqa: PTH113 (never raises)
        return _version_for(read_checklist_file(path), actor)
    keys = dict.fromkeys(published_versions().values_list("checklist__key", flat=True))
    raise ChecklistError(
        f"“{name_or_path}” is neither a file nor a published checklist. "
        f"Published: {', '.join(keys)}."
    )


@transaction.atomic
def _version_for(spec: ChecklistSpec, actor: User | None) -> ChecklistVersion:
    """A file whose id is taken gets an id of its own, so it never changes what that id means."""
    given = spec.methodology_id
    apart = f"{given[:100]}+{digest(spec)[:8]}"
    _, is_free = Checklist.objects.select_for_update(no_key=True).get_or_create(key=given)
    same = published_versions().filter(checklist__key__in=[given, apart], digest=digest(spec))
    return same.first() or publish_as_given(
        spec=spec.model_copy(update={"methodology_id": given if is_free else apart}), actor=actor
    )
