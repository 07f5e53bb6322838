"""What people decide and say. It names requirements by code, so it outlives runs and versions."""

from django.db import models

from accounts.models import User
from audit.models import AppendOnly
from checklists.models import Requirement
from documents.models import Document
from reviews.models.base import Record
from reviews.models.case import Review
from reviews.models.findings import Finding, Verdict
from reviews.pipeline.evidence import EVIDENCE, Citation, Evidence, Stance
from reviews.pipeline.findings import PartVerdict
from reviews.workflow import State


class Decision(Record, AppendOnly):
    class Outcome(models.TextChoices):
        APPROVED = "approved"
        NOT_APPROVED = "not_approved", "Not approved"
        NOT_APPLICABLE = "not_applicable", "Not applicable"

    review = models.ForeignKey(Review, models.PROTECT, related_name="decisions")
    code = models.CharField(max_length=60)
    finding = models.ForeignKey(Finding, models.PROTECT, related_name="decisions")
    outcome = models.CharField(max_length=20, choices=Outcome)
    comment = models.TextField(blank=True)
    overrules = models.BooleanField()  # It goes against what the machine found.
    by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"{self.code}: {self.get_outcome_display()}"


class Row(Record):
    """One requirement in one review, pointing at its present finding and decision."""

    review = models.ForeignKey(Review, models.PROTECT, related_name="rows", db_index=False)
    code = models.CharField(max_length=60)
    position = models.PositiveIntegerField()
    requirement = models.ForeignKey(Requirement, models.PROTECT, related_name="+")
    finding = models.ForeignKey(Finding, models.PROTECT, related_name="+")
    decision = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="+")
    stale = models.BooleanField(default=False)  # The evidence changed after the decision.
    # Counts changes. An edit names the revision that it saw, so that none is lost unseen.
    revision = models.PositiveIntegerField(default=1)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["review", "code"], name="one_row")]

    def __str__(self) -> str:
        return self.code

    @property
    def is_decided(self) -> bool:
        return self.decision_id is not None and not self.stale


class EvidenceMark(Record):
    """A reviewer's word on one piece of evidence: added, accepted, corrected or rejected."""

    review = models.ForeignKey(Review, models.PROTECT, related_name="marks", db_index=False)
    code = models.CharField(max_length=60)
    fingerprint = models.CharField(max_length=64)
    verdict = models.CharField(max_length=10, choices=Verdict)
    data = models.JSONField()  # All evidence on these words, as the reviewer left it.
    # The readings that a reviewer replaced or removed, each as [field, value].
    struck_values = models.JSONField(default=list)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint(fields=["review", "fingerprint"], name="one_mark")]

    def __str__(self) -> str:
        return f"{self.code}: evidence {self.verdict}"

    @property
    def records(self) -> list[Evidence]:
        return [EVIDENCE.validate_python(each) for each in self.data]

    @property
    def is_correction(self) -> bool:
        typed = any(value.corrected for record in self.records for value in record.values)
        return typed or bool(self.struck_values)

    @property
    def summary(self) -> str:
        """What the reviewer did, for whoever reads the finding after them."""
        records = self.records
        quote = f"“{records[0].citation.quote}”" if records[0].citation else ""
        corrections = [
            f"the {value.field.replace('_', ' ')} to {value.raw}"
            for record in records
            for value in record.values
            if value.corrected
        ]
        if self.verdict == Verdict.REJECTED:
            return f"Rejected as evidence: {quote}"
        if corrections:
            return f"Corrected {' and '.join(corrections)}, in: {quote}"
        if self.struck_values:
            fields = dict.fromkeys(field.replace("_", " ") for field, _ in self.struck_values)
            return f"Removed the {' and the '.join(fields)} read from: {quote}"
        if records[0].method != "reviewer":
            return f"Accepted as evidence: {quote}"
        against = records[0].stance is Stance.CONTRADICTS
        return f"Added as {'a contradiction' if against else 'evidence'}: {quote}"


class PartMark(Record):
    """A reviewer's verdict on one part of a requirement."""

    review = models.ForeignKey(Review, models.PROTECT, related_name="part_marks")
    code = models.CharField(max_length=60)
    part = models.TextField()
    verdict = models.CharField(max_length=20)
    citation_data = models.JSONField(null=True)  # The words it rests on. An absent part has none.
    # What the reviewer had before them. Their verdict does not answer for what came later.
    quotes_seen = models.JSONField(default=list)
    documents_seen = models.JSONField(default=list)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"{self.code}: a part is {PartVerdict(self.verdict).label}"

    @property
    def citation(self) -> Citation | None:
        return Citation.model_validate(self.citation_data) if self.citation_data else None

    @property
    def summary(self) -> str:
        words = f", in: “{self.citation.quote}”" if self.citation else ""
        return f"Marked the part “{self.part}” as {PartVerdict(self.verdict).label}{words}"


class MappingOverride(Record):
    """A reviewer mapped a document to a requirement, or took it off. Every rerun obeys."""

    review = models.ForeignKey(Review, models.PROTECT, related_name="overrides", db_index=False)
    code = models.CharField(max_length=60)
    document = models.ForeignKey(Document, models.PROTECT)
    mapped = models.BooleanField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["review", "code", "document"], name="one_override")
        ]

    def __str__(self) -> str:
        return f"{self.code}: {'added' if self.mapped else 'removed'}"


class Comment(Record):
    review = models.ForeignKey(Review, models.PROTECT, related_name="comments")
    code = models.CharField(max_length=60, blank=True)  # Empty for the review as a whole.
    text = models.TextField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.text


class Approval(Record, AppendOnly):
    """The second person's outcome, with the review sealed as it then stood."""

    review = models.ForeignKey(Review, models.PROTECT, related_name="approvals")
    outcome = models.CharField(max_length=30, choices=State)
    note = models.TextField(blank=True)  # The conditions, or the reason for a rejection.
    alone = models.BooleanField()  # The approver also did the review, as the team's setting allows.
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    snapshot = models.TextField()  # JSON, kept as text so that its hash holds in any database.
    snapshot_hash = models.CharField(max_length=64)
    # For an issuance. The snapshot holds both too; these are for lists and totals.
    credits = models.PositiveIntegerField(null=True)
    claim = models.JSONField(null=True)

    class Meta:
        get_latest_by = "created_at"

    def __str__(self) -> str:
        return f"{self.get_outcome_display()} by {self.by}"


class Notification(Record):
    user = models.ForeignKey(User, models.CASCADE, related_name="notifications")
    review = models.ForeignKey(Review, models.PROTECT, related_name="+")
    text = models.TextField()
    read_at = models.DateTimeField(null=True)
    mailed = models.BooleanField(default=False, db_index=True)
    mail_after = models.DateTimeField(null=True)  # Set while a try is under way, or has failed.

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.text
