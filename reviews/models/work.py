"""The machine's work: runs, and the steps that workers claim."""

from functools import cached_property, lru_cache

from django.db import models
from django.db.models import Q

from accounts.models import User
from checklists.models import ChecklistVersion
from checklists.spec.checklist import ChecklistSpec
from reviews.models.base import Record
from reviews.models.case import Review, Round, SubmittedFile
from reviews.pipeline.engines.registry import engine_choices
from reviews.pipeline.findings import FileFacts, SubmissionCheck


# Every step needs it, and loading it is a third of a small step's work. Runs use frozen versions.
@lru_cache(maxsize=16)
def frozen_spec(version: ChecklistVersion) -> ChecklistSpec:
    return version.spec()


class Run(Record):
    Engine = models.TextChoices(  # type: ignore[call-overload]
        "Engine", [(name.upper(), (name, label)) for name, label in engine_choices()]
    )

    class Status(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"  # `error` says why. What it could not check is marked so.
        SUPERSEDED = "superseded"  # The files changed under it, and a newer run took over.

    review = models.ForeignKey(Review, models.PROTECT, related_name="runs")
    round = models.ForeignKey(Round, models.PROTECT, related_name="runs")
    version = models.ForeignKey(ChecklistVersion, models.CASCADE, related_name="runs")
    engine = models.CharField(max_length=10, choices=engine_choices)
    trial = models.BooleanField(default=False)  # Of a draft checklist; it changes no row.
    blind = models.BooleanField(default=False)  # A trial without the reviewers' marks and mappings.
    in_process = models.BooleanField(default=False)  # Its starter does the steps, with no broker.
    started_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    status = models.CharField(max_length=12, choices=Status, default=Status.RUNNING)
    finished_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    notes = models.JSONField(default=list)
    rejected = models.JSONField(default=list)  # Why each refused proposal of a model was refused.
    files_data = models.JSONField(default=list)
    checks_data = models.JSONField(default=list)

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["review"], condition=Q(status="running", trial=False), name="one_active_run"
            )
        ]

    def __str__(self) -> str:
        return f"Run of {self.created_at:%Y-%m-%d %H:%M}"

    @cached_property
    def checklist(self) -> ChecklistSpec:
        """The requirements that this run answers: a farm's, a shared plan's, or all."""
        spec, scope = frozen_spec(self.version), self.review.scope
        wanted = [each for each in spec.requirements if scope in (each.scope, Review.Scope.ALL)]
        return spec.model_copy(update={"requirements": wanted})

    @property
    def files(self) -> list[FileFacts]:
        return [FileFacts.model_validate(facts) for facts in self.files_data]

    @property
    def checks(self) -> list[SubmissionCheck]:
        return [SubmissionCheck.model_validate(check) for check in self.checks_data]


class Step(Record):
    """Each file is read, mapped and extracted in turn. One last step validates them all."""

    class Phase(models.TextChoices):
        READ = "read", "Reading"
        MAP = "map", "Mapping"
        EXTRACT = "extract", "Extracting"
        VALIDATE = "validate", "Validating"

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    run = models.ForeignKey(Run, models.CASCADE, related_name="steps")
    phase = models.CharField(max_length=10, choices=Phase)
    file = models.ForeignKey(SubmittedFile, models.PROTECT, null=True, related_name="steps")
    queue = models.CharField(max_length=10)
    # A hash of all that decides the result. Steps with one key share their work.
    key = models.CharField(max_length=64, db_index=True)
    given = models.JSONField(default=dict)

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    # Of those, the ones that ended because a whole worker went away, as in a restart.
    interruptions = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=200, blank=True)  # Of the last attempt; see `Heartbeat`.
    # While it runs, the end of its lease. While it waits, when to send it again.
    due_at = models.DateTimeField()
    result = models.JSONField(null=True)
    reusable = models.BooleanField(default=False)  # False where a second try might do better.
    error = models.TextField(blank=True)

    OPEN = Q(status__in=["waiting", "running"])

    class Meta:
        ordering = ["created_at"]
        indexes = [
            models.Index(fields=["status", "due_at"]),
            models.Index(fields=["run", "status"]),
        ]
        constraints = [
            models.UniqueConstraint(fields=["run", "phase", "file"], name="one_step"),
            models.UniqueConstraint(fields=["key"], condition=Q(status="running"), name="one_twin"),
        ]

    def __str__(self) -> str:
        return f"{self.get_phase_display()} {self.file or 'the submission'}"

    @property
    def counted_attempts(self) -> int:
        return self.attempts - self.interruptions


class MemoEntry(models.Model):
    """A costly result, such as embeddings or a model's reply, by a hash of its inputs."""

    key = models.CharField(max_length=64, primary_key=True)
    value = models.BinaryField()

    def __str__(self) -> str:
        return self.key


class Heartbeat(models.Model):
    """When a worker was last known to be alive."""

    worker = models.CharField(max_length=200, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.worker
