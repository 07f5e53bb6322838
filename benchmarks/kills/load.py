"""Reviewers who work through the API, and remember each write that it acknowledged."""

import hashlib
import itertools
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import httpx2

from tests.installations import AMPLE, Person

_PAUSE_SECONDS = 0.5
_LONGEST_RUN_SECONDS = 1800
_copies = itertools.count(1)


@dataclass(frozen=True)
class Submission:
    kind: str
    checklist_id: str
    files: dict[str, bytes]


@dataclass
class Case:
    """One review, with what the server said that it had stored."""

    kind: str
    path: str
    files: set[tuple[str, str]] = field(default_factory=set)  # Names and hashes.
    runs: set[str] = field(default_factory=set)
    decisions: set[tuple[str, str]] = field(default_factory=set)  # Ids and comments.

    @property
    def writes(self) -> int:
        return 1 + len(self.files) + len(self.runs) + len(self.decisions)


class Reviewer:
    def __init__(self, person: Person) -> None:
        self._person = person

    def review(self, submission: Submission) -> Case:
        """Opens it, runs it and decides on every row."""
        project = {"name": "Invented", "checklist_id": submission.checklist_id}
        [review_id] = self._call("POST", "/projects", json=project)["review_ids"]
        case, padding = Case(submission.kind, f"/reviews/{review_id}"), b"\n" * next(_copies)
        for name, content in submission.files.items():
            content += padding  # Other bytes, so that no step reuses an earlier result.
            sent = {"files": {"file": ("file", content)}, "data": {"name": name}}
            self._call("POST", f"{case.path}/files", **sent)
            case.files.add((name, hashlib.sha256(content).hexdigest()))
        case.runs.add(self._call("POST", f"{case.path}/runs", json={})["id"])
        deadline = time.monotonic() + _LONGEST_RUN_SECONDS
        while self._list(case, "runs")[0]["status"] == "running":
            if time.monotonic() > deadline:
                raise TimeoutError(f"The run of {case.path} never ended.")
            time.sleep(_PAUSE_SECONDS)
        for row in self._list(case, "findings"):
            case.decisions.add(self._decide(f"{case.path}/findings/{row['id']}"))
        return case

    def lost_writes(self, case: Case) -> set[object]:
        files = {(each["name"], each["sha256"]) for each in self._list(case, "files")}
        runs = {each["id"] for each in self._list(case, "runs")}
        decisions = {(each["id"], each["comment"]) for each in self._list(case, "decisions")}
        return {*case.files - files, *case.runs - runs, *case.decisions - decisions}

    def findings(self, case: Case) -> list[object]:
        rows = [
            (row["requirement_id"], row["status"], row["message"], *map(_place, row["citations"]))
            for row in self._list(case, "findings")
        ]
        return [self._list(case, "runs")[0]["status"], *rows]

    def _decide(self, row: str) -> tuple[str, str]:
        comment = uuid.uuid4().hex

        def attempt() -> Any:
            """An attempt that got no answer may have been stored, and changed the revision."""
            revision = self._person.api("GET", row)["revision"]
            sent = {"revision": revision, "outcome": "approved", "comment": comment}
            return self._person.api("PUT", f"{row}/decision", json=sent)

        return _until_answered(attempt)["decision"]["id"], comment

    def _list(self, case: Case, what: str) -> list[Any]:
        return self._call("GET", f"{case.path}/{what}?limit=500")["items"]

    def _call(self, method: str, path: str, **content: Any) -> Any:
        return _until_answered(lambda: self._person.api(method, path, **content))


def _until_answered(attempt: Callable[[], Any]) -> Any:
    """Only silence is tried again. An answer that is an error fails the benchmark."""
    deadline = time.monotonic() + AMPLE
    while True:
        try:
            return attempt()
        except httpx2.TransportError:
            if time.monotonic() > deadline:
                raise
            time.sleep(_PAUSE_SECONDS)


def _place(citation: dict[str, Any]) -> tuple[object, ...]:
    return citation["page"], citation["quote"]
