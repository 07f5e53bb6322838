from reviews.models.batches import BatchFile, Claim, Clash, UncomparedReview
from reviews.models.case import Batch, Project, Review, Round, Stay, SubmittedFile
from reviews.models.findings import Evidence, Finding, Mapping
from reviews.models.issues import Issue, IssueFile, IssueMessage
from reviews.models.model_calls import ModelCall
from reviews.models.people import (
    Approval,
    Comment,
    Decision,
    EvidenceMark,
    MappingOverride,
    Notification,
    PartMark,
    Row,
)
from reviews.models.reports import Letterhead, ReportTemplate, ReportText
from reviews.models.requests import InformationRequest, ReplyFile, RequestItem
from reviews.models.sources import SourceFolder
from reviews.models.work import Heartbeat, MemoEntry, Run, Step

__all__ = [
    "Approval",
    "Batch",
    "BatchFile",
    "Claim",
    "Clash",
    "Comment",
    "Decision",
    "Evidence",
    "EvidenceMark",
    "Finding",
    "Heartbeat",
    "InformationRequest",
    "Issue",
    "IssueFile",
    "IssueMessage",
    "Letterhead",
    "Mapping",
    "MappingOverride",
    "MemoEntry",
    "ModelCall",
    "Notification",
    "PartMark",
    "Project",
    "ReplyFile",
    "ReportTemplate",
    "ReportText",
    "RequestItem",
    "Review",
    "Round",
    "Row",
    "Run",
    "SourceFolder",
    "Stay",
    "Step",
    "SubmittedFile",
    "UncomparedReview",
]
