"""Small invented submissions, and reviews of them at each stage. They use the real services."""

from io import BytesIO

from accounts.models import User
from checklists.services.versions import publish_as_given
from checklists.spec.checklist import ChecklistSpec
from reviews.models import Project, Review
from reviews.permissions import COMMAND_LINE
from reviews.runner import inline_runner
from reviews.services import cases, decisions, intake, moves, runs

CHECKLIST = {
    "methodology_id": "small",
    "methodology_name": "A small checklist",
    "requirements": [
        {
            "requirement_id": "BUFFER",
            "category": "Buffer pool",
            "requirement_text": "The project gives at least 20% of its credits to the buffer pool.",
            "validation_type": "structured_field",
            "fields": ["buffer_pool_percentage"],
            "rules": [{"kind": "range", "field": "buffer_pool_percentage", "minimum": 20}],
        },
        {
            "requirement_id": "MONITORING",
            "category": "Monitoring plan",
            "requirement_text": "The plan says how soil carbon is sampled and monitored.",
            "validation_type": "document_presence",
        },
        {
            "requirement_id": "TENURE",
            "category": "Land tenure",
            "requirement_text": "The declared owner holds the land.",
            "validation_type": "cross_document",
            "scope": "farm",
            "fields": ["owner_name"],
            "rules": [
                {"kind": "document", "any_of": ["land_title"]},
                {"kind": "agreement", "field": "owner_name"},
            ],
        },
        {
            "requirement_id": "NEIGHBOURS",
            "category": "Stakeholder consultation",
            "requirement_text": "Neighbours were consulted about the project.",
            "validation_type": "manual",
        },
    ],
}


def plan(buffer="20%"):
    return f"""# Project Plan

Project name: Invented Meadow

## 1 Land tenure

The land is owned by Marta Example, who holds the freehold.

## 2 Buffer pool

The farm will put {buffer} of every issuance into the buffer pool.

## 3 Monitoring plan

Soil carbon is sampled every year at forty fixed points, and monitored by an accredited laboratory.

## 4 Stakeholder consultation

All six neighbours were consulted about the project at a meeting in the village hall.
""".encode()


def title(owner="Marta Example"):
    return f"""# Land Registry: official copy of register of title

Title number XX100200

## B: Proprietorship Register

Title absolute. Freehold.

PROPRIETOR: {owner.upper()} of Invented Meadow, Nowhere Lane.
""".encode()


def user(name, role="reviewer"):
    return User.objects.create_user(name, f"{name}@example.org", "correct horse", role=role)


def version(**changes):
    return publish_as_given(spec=ChecklistSpec.model_validate(CHECKLIST | changes), actor=None)


def add(review, files, actor=COMMAND_LINE):
    return [
        arrival
        for name, content in files.items()
        for arrival in intake.add_upload(
            review=review, actor=actor, name=name, content=BytesIO(content)
        )
    ]


def opened(reviewer=None, approver=None, files=None, checklist=None, **project):
    """A review in intake. By default its files are a sound plan and its title."""
    review = cases.open_review(
        actor=reviewer or COMMAND_LINE,
        project=Project(**{"name": "Invented Meadow", **project}),
        version=checklist or version(),
    )
    Review.objects.filter(pk=review.pk).update(approver=approver)
    add(review, {"plan.md": plan(), "title.md": title()} if files is None else files)
    return review


def run(review, actor=COMMAND_LINE):
    started = runs.start_run(review=review, actor=actor)
    inline_runner.work_off()
    review.refresh_from_db()
    started.refresh_from_db()
    return started


def reviewed(*args, **kwargs):
    review = opened(*args, **kwargs)
    run(review)
    return review


def decide(review, actor, code, outcome="approved", comment="Checked."):
    row = review.rows.get(code=code)
    return decisions.decide(
        row=row, actor=actor, revision=row.revision, outcome=outcome, comment=comment
    )


def submitted(reviewer, *args, **kwargs):
    review = reviewed(reviewer, *args, **kwargs)
    for row in review.rows.all():
        decide(review, reviewer, row.code)
    moves.make_move(review=review, actor=reviewer, name="submit")
    return review


def approved(reviewer, approver, **kwargs):
    review = submitted(reviewer, approver, **kwargs)
    moves.make_move(review=review, actor=approver, name="approve")
    return review


def statuses(review):
    return dict(review.rows.values_list("code", "finding__status"))
