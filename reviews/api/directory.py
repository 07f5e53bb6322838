"""People and checklists, which reviews refer to by id."""

from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from accounts.models import Role, User
from checklists.models import ChecklistVersion
from checklists.selectors import published_versions
from checklists.spec.checklist import ChecklistSpec
from reviews.api.access import Call, paged
from reviews.api.base import answers
from reviews.errors import Refused
from reviews.permissions import oversees

router = Router()


class Person(Schema):
    id: UUID
    name: str
    role: Role

    @staticmethod
    def resolve_name(user: User) -> str:
        return str(user)


class Version(Schema):
    id: UUID
    key: str = Field(alias="checklist.key")
    name: str
    label: str
    revision: int = Field(alias="number")
    published_at: datetime | None


@router.get("/me", response=answers(Person), tags=["People"])
def get_me(request: Call) -> User:
    return request.auth


@router.get("/people", response=answers(list[Person]), tags=["People"])
@paged
def list_people(request: Call) -> QuerySet[User]:
    """Those to whom a review can be assigned."""
    if not oversees(request.auth):
        raise Refused("Only a manager or an admin may list people.")
    return User.objects.filter(is_active=True).order_by("username")


@router.get("/checklists", response=answers(list[Version]), tags=["Checklists"])
@paged
def list_checklists(request: Call) -> QuerySet[ChecklistVersion]:
    """Published versions, the default first."""
    return published_versions()


@router.get("/checklists/{uuid:version_id}", response=answers(ChecklistSpec), tags=["Checklists"])
def get_checklist(request: Call, version_id: UUID) -> ChecklistSpec:
    """A published or retired version, in the format that imports take."""
    return get_object_or_404(ChecklistVersion, pk=version_id, number__isnull=False).spec()
