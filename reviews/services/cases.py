"""Opens reviews, and changes their details, people and checklist version."""

from datetime import date

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import Role, User
from checklists.models import ChecklistVersion
from reviews import permissions
from reviews.errors import Invalid
from reviews.models import Batch, Project, Review, Round
from reviews.permissions import Actor
from reviews.services import forward_actions, runs
from reviews.services.changes import audit, changing, typed, user_of
from reviews.services.notifications import notify
from reviews.workflow import EDITABLE

DETAILS = ("name", "registry_id", "proponent", "proponent_email", "location", "local_only")
# A browser takes a year that is typed as 27 for the year 27.
EARLIEST_DUE_DATE, LATEST_DUE_DATE = date(2000, 1, 1), date(2099, 12, 31)


@transaction.atomic
def open_review(
    *,
    actor: Actor,
    project: Project,
    version: ChecklistVersion,
    scope: str = Review.Scope.ALL,
    parent: Review | None = None,
    farm: str = "",
    batch: Batch | None = None,
) -> Review:
    """`project` may be unsaved. Whoever opens a review becomes its reviewer, unless a manager."""
    _require_published(version)
    if project._state.adding:
        _save_project(project)
    user = user_of(actor)
    review = Review.objects.create(
        project=project,
        version=version,
        scope=scope,
        parent=parent,
        farm=typed(farm)[:200],
        batch=batch,
        created_by=user,
        reviewer=user if user and user.role != Role.MANAGER else None,
    )
    Round.objects.create(review=review, number=1)
    after = {"project": _details(project), "checklist": str(version), "farm": review.farm}
    audit(review, actor, "review.opened", f"Opened the review on {version}", after=after)
    forward_actions.take_over(review)
    return review


def edit_project(*, review: Review, actor: Actor, **details: str | bool) -> None:
    """Change any of `DETAILS`."""
    if unknown := details.keys() - DETAILS:
        raise Invalid(f"A project has no detail called {', '.join(sorted(unknown))}.")
    with changing(review, actor, permissions.INTAKE):
        project = Project.objects.select_for_update(no_key=True).get(pk=review.project_id)
        before = _details(project)
        for name, value in details.items():
            setattr(project, name, value)
        _save_project(project)
        if (after := _details(project)) != before:
            # Whoever works on one farm may keep the documents at home, and nothing more.
            if review.parent_id and after != before | {"local_only": True}:
                raise Invalid("All farms share these details. Change them on the shared plan.")
            summary = "Edited the project's details"
            audit(review, actor, "project.edited", summary, before=before, after=after)
        review.project = project


def assign(
    *,
    review: Review,
    actor: Actor,
    reviewer: User | None,
    approver: User | None,
    due_date: date | None,
    tell: bool = True,
) -> dict[str, User]:
    """Gives the people who are new to the review, by their part. With `tell`, they are told."""
    with changing(review, actor, permissions.ASSIGN):
        newcomers = {
            role: user
            for role, user in (("reviewer", reviewer), ("approver", approver))
            if user and user != getattr(review, role)
        }
        permissions.require_assignable(
            newcomers, alone=reviewer is not None and reviewer == approver
        )
        if "approver" in newcomers and permissions.is_barred(newcomers["approver"], review):
            raise Invalid(f"{approver} worked on this review, so another person must approve it.")
        before = _assignment(review)
        if due_date != review.due_date:
            require_likely_due_date(due_date)
            review.reminded_on = None
        review.reviewer, review.approver, review.due_date = reviewer, approver, due_date
        if (after := _assignment(review)) == before:
            return newcomers
        review.save(update_fields=["reviewer", "approver", "due_date", "reminded_on"])
        summary = ", ".join(f"{what}: {who or 'none'}" for what, who in after.items())
        audit(review, actor, "review.assigned", f"Assigned {summary}", before=before, after=after)
        due = f" It is due on {due_date:%d %B %Y}." if due_date else ""
        for role, user in newcomers.items() if tell else ():
            notify([user], review, f"You are now the {role} of {review}.{due}", but=actor)
    return newcomers


def require_likely_due_date(day: date | None) -> None:
    if day and not EARLIEST_DUE_DATE <= day <= LATEST_DUE_DATE:
        raise Invalid(f"The due date is in the year {day.year}. Give all four digits of its year.")


def move_to_version(*, review: Review, actor: Actor, version: ChecklistVersion) -> None:
    """Decisions stay where the requirement and its evidence are the same, and go stale if not.

    Farms follow their shared plan, or a requirement that changes scope would be asked of neither.
    """
    with changing(review, actor, permissions.INTAKE):
        # A farm must be able to catch up with its plan, even on a version that has been retired.
        if not (review.parent and review.parent.version == version):
            _require_published(version)
        old = review.version
        if version.checklist_id != old.checklist_id or (version.number or 0) <= (old.number or 0):
            raise Invalid("A review can only move to a newer version of its own checklist.")
        if review.parent and (version.number or 0) > (review.parent.version.number or 0):
            raise Invalid("Move the shared plan to this version, and its farms will follow.")
        review.version, review.outdated = version, True
        review.save(update_fields=["version", "outdated"])
        audit(
            review,
            actor,
            "review.version",
            f"Moved the review to {version}",
            before={"checklist": str(old), "digest": old.digest},
            after={"checklist": str(version), "digest": version.digest},
        )
        if review.runs.filter(trial=False).exists():
            runs.start_run(review=review, actor=actor)
        for farm in review.farms.filter(state__in=EDITABLE).select_for_update(no_key=True):
            move_to_version(review=farm, actor=str(actor), version=version)


def _require_published(version: ChecklistVersion) -> None:
    if version.status != ChecklistVersion.Status.PUBLISHED:
        raise Invalid(f"{version} is not published, so no review can use it.")


def _save_project(project: Project) -> None:
    for name, value in _details(project).items():
        setattr(project, name, typed(value) if isinstance(value, str) else value)
    try:
        project.full_clean()
    except ValidationError as error:
        problems = (f"{name}: {' '.join(said)}" for name, said in error.message_dict.items())
        raise Invalid(" ".join(problems)) from error
    project.save()


def _details(project: Project) -> dict[str, str | bool]:
    return {name: getattr(project, name) for name in DETAILS}


def _assignment(review: Review) -> dict[str, str]:
    held = {"reviewer": review.reviewer, "approver": review.approver, "due": review.due_date}
    return {what: str(value or "") for what, value in held.items()}
