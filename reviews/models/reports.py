"""What people put into reports: a reviewer's summary, and the team's letterhead and templates."""

from django.db import models

from accounts.models import User
from checklists.models import Checklist
from documents.models import Document
from reviews.models.base import Record
from reviews.models.case import Review


class ReportText(Record):
    """A reviewer's words for the report. Each edit adds a row, and the latest counts.

    What is left empty, Assay takes from the review as it stands.
    """

    review = models.ForeignKey(Review, models.PROTECT, related_name="report_texts")
    summary = models.TextField(blank=True)
    crediting_period = models.CharField(max_length=200, blank=True)
    submitted_on = models.DateField(null=True, blank=True)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.summary


class Letterhead(models.Model):
    """The one row that says whose reports these are."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(max_length=200, blank=True)
    logo = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")  # A PNG.

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_letterhead")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Letterhead":
        return cls.objects.first() or cls()


class ReportTemplate(Record):
    """A registry's own Word file, for the reports of every version of one checklist."""

    checklist = models.ForeignKey(Checklist, models.CASCADE, related_name="+")
    name = models.TextField()
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    tried_on = models.ForeignKey(Review, models.PROTECT, null=True, related_name="+")
    in_use = models.BooleanField(default=False)

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["checklist"], condition=models.Q(in_use=True), name="one_template_in_use"
            )
        ]

    def __str__(self) -> str:
        return self.name
