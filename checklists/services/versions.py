"""The life of a version: drafted, tried, published, retired."""

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from accounts.models import User
from audit.trail import SITE_CHAIN, record
from checklists.errors import ChecklistError
from checklists.models import (
    Checklist,
    ChecklistVersion,
    FieldDefinition,
    KindDefinition,
    Requirement,
    Rule,
    hold_draft,
)
from checklists.selectors import current_version, obstacles_to_publishing, published_versions
from checklists.spec.checklist import ChecklistSpec, RequirementSpec
from checklists.spec.parts import digest

Status = ChecklistVersion.Status


@transaction.atomic
def create_draft(
    *, spec: ChecklistSpec, actor: User | None, based_on: ChecklistVersion | None = None
) -> ChecklistVersion:
    draft = _store(spec, based_on=based_on or current_version(spec.methodology_id))
    audit(draft, actor, "drafted", f"Started {draft}")
    return draft


@transaction.atomic
def copy_to_draft(*, version: ChecklistVersion, actor: User) -> ChecklistVersion:
    # A draft must not be edited, published or discarded in the middle of its copying.
    if not ChecklistVersion.objects.select_for_update(no_key=True).filter(pk=version.pk):
        raise ChecklistError("This draft was discarded.")
    return create_draft(spec=version.spec(), actor=actor, based_on=version)


@transaction.atomic
def discard_draft(*, draft: ChecklistVersion, actor: User) -> None:
    hold_draft(draft.pk)
    audit(draft, actor, "discarded", f"Discarded {draft}")
    draft.delete()
    Checklist.objects.filter(pk=draft.checklist_id, versions=None).delete()


@transaction.atomic
def snapshot_for_trial(*, draft: ChecklistVersion) -> ChecklistVersion:
    """A frozen copy to run, so that the draft can go on changing under a trial."""
    hold_draft(draft.pk)
    spec = draft.spec()
    if not spec.requirements:
        raise ChecklistError("Add a requirement before you try this draft.")
    snapshot = _store(spec, based_on=draft)
    snapshot.status, snapshot.digest = Status.TRIAL, digest(spec)
    snapshot.save()
    return snapshot


@transaction.atomic
def publish(*, draft: ChecklistVersion, actor: User, digest_seen: str | None = None) -> None:
    """`digest_seen` is that of the draft as the actor last saw it."""
    hold_draft(draft.pk)
    draft.refresh_from_db()
    if digest_seen not in (None, digest(draft.spec())):
        raise ChecklistError("The draft has changed since you compared it. Compare it again.")
    if obstacles := obstacles_to_publishing(draft):
        raise ChecklistError(*obstacles)
    _freeze(draft, actor)


@transaction.atomic
def publish_as_given(*, spec: ChecklistSpec, actor: User | None) -> ChecklistVersion:
    """Publish a checked file at once. Inferred fields stay marked as such."""
    version = _store(spec, based_on=current_version(spec.methodology_id))
    _freeze(version, actor)
    return version


@transaction.atomic
def retire(*, version: ChecklistVersion, actor: User) -> None:
    """Stop offering a version for new reviews. Reviews that use it keep it."""
    checklist = Checklist.objects.select_for_update(no_key=True).get(pk=version.checklist_id)
    offered = published_versions().filter(checklist=checklist)
    if checklist.is_default and not offered.exclude(pk=version.pk).exists():
        raise ChecklistError("This is the default for new reviews. Choose another default first.")
    if not offered.filter(pk=version.pk).update(status=Status.RETIRED):
        raise ChecklistError("Only a published version can be retired.")
    version.refresh_from_db()
    audit(version, actor, "retired", f"Retired {version}")


@transaction.atomic
def make_default(*, checklist: Checklist, actor: User | None) -> None:
    version = current_version(checklist.key)
    if version is None:
        raise ChecklistError("Publish a version of this checklist first.")
    Checklist.objects.filter(is_default=True).update(is_default=False)
    Checklist.objects.filter(pk=checklist.pk).update(is_default=True)
    audit(version, actor, "made_default", f"Made {checklist} the default for new reviews")


def audit(version: ChecklistVersion, actor: User | None, action: str, summary: str) -> None:
    record(
        chain=SITE_CHAIN,
        actor=actor,
        action=f"checklist.{action}",
        summary=summary,
        after={"version": str(version.pk), "digest": version.digest},
    )


def _freeze(draft: ChecklistVersion, actor: User | None) -> None:
    checklist = Checklist.objects.select_for_update(no_key=True).get(pk=draft.checklist_id)
    draft.number = (checklist.versions.aggregate(last=Max("number"))["last"] or 0) + 1
    draft.status, draft.digest = Status.PUBLISHED, digest(draft.spec())
    draft.published_by, draft.published_at = actor, timezone.now()
    draft.save()
    audit(draft, actor, "published", f"Published {draft}")


def _store(spec: ChecklistSpec, *, based_on: ChecklistVersion | None) -> ChecklistVersion:
    version = ChecklistVersion.objects.create(
        checklist=Checklist.objects.get_or_create(key=spec.methodology_id)[0],
        name=spec.methodology_name,
        label=spec.version,
        protocol=spec.protocol,
        program_guide_version=spec.program_guide_version,
        review_kind=spec.review_kind,
        packs=[pack.value for pack in spec.packs],
        based_on=based_on,
    )
    FieldDefinition.objects.bulk_create(
        FieldDefinition(version=version, position=position, definition=own.model_dump(mode="json"))
        for position, own in enumerate(spec.field_definitions, 1)
    )
    KindDefinition.objects.bulk_create(
        KindDefinition(version=version, position=position, definition=own.model_dump(mode="json"))
        for position, own in enumerate(spec.document_kinds, 1)
    )
    rows = Requirement.objects.bulk_create(
        _row(version, position, requirement)
        for position, requirement in enumerate(spec.requirements, 1)
    )
    Rule.objects.bulk_create(
        Rule(requirement=row, position=position, definition=rule.model_dump(mode="json"))
        for row, requirement in zip(rows, spec.requirements, strict=True)
        for position, rule in enumerate(requirement.rules, 1)
    )
    return version


def _row(version: ChecklistVersion, position: int, spec: RequirementSpec) -> Requirement:
    return Requirement(
        version=version,
        position=position,
        code=spec.requirement_id,
        category=spec.category,
        text=spec.requirement_text,
        source=spec.source,
        accepted_evidence=spec.accepted_evidence,
        mandatory=spec.mandatory,
        validation_type=spec.validation_type.value,
        scope=spec.scope.value,
        fields=spec.fields,
        fields_inferred=spec.fields_inferred,
        criteria=spec.criteria.model_dump(mode="json"),
    )
