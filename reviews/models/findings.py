"""What the machine concluded. A rerun or a correction adds rows here and changes none."""

from functools import cached_property

from django.db import models

from documents.models import Document
from reviews.models.base import Record
from reviews.models.case import SubmittedFile
from reviews.models.work import Run
from reviews.pipeline import evidence, findings


class Verdict(models.TextChoices):
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class Mapping(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="mappings")
    code = models.CharField(max_length=60)  # The requirement's id in its checklist.
    file = models.ForeignKey(SubmittedFile, models.PROTECT, related_name="mappings")
    score = models.FloatField()
    reason = models.TextField()
    sections = models.JSONField(default=list)  # Their names, best first.
    by_reviewer = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.file} for {self.code}"


class Finding(Record):
    run = models.ForeignKey(Run, models.CASCADE, related_name="findings")
    code = models.CharField(max_length=60)
    status = models.CharField(max_length=20)
    message = models.TextField()
    confidence = models.FloatField()
    data = models.JSONField()
    # A hash of the requirement, status, quotes, values and maps: what a decision rests on.
    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"{self.code}: {self.status}"

    @cached_property
    def record(self) -> findings.Finding:
        return findings.Finding.model_validate(self.data)


class Evidence(Record):
    """One piece of evidence as validation saw it, or one that a reviewer had rejected."""

    finding = models.ForeignKey(Finding, models.CASCADE, related_name="evidence")
    position = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=64)
    document = models.ForeignKey(Document, models.PROTECT, null=True)
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    data = models.JSONField()

    class Meta:
        ordering = ["position"]
        verbose_name_plural = "evidence"

    def __str__(self) -> str:
        return self.fingerprint

    @cached_property
    def record(self) -> evidence.Evidence:
        return evidence.EVIDENCE.validate_python(self.data)
