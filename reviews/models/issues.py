"""The issue log: what a reviewer raised, and the thread with the proponent that followed."""

from django.db import models
from django.urls import reverse

from accounts.models import User
from documents.models import Document
from reviews.models.base import Record
from reviews.models.case import Review
from reviews.pipeline.evidence import Citation


class Issue(Record):
    class Kind(models.TextChoices):
        CLARIFICATION = "clarification"
        CORRECTIVE = "corrective_action", "Corrective action"
        FORWARD = "forward_action", "Forward action"

    class State(models.TextChoices):
        OPEN = "open"
        ASKED = "asked", "With the proponent"
        ANSWERED = "answered"
        CLOSED = "closed"
        WITHDRAWN = "withdrawn"

    PREFIXES = {Kind.CLARIFICATION: "CL", Kind.CORRECTIVE: "CAR", Kind.FORWARD: "FAR"}
    UNRESOLVED = (State.OPEN, State.ASKED, State.ANSWERED)

    review = models.ForeignKey(Review, models.PROTECT, related_name="issues", db_index=False)
    number = models.PositiveIntegerField()  # One series a review, so it outlasts a change of kind.
    kind = models.CharField(max_length=20, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    text = models.TextField()
    codes = models.JSONField(default=list)  # Of the requirements that it is about.
    quotes_data = models.JSONField(default=list)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    # For a forward action: the same one in the project's previous review.
    carried_from = models.OneToOneField(
        "self", models.PROTECT, null=True, related_name="carried_to"
    )
    # Counts changes. An edit names the revision that it saw, so that no answer is overlooked.
    revision = models.PositiveIntegerField(default=1)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["review", "number"], name="one_issue")]
        indexes = [models.Index(fields=["state", "kind"])]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("reviews:issue", args=[self.review_id, self.pk])

    @property
    def label(self) -> str:
        return f"{self.PREFIXES[self.Kind(self.kind)]}-{self.number}"

    @property
    def is_unresolved(self) -> bool:
        return self.state in self.UNRESOLVED

    @property
    def quotes(self) -> list[Citation]:
        return [Citation.model_validate(each) for each in self.quotes_data]


class IssueMessage(Record):
    """One entry of an issue's thread. None is ever changed."""

    class Action(models.TextChoices):
        WROTE = "wrote"
        ANSWERED = "answered"
        AMENDED = "amended"
        CLOSED = "closed"
        WITHDRAWN = "withdrawn", "Withdrew"
        REOPENED = "reopened"

    issue = models.ForeignKey(Issue, models.PROTECT, related_name="messages")
    action = models.CharField(max_length=10, choices=Action)
    text = models.TextField(blank=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    proponent = models.TextField(blank=True)  # Their name, where they wrote it.

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.text

    @property
    def author(self) -> str:
        return self.proponent or str(self.by)


class IssueFile(Record):
    message = models.ForeignKey(IssueMessage, models.PROTECT, related_name="files")
    name = models.TextField()
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
