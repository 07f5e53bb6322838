"""The case: a project, its reviews, and the files that arrive round by round."""

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from checklists.models import ChecklistVersion
from checklists.spec.checklist import ReviewKind
from checklists.spec.kinds import DocumentKind, Kind, kind_named
from documents.models import Document, Reading
from documents.reading.model import BoundaryLayer
from reviews.models.base import Record
from reviews.pipeline.findings import Survey
from reviews.workflow import CLOSED, GRANTED, State


class Project(Record):
    name = models.CharField(max_length=200, blank=True)
    registry_id = models.CharField("registry id", max_length=100, blank=True)
    proponent = models.CharField(max_length=200, blank=True)
    proponent_email = models.EmailField("proponent's e-mail", blank=True)
    location = models.CharField(max_length=200, blank=True)
    local_only = models.BooleanField(
        default=False, help_text="Its documents are never sent to a model outside the registry."
    )
    is_sample = models.BooleanField(default=False, editable=False)

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(is_sample=True), name="samples")]

    def __str__(self) -> str:
        return self.name or "Unnamed project"

    @classmethod
    def samples(cls) -> models.QuerySet["Project"]:
        """For use as a subquery, where a join would visit the project of every review."""
        return cls.objects.filter(is_sample=True)


class Batch(Record):
    """Reviews that were imported together."""

    name = models.CharField(max_length=200)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["-created_at"]
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("reviews:batch", args=[self.pk])


class Review(Record):
    class Scope(models.TextChoices):
        ALL = "all", "Whole checklist"
        META = "meta", "Shared plan"
        FARM = "farm", "One farm"

    project = models.ForeignKey(Project, models.PROTECT, related_name="reviews")
    version = models.ForeignKey(ChecklistVersion, models.PROTECT, related_name="reviews")
    scope = models.CharField(max_length=10, choices=Scope, default=Scope.ALL)
    # A farm's review also reads the files of its parent, the review of the shared plan.
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="farms")
    farm = models.CharField(max_length=200, blank=True)
    batch = models.ForeignKey(
        Batch, models.PROTECT, null=True, related_name="reviews", db_index=False
    )

    state = models.CharField(max_length=30, choices=State, default=State.INTAKE)
    state_since = models.DateTimeField(default=timezone.now)
    reviewer = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    approver = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    due_date = models.DateField(null=True, blank=True)
    reminded_on = models.DateField(null=True)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    submitted_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    current_run = models.ForeignKey("reviews.Run", models.PROTECT, null=True, related_name="+")
    # The files, mapping or checklist have changed since `current_run` made the findings.
    outdated = models.BooleanField(default=False)

    class Meta:
        ordering = ["-created_at"]
        indexes = [
            models.Index(fields=["-created_at"]),
            models.Index(fields=["state", "due_date"]),
            models.Index(fields=["batch", "state"]),
            # The managers' page counts reviews from this index alone.
            models.Index(
                fields=["state", "reviewer", "approver", "due_date", "state_since", "project"],
                name="portfolio_counts",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.project}: {self.farm}" if self.farm else str(self.project)

    def get_absolute_url(self) -> str:
        return reverse("reviews:workspace", args=[self.pk])

    @property
    def chain(self) -> str:
        """The name of its audit chain."""
        return str(self.pk)

    @property
    def is_issuance(self) -> bool:
        return self.version.review_kind == ReviewKind.ISSUANCE

    @property
    def is_closed(self) -> bool:
        return self.state in CLOSED

    @property
    def lost_its_plan(self) -> bool:
        """An approved farm, whose shared plan has since been reopened or rejected."""
        return (
            self.state in GRANTED and self.parent is not None and self.parent.state not in GRANTED
        )

    @property
    def is_overdue(self) -> bool:
        return not self.is_closed and bool(self.due_date and self.due_date < timezone.localdate())


class Stay(models.Model):
    """A finished span of time that a review spent in one state."""

    review = models.ForeignKey(Review, models.PROTECT, related_name="stays")
    state = models.CharField(max_length=30, choices=State)
    ended_at = models.DateTimeField()
    seconds = models.PositiveBigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["state", "-ended_at"])]

    def __str__(self) -> str:
        return f"{self.get_state_display()} for {self.seconds} s"


class Round(Record):
    review = models.ForeignKey(Review, models.PROTECT, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField()

    class Meta:
        ordering = ["number"]
        get_latest_by = "number"
        constraints = [models.UniqueConstraint(fields=["review", "number"], name="one_round")]

    def __str__(self) -> str:
        return f"Round {self.number}"


class SubmittedFile(Record):
    class Status(models.TextChoices):
        WAITING = "waiting", "Not read yet"
        READ = "read"
        PARTLY_READ = "partly_read", "Partly read"
        FAILED = "failed", "Unreadable"
        PART = "part", "Part of a shapefile"
        SET_ASIDE = "set_aside", "Set aside"
        REPLACED = "replaced"
        SUPERSEDED = "superseded", "Not the current edition"

    review = models.ForeignKey(Review, models.PROTECT, related_name="files")
    round = models.ForeignKey(Round, models.PROTECT, related_name="files")
    name = models.TextField()  # Its path in the folder or zip.
    document = models.ForeignKey(Document, models.PROTECT, null=True)  # None if it was refused.
    added_by = models.TextField()
    part_of = models.ForeignKey("self", models.PROTECT, null=True, related_name="parts")
    replaced_in = models.ForeignKey(Round, models.PROTECT, null=True, related_name="replaced_files")

    chosen_kind = models.CharField(max_length=30, blank=True)
    set_aside = models.TextField(blank=True)  # The reason.
    ocr_every_page = models.BooleanField(default=False)
    chosen_layers = models.JSONField(default=dict)  # Of a boundary: each one's use, by its name.
    chosen_as_current = models.DateTimeField(null=True)  # When, among the editions of a document.
    superseded = models.BooleanField(default=False)  # The last run used another edition.

    reading = models.ForeignKey(Reading, models.PROTECT, null=True)
    survey_data = models.JSONField(default=dict)
    failure = models.TextField(blank=True)  # Why it was refused, or could not be read.

    IN_USE = Q(replaced_in=None, part_of=None, set_aside="")

    class Meta:
        ordering = ["name", "created_at"]

    def __str__(self) -> str:
        return self.name

    @property
    def survey(self) -> Survey:
        return Survey.model_validate(self.survey_data)

    @property
    def kind(self) -> Kind:
        return kind_named(self.chosen_kind or self.survey_data.get("kind", DocumentKind.OTHER))

    @property
    def layers(self) -> list[BoundaryLayer]:
        """Those of a boundary, if they cover different land."""
        boundary = self.reading.content(with_pages=False).boundary if self.reading else None
        return boundary.layers if boundary else []

    @property
    def status(self) -> Status:
        conditions = {
            self.Status.REPLACED: self.replaced_in_id,
            self.Status.SET_ASIDE: self.set_aside,
            self.Status.SUPERSEDED: self.superseded,
            self.Status.PART: self.part_of_id,
            self.Status.FAILED: self.failure,
            self.Status.PARTLY_READ: self.survey_data.get("unread_pages"),
            self.Status.READ: self.reading_id,
        }
        return next((status for status, holds in conditions.items() if holds), self.Status.WAITING)
