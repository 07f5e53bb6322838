"""A team's caseload of any size, invented and inserted in bulk, for tests and benchmarks.

Every measure grows with the count: ten times the reviews means ten times as many that are open,
overdue, in each person's hands and opened each week.
"""

import random
from collections import defaultdict
from datetime import timedelta
from decimal import Decimal

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from reviews import models
from reviews.workflow import CLOSED, EDITABLE, State

BATCH_SIZE = 100  # One review in ten belongs to a batch.
_STATES = {
    State.INTAKE: 3,
    State.IN_REVIEW: 16,
    State.WAITING: 7,
    State.SUBMITTED: 4,
    State.ON_HOLD: 1,
    State.APPROVED: 52,
    State.CONDITIONAL: 12,
    State.REJECTED: 5,
}
_USUAL_DAYS = {State.INTAKE: 1, State.IN_REVIEW: 9, State.WAITING: 14, State.SUBMITTED: 3}
_PLACES = ("Ash", "Birch", "Clover", "Dale", "Elder", "Fern", "Gorse", "Heath", "Ivy", "Larch")
_KINDS = ("Meadow", "Downs", "Pastures", "Fields", "Vale", "Grange", "Common")


def team():
    """Eight reviewers and two approvers."""
    roles = [("reviewer", n) for n in range(1, 9)] + [("approver", n) for n in (1, 2)]
    people = [
        User.objects.get_or_create(
            username=f"{role}{n}", role=role, first_name=role.title(), last_name=str(n)
        )[0]
        for role, n in roles
    ]
    return people[:8], people[8:]


def seed(version, count, *, batch_size=BATCH_SIZE):
    """Add `count` reviews, each with a row for every requirement of the version."""
    first = models.Review.objects.count()
    for start in range(0, count, 10 * batch_size):
        _Seeding(version, first + start).insert(min(10 * batch_size, count - start), batch_size)


class _Seeding:
    def __init__(self, version, first):
        self.version, self.first, self.chance = version, first, random.Random(first)
        self.requirements = list(version.requirements.all())
        self.reviewers, self.approvers = team()
        self.made = defaultdict(list)

    def insert(self, count, batch_size):
        batch = self.make(models.Batch, name=f"Invented batch {self.first}")
        for number in range(count):
            review = self.review(self.first + number, batch if number < batch_size else None)
            self.stays(review)
            self.rows(review, self.run(review))
        with transaction.atomic():  # Keys are checked at its end, so the order does not matter.
            for model, records in self.made.items():
                model.objects.bulk_create(records, batch_size=2_000)

    def make(self, model, **fields):
        self.made[model].append(record := model(**fields))
        return record

    def review(self, number, batch):
        chance, now = self.chance, timezone.now()
        [state] = chance.choices(list(_STATES), list(_STATES.values()))
        age = timedelta(days=chance.uniform(5, 365) if state in CLOSED else chance.uniform(0, 50))
        project = self.make(
            models.Project,
            name=f"Invented {chance.choice(_PLACES)} {chance.choice(_KINDS)} {number}",
            registry_id=f"C06-{number:05}",
            proponent=f"{chance.choice(_PLACES)} Growers (invented)",
        )
        unassigned = state in EDITABLE and chance.random() < 0.12
        return self.make(
            models.Review,
            project=project,
            version=self.version,
            batch=batch,
            state=state,
            created_at=now - age,
            state_since=now - age * chance.random(),
            reviewer=None if unassigned else chance.choice(self.reviewers),
            approver=chance.choice(self.approvers),
            due_date=(now - age + timedelta(days=42)).date(),
        )

    def stays(self, review):
        for state, days in _USUAL_DAYS.items():
            if state == review.state:
                return
            seconds = int(self.chance.expovariate(1 / days) * 86_400)
            self.make(
                models.Stay,
                review=review,
                state=state,
                ended_at=review.state_since,
                seconds=seconds,
            )

    def run(self, review):
        round = self.make(models.Round, review=review, number=1)
        run = review.current_run = self.make(
            models.Run, review=review, round=round, version=self.version, status="done"
        )
        for phase in models.Step.Phase:
            step = {"phase": phase, "key": f"{run.pk}{phase}", "due_at": review.created_at}
            self.make(models.Step, run=run, status="done", **step)
        for _ in range(self.chance.choice((0, 8))):
            call = {"attempt": 1, "left_machine": True, "priced": True}
            cost = Decimal(self.chance.randrange(1, 30)) / 100
            self.make(models.ModelCall, run=run, cost=cost, ended_at=review.created_at, **call)
        return run

    def rows(self, review, run):
        chance = self.chance
        done = chance.random() if review.state in EDITABLE else 1
        for position, requirement in enumerate(self.requirements):
            code, odds = requirement.code, (40, 1 + position * 7 % 9, 2, 2)
            [status] = chance.choices(("pass", "fail", "warning", "needs_review"), odds)
            said = {"status": status, "message": "An invented finding.", "confidence": 0.9}
            data = {"requirement_id": code, **said}
            finding = self.make(models.Finding, run=run, code=code, data=data, **said)
            self.make(
                models.Row,
                review=review,
                code=code,
                position=position,
                requirement=requirement,
                finding=finding,
                decision=self.decision(review, finding) if chance.random() < done else None,
            )

    def decision(self, review, finding):
        overrules = self.chance.random() < (0.01 if finding.status == "pass" else 0.2)
        return self.make(
            models.Decision,
            review=review,
            code=finding.code,
            finding=finding,
            outcome="approved" if (finding.status == "pass") != overrules else "not_approved",
            overrules=overrules,
            by=review.reviewer or self.reviewers[0],
        )


def pages(manager, review):
    """The pages whose cost must not grow: by name, who asks for it and its address."""
    reviewer = team()[0][0]
    batch = models.Batch.objects.latest("created_at")
    failing = review.version.requirements.first()
    return {
        "portfolio": (manager, "/portfolio/"),
        "all reviews": (manager, "/?show=all"),
        "open reviews": (manager, "/?show=open"),
        "overdue": (manager, "/?show=open&flag=overdue&sort=due"),
        "sorted by name": (manager, "/?show=all&sort=name"),
        "search": (manager, "/?show=all&search=meadow"),
        "failing a requirement": (manager, f"/?show=all&failing={failing.pk}"),
        "a reviewer's queue": (reviewer, "/?show=queue"),
        "a reviewer's reviews": (reviewer, "/?show=all"),
        "batches": (manager, "/batches/"),
        "grid": (manager, batch.get_absolute_url()),
        "workspace": (manager, review.get_absolute_url()),
    }
