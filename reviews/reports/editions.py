"""The editions of a report. Each is the full one with something taken out, so all formats agree."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any

from reviews.reports.addresses import AddressFilter
from reviews.reports.records import Report
from reviews.snapshot import Snapshot


class Edition(StrEnum):
    FULL = "full"
    SHORT = "short"
    PUBLIC = "public"


# Keys of the report, at any depth, whose values are emptied.
_ANNEX = {"quotes", "sha256", "provenance", "evidence_changes", "working"}
_INTERNAL = {
    *("comments", "remarks", "thread", "requests"),
    # Assay's own words repeat those of the documents, which may be anyone's address.
    *("finding", "finding_status", "amended", "parts", "submission_checks"),
}
_INTERNAL_DETAILS = {"Location"}  # A farm's is often its owner's home.


def edition_of(report: Report, edition: Edition, snapshot: Snapshot) -> Report:
    if edition is Edition.FULL:
        return report
    short = _shortened(report)
    return short if edition is Edition.SHORT else _made_public(short, AddressFilter(snapshot))


def _shortened(report: Report) -> Report:
    entries = [
        entry.model_copy(
            update={"comments": [c for c in entry.comments if c not in entry.evidence_changes]}
        )
        for entry in report.requirements
    ]
    return _emptied(report.model_copy(update={"requirements": entries, "annex": False}), _ANNEX)


def _made_public(report: Report, addresses: AddressFilter) -> Report:
    actions = [
        each if each.decided else each.model_copy(update={"text": "For a reviewer to decide."})
        for each in report.actions
    ]
    changes = {
        "public": True,
        "details": {k: v for k, v in report.details.items() if k not in _INTERNAL_DETAILS},
        # The reason for which a file was set aside is a reviewer's note.
        "documents": [
            each.model_copy(update={"status": each.status.partition(":")[0]})
            for each in report.documents
        ],
        "actions": actions,
        "required_actions": [str(action) for action in actions],
    }
    return _emptied(report.model_copy(update=changes), _INTERNAL, addresses.remove_from)


def _emptied(report: Report, keys: set[str], rewrite: Callable[[str], str] = str) -> Report:
    """`rewrite` is applied to all the text that stays."""

    def copy(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: type(each)() if key in keys else copy(each) for key, each in value.items()}
        if isinstance(value, list):
            return [copy(each) for each in value]
        return rewrite(value) if isinstance(value, str) else value

    return Report.model_validate(copy(report.model_dump()))
