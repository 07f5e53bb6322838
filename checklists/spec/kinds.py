"""The kinds of document that a submission can hold."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, Field

from checklists.spec.base import Spec

KIND_NAME = r"^[a-z][a-z0-9_]*$"
RULEBOOK = "rulebook"  # It is given the kind "other", and nothing is taken from it.


class DocumentKind(StrEnum):
    PROJECT_PLAN = "project_plan"
    BASELINE_REPORT = "baseline_report"
    MONITORING_REPORT = "monitoring_report"
    LAND_TITLE = "land_title"  # Also a lease or an attestation of tenure.
    MAP = "map"
    RECORDS = "records"
    BOUNDARY = "boundary"
    EMISSIONS_REPORT = "emissions_report"
    FINISHED_REVIEW = "finished_review"
    OTHER = "other"

    @property
    def label(self) -> str:
        return self.value.replace("_", " ")


class OwnKind(str):
    """The name of a kind that a checklist defines. It can stand wherever a built-in kind does."""

    @property
    def value(self) -> str:
        return str(self)

    @property
    def label(self) -> str:
        return self.replace("_", " ")


def kind_named(name: str) -> DocumentKind | OwnKind:
    return DocumentKind(name) if name in list(DocumentKind) else OwnKind(name)


if TYPE_CHECKING:
    Kind = DocumentKind | OwnKind
else:
    Kind = Annotated[str, Field(pattern=KIND_NAME), AfterValidator(kind_named)]


class KindSpec(Spec):
    """A kind of document, in words. Files are sorted into kinds by meaning."""

    name: str = Field(pattern=KIND_NAME, max_length=30)
    description: str = Field(min_length=1, description="What such a document is, and holds.")
    titles: list[str] = Field([], description="What such a document may call itself.")
