"""What a new installation needs before anyone can use it."""

import secrets
from io import BytesIO

from django.db import transaction

from accounts.models import Role, User
from audit import trail
from checklists.selectors import default_version
from reviews import sample
from reviews.models import Project, Run
from reviews.services import cases, intake, runs

ADMIN_NAME = "admin"


@transaction.atomic
def create_first_admin(*, password: str = "") -> str | None:
    """Their password, which is random unless given. None if there are users already."""
    if User.objects.exists():
        return None
    password = password or secrets.token_urlsafe(12)
    User.objects.create_user(ADMIN_NAME, password=password, role=Role.ADMIN)
    trail.record(actor=None, action="user.created", summary="Created the first admin")
    return password


@transaction.atomic
def load_sample() -> Run | None:
    """Start the review of the sample, unless that was done before."""
    if Project.objects.filter(is_sample=True).exists():
        return None
    project = Project(name=sample.NAME, is_sample=True, local_only=True)
    review = cases.open_review(actor=trail.MACHINE, project=project, version=default_version())
    for name, content in sample.files().items():
        intake.add_upload(review=review, actor=trail.MACHINE, name=name, content=BytesIO(content))
    return runs.start_run(review=review, actor=trail.MACHINE)
