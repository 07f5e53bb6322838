"""A review as it stands at one moment, whole. Approval seals one, and every report renders one.

Sealed snapshots are stored as JSON, so a new field needs a default.
"""

from datetime import datetime

from checklists.spec.checklist import RequirementSpec
from reviews.pipeline.evidence import Evidence, Record
from reviews.pipeline.findings import Finding, SubmissionCheck


class ProjectDetails(Record):
    name: str
    farm: str
    registry_id: str
    proponent: str
    location: str
    is_sample: bool
    shared_plan: str = ""  # For a farm: the state of the review of its plan.


class ChecklistDetails(Record):
    key: str
    name: str
    label: str
    revision: int | None
    protocol: str
    program_guide_version: str
    digest: str


class FileDetails(Record):
    name: str
    sha256: str
    kind: str
    status: str
    note: str  # Why it was set aside or could not be read, or what of it was left out.
    pages: int
    round: int


class Said(Record):
    by: str
    at: datetime
    text: str


class DecisionDetails(Said):
    outcome: str
    overrules: bool
    stale: bool


class RowDetails(Record):
    requirement: RequirementSpec
    finding: Finding
    evidence: list[Evidence]  # Without what a reviewer rejected.
    decision: DecisionDetails | None
    comments: list[Said]  # What reviewers did to its evidence, then their remarks.


class ApprovalDetails(Said):
    outcome: str
    alone: bool


class Snapshot(Record):
    format: int = 1
    review_id: str
    taken_at: datetime
    state: str
    round: int
    project: ProjectDetails
    checklist: ChecklistDetails
    engine: str
    reviewer: str
    approver: str
    approval: ApprovalDetails | None  # None in a draft.
    files: list[FileDetails]
    rows: list[RowDetails]
    checks: list[SubmissionCheck]
    comments: list[Said]
    audit_head: str
    unsettled: str = ""  # Why the findings may not be those of the files that are listed.
