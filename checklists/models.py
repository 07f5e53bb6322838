"""Checklists as versioned data. Only a draft can change; `spec()` gives what the pipeline runs."""

import uuid
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.urls import reverse

from checklists.errors import ChecklistError
from checklists.spec.checklist import (
    ChecklistSpec,
    Pack,
    RequirementSpec,
    ReviewKind,
    Scope,
    ValidationType,
)
from checklists.spec.criteria import Criteria
from checklists.spec.fields import BUILT_IN_FIELDS, FieldSpec
from checklists.spec.kinds import KindSpec
from checklists.spec.parts import parse_rule
from checklists.spec.rules import Rule as RuleSpec
from checklists.spec.wording import SCOPES, VALIDATION_TYPES, label_of


class Checklist(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    key = models.CharField("checklist id", max_length=120, unique=True)
    is_default = models.BooleanField("default", default=False)
    bundled_digest = models.CharField(
        max_length=64, blank=True, help_text="Of the content that last came with the product."
    )

    class Meta:
        ordering = ["key"]
        constraints = [
            models.UniqueConstraint(
                fields=["is_default"], condition=models.Q(is_default=True), name="one_default"
            )
        ]

    def __str__(self) -> str:
        return self.key


def every_pack() -> list[str]:
    return [pack.value for pack in Pack]


class ChecklistVersion(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        PUBLISHED = "published"
        RETIRED = "retired"
        TRIAL = "trial"  # A draft as it stood when it was tried.

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    checklist = models.ForeignKey(Checklist, models.PROTECT, related_name="versions")
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    number = models.PositiveIntegerField(
        "revision", null=True, help_text="Counts the publications of its checklist."
    )
    name = models.TextField()
    label = models.TextField("version", default="1", help_text="As the standard numbers it.")
    protocol = models.TextField(blank=True)
    program_guide_version = models.TextField(blank=True)
    review_kind = models.CharField(
        "kind of review",
        max_length=20,
        choices=[(kind.value, label_of(kind)) for kind in ReviewKind],
        default=ReviewKind.REGISTRATION.value,
        help_text="In an issuance, values belong to periods and the approver states the credits.",
    )
    packs = models.JSONField(default=every_pack, blank=True)
    digest = models.CharField(max_length=64, blank=True, db_index=True)
    based_on = models.ForeignKey("self", models.SET_NULL, null=True, related_name="copies")
    created_at = models.DateTimeField(auto_now_add=True)
    published_at = models.DateTimeField(null=True)
    published_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )

    class Meta:
        verbose_name = "checklist"
        ordering = ["checklist__key", "-created_at"]
        constraints = [
            models.UniqueConstraint(fields=["checklist", "number"], name="one_version_a_number")
        ]

    def __str__(self) -> str:
        edition = f"revision {self.number}" if self.number else "draft"
        return f"{self.name} {self.label} ({edition})"

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic():
            hold_draft(self.pk)
            super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("admin:checklists_checklistversion_change", args=[self.pk])

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with transaction.atomic():
            hold_draft(self.pk)
            return super().delete(*args, **kwargs)

    @property
    def is_draft(self) -> bool:
        return self.status == self.Status.DRAFT

    def known_fields(self) -> dict[str, FieldSpec]:
        return BUILT_IN_FIELDS | {own.name: own.spec() for own in self.field_definitions.all()}

    def spec(self) -> ChecklistSpec:
        return ChecklistSpec(
            methodology_id=self.checklist.key,
            methodology_name=self.name,
            version=self.label,
            protocol=self.protocol,
            program_guide_version=self.program_guide_version,
            review_kind=ReviewKind(self.review_kind),
            field_definitions=[own.spec() for own in self.field_definitions.all()],
            document_kinds=[own.spec() for own in self.document_kinds.all()],
            packs=self.packs,
            requirements=[each.spec() for each in self.requirements.prefetch_related("rules")],
        )


def hold_draft(version_id: uuid.UUID) -> None:
    """Refuse a frozen version, and keep a draft from being published until the transaction ends."""
    stored = ChecklistVersion.objects.select_for_update(no_key=True).filter(pk=version_id)
    status = stored.order_by("pk").values_list("status", flat=True).first()
    if status not in (None, ChecklistVersion.Status.DRAFT):
        raise ChecklistError("Only a draft can change. Copy this version to a draft first.")


class Part(models.Model):
    """A row of a version, which can be written only while the version is a draft."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    position = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True
        ordering = ["position"]

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic():
            hold_draft(self.whole.pk)
            super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with transaction.atomic():
            hold_draft(self.whole.pk)
            return super().delete(*args, **kwargs)

    @property
    def whole(self) -> ChecklistVersion:
        raise NotImplementedError

    def spec(self) -> FieldSpec | KindSpec | RequirementSpec | RuleSpec:
        raise NotImplementedError

    def siblings(self) -> models.QuerySet[Any]:
        """The rows that it is ordered among, itself included."""
        raise NotImplementedError


class FieldDefinition(Part):
    version = models.ForeignKey(ChecklistVersion, models.CASCADE, related_name="field_definitions")
    definition = models.JSONField(default=dict)

    class Meta(Part.Meta):
        verbose_name = "field"

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.definition.get("name", "")

    @property
    def whole(self) -> ChecklistVersion:
        return self.version

    def spec(self) -> FieldSpec:
        return FieldSpec.model_validate(self.definition)

    def siblings(self) -> models.QuerySet["FieldDefinition"]:
        return self.version.field_definitions.all()


class KindDefinition(Part):
    version = models.ForeignKey(ChecklistVersion, models.CASCADE, related_name="document_kinds")
    definition = models.JSONField(default=dict)

    class Meta(Part.Meta):
        verbose_name = "kind of document"
        verbose_name_plural = "kinds of document"

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.definition.get("name", "")

    @property
    def whole(self) -> ChecklistVersion:
        return self.version

    def spec(self) -> KindSpec:
        return KindSpec.model_validate(self.definition)

    def siblings(self) -> models.QuerySet["KindDefinition"]:
        return self.version.document_kinds.all()


class Requirement(Part):
    version = models.ForeignKey(ChecklistVersion, models.CASCADE, related_name="requirements")
    code = models.CharField("requirement id", max_length=60)
    category = models.TextField(blank=True)
    text = models.TextField("requirement")
    source = models.TextField(blank=True, help_text="Where the standard asks for it.")
    accepted_evidence = models.TextField(blank=True)
    mandatory = models.BooleanField(default=True)
    validation_type = models.CharField(
        "type",
        max_length=30,
        choices=VALIDATION_TYPES,
        default=ValidationType.DOCUMENT_PRESENCE.value,
    )
    scope = models.CharField(max_length=10, choices=SCOPES, default=Scope.META.value)
    fields = models.JSONField(default=list, blank=True)
    fields_inferred = models.BooleanField(default=False)
    criteria = models.JSONField(default=dict, blank=True)

    class Meta(Part.Meta):
        constraints = [
            models.UniqueConstraint(fields=["version", "code"], name="one_requirement_a_code")
        ]

    def __str__(self) -> str:
        return self.code

    @property
    def whole(self) -> ChecklistVersion:
        return self.version

    def spec(self) -> RequirementSpec:
        return RequirementSpec(
            requirement_id=self.code,
            category=self.category,
            requirement_text=self.text,
            source=self.source,
            accepted_evidence=self.accepted_evidence,
            mandatory=self.mandatory,
            validation_type=ValidationType(self.validation_type),
            scope=Scope(self.scope),
            fields=self.fields,
            fields_inferred=self.fields_inferred,
            rules=[rule.spec() for rule in self.rules.all()],
            criteria=Criteria.model_validate(self.criteria),
        )

    def siblings(self) -> models.QuerySet["Requirement"]:
        return self.version.requirements.all()


class Rule(Part):
    requirement = models.ForeignKey(Requirement, models.CASCADE, related_name="rules")
    definition = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"{label_of(self.definition['kind'])} rule of {self.requirement}"

    @property
    def whole(self) -> ChecklistVersion:
        return self.requirement.version

    def spec(self) -> RuleSpec:
        return parse_rule(self.definition)

    def siblings(self) -> models.QuerySet["Rule"]:
        return self.requirement.rules.all()
