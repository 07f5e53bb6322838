"""What a new installation needs before anyone can use it."""

import secrets
from io import BytesIO

from django.db import transaction

from accounts.models import Role, User
from audit import trail
from checklists.models import ChecklistVersion
from checklists.selectors import current_version, default_version
from reviews import sample
from reviews.models import Project, Review, Run
from reviews.sample import issuance
from reviews.services import cases, intake, runs

ADMIN_NAME = "admin"
ISSUANCE_CHECKLIST = "soil-carbon-issuance"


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
    return _start(sample.NAME, sample.files(), default_version())


@transaction.atomic
def load_issuance_sample() -> Run | None:
    """Likewise, for the sample of a claim for credits, if its checklist is in use."""
    version = current_version(ISSUANCE_CHECKLIST)
    if version is None or Review.objects.filter(
        project__is_sample=True, version__checklist=version.checklist
    ):
        return None
    return _start(issuance.NAME, issuance.files(), version)


def _start(project_name: str, files: dict[str, bytes], version: ChecklistVersion) -> Run:
    project = Project(name=project_name, is_sample=True, local_only=True)
    review = cases.open_review(actor=trail.MACHINE, project=project, version=version)
    for name, content in files.items():
        intake.add_upload(review=review, actor=trail.MACHINE, name=name, content=BytesIO(content))
    return runs.start_run(review=review, actor=trail.MACHINE)
