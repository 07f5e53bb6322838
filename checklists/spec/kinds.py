"""The kinds of document that a submission can hold."""

from enum import StrEnum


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
