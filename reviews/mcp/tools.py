"""What an assistant can do. Each docstring is the description that it reads."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field

from reviews.mcp import transfers
from reviews.mcp.site import Site, SiteError
from reviews.pipeline.findings import Status
from reviews.services.exports import Format

Json = dict[str, Any]
# Assistants commonly give up on a tool after a minute.
Wait = Annotated[int, Field(ge=0, le=50, description="Seconds to wait for the end.")]
_POLL_SECONDS = 0.5
_QUOTES_A_FINDING = 5
_CHARACTERS_A_PART = 20_000  # A sheet or a Word file is one page, however long.


class Tools:
    def __init__(self, site: Site) -> None:
        self._site = site

    def list_checklists(self) -> Json:
        """The checklists that a review can use, the default first."""
        return {"checklists": list(self._site.items("/checklists"))}

    def list_reviews(self, offset: int = 0) -> Json:
        """The reviews that you may see, newest first and fifty at a time."""
        page = self._site.get("/reviews", limit=50, offset=offset)
        keys = ("id", "name", "state", "due_date", "outdated")
        return {"count": page["count"], "reviews": [_only(each, *keys) for each in page["items"]]}

    def start_review(self, path: str, name: str = "", checklist_id: UUID | None = None) -> Json:
        """Open a review of a folder, zip or file on this machine, and run it. Then `follow_run`.

        Without a name, the project takes the one in its plan. A review cannot be deleted.
        """
        files = transfers.files_at(path)
        project = {"name": name, "checklist_id": checklist_id and str(checklist_id)}
        [review_id] = self._site.post("/projects", json=project)["review_ids"]
        return self._send_and_run(review_id, files)

    def add_files(self, review_id: UUID, path: str) -> Json:
        """Add a folder, zip or file to a review, and run it again. Then `follow_run`."""
        return self._send_and_run(review_id, transfers.files_at(path))

    def follow_run(self, review_id: UUID, wait: Wait = 30) -> Json:
        """The review's latest run. Call again while its status is `running`."""
        runs = self._site.get(f"/reviews/{review_id}/runs", limit=1)["items"]
        if not runs:
            raise SiteError("This review has not been run. `add_files` runs it.")
        address, deadline = f"/reviews/{review_id}/runs/{runs[0]['id']}", time.monotonic() + wait
        while (run := self._site.get(address))["status"] == "running":
            if time.monotonic() >= deadline:
                break
            time.sleep(_POLL_SECONDS)
        return _only(run, "status", "engine", "error", "notes", "progress")

    def list_files(self, review_id: UUID) -> Json:
        """A review's files, with their kinds, page counts, and why any could not be read."""
        keys = ("id", "name", "kind", "status", "failure", "pages", "round")
        return {"files": [_only(file, *keys) for file in self._files(review_id)]}

    def list_findings(self, review_id: UUID, status: Status | None = None) -> Json:
        """Each requirement's finding with its quotes, and the checks of the whole submission.

        `not_checked` means that something could not be read, never that evidence is missing.
        """
        address = f"/reviews/{review_id}"
        review = self._site.get(address)
        if not review["current_run_id"]:
            raise SiteError("There are no findings yet. `follow_run` waits for them.")
        in_use_last = sorted(self._files(review_id), key=lambda file: file["status"] != "replaced")
        files = {file["sha256"]: file for file in in_use_last}
        findings = self._site.items(f"{address}/findings", status=status and status.value)
        checks = self._site.get(f"{address}/runs/{review['current_run_id']}")["submission_checks"]
        return {
            "outdated": review["outdated"],
            "findings": [_finding(each, files) for each in findings],
            "submission_checks": [
                _only(each, "name", "status", "message") | _quotes(each, files) for each in checks
            ],
        }

    def search(self, review_id: UUID, query: str) -> Json:
        """Find exact words, and the passages closest to a question in any language.

        Call again while `is_complete` is false.
        """
        found = self._site.get(f"/reviews/{review_id}/search", q=query)
        keys = ("file_id", "file", "page", "section", "text")
        return found | {"related": [_only(each, *keys) for each in found["related"]]}

    def read_page(
        self, review_id: UUID, file_id: UUID, page: int = 1, part: Annotated[int, Field(ge=1)] = 1
    ) -> Json:
        """The text of one page. A long one comes in parts."""
        found = self._site.get(f"/reviews/{review_id}/files/{file_id}/pages/{page}")
        starts = range(0, len(found["text"]) or 1, _CHARACTERS_A_PART)
        if part > len(starts):
            raise SiteError(f"This page has {len(starts)} part(s).")
        text = found["text"][starts[part - 1] :][:_CHARACTERS_A_PART]
        return _only(found, "label", "method", "reasons") | {"parts": len(starts), "text": text}

    def export_report(self, review_id: UUID, folder: str, format: Format = "docx") -> Json:
        """Save the report as a new file in a folder on this machine."""
        saved = transfers.download(self._site, f"/reviews/{review_id}/reports/{format}", folder)
        return {"path": str(saved)}

    def start_batch(
        self, path: str, folders: Literal["shared", "separate"], checklist_id: UUID | None = None
    ) -> Json:
        """Review each folder inside a folder or zip. Then `get_batch`.

        `shared`: they are farms, and the files beside them their plan. `separate`: projects.
        """
        files = transfers.files_at(path)
        batch_id = self._site.post("/batches", json={"name": Path(path).name})["id"]
        address = f"/batches/{batch_id}"
        choices = {"folders": folders, "checklist_id": checklist_id and str(checklist_id)}
        try:
            arrivals = transfers.upload(self._site, f"{address}/files", files)
            started = self._site.post(f"{address}/start", json=choices)
        except SiteError:
            self._site.delete(address)
            raise
        return {
            "batch_id": batch_id,
            "url": self._site.url + f"{address}/",
            "refused": [each for each in arrivals if each["result"] == "refused"],
            "left_out": [file["name"] for file in started["loose_files"]],
        }

    def get_batch(self, batch_id: UUID) -> Json:
        """Each review of a batch, with its clashes and flagged requirements so far."""
        running = self._site.get(f"/batches/{batch_id}")["running"]
        lines = self._site.items(f"/batches/{batch_id}/grid")
        return {"running": running, "reviews": [_line(each) for each in lines]}

    def _files(self, review_id: UUID) -> list[Json]:
        return list(self._site.items(f"/reviews/{review_id}/files"))

    def _send_and_run(self, review_id: UUID, files: transfers.Files) -> Json:
        address = f"/reviews/{review_id}"
        arrivals = transfers.upload(self._site, f"{address}/files", files)
        self._site.post(f"{address}/runs", json={})
        return {"review_id": review_id, "url": self._site.url + f"{address}/", "files": arrivals}


def _only(record: Mapping[str, Any], *keys: str) -> Json:
    return {key: record[key] for key in keys}


def _finding(finding: Json, files: Mapping[str, Json]) -> Json:
    described = _only(finding, "requirement_id", "requirement_text", "status", "message", "stale")
    values = {
        field: [each["value"]["value"] for each in cited]
        for field, cited in finding["values"].items()
    }
    decision = finding["decision"] and _only(finding["decision"], "outcome", "comment")
    return described | {"values": values, "decision": decision} | _quotes(finding, files)


def _quotes(finding: Json, files: Mapping[str, Json]) -> Json:
    quotes = []
    for citation in finding["citations"][:_QUOTES_A_FINDING]:
        file = files.get(citation["document"], {})
        where = {"file": file.get("name"), "file_id": file.get("id")}
        quotes.append(where | _only(citation, "page", "section", "quote", "ocr"))
    return {"quotes": quotes, "more_quotes": len(finding["citations"]) - len(quotes)}


def _line(line: Json) -> Json:
    flagged = [cell for cell in line["cells"] if cell["standing"] == "flagged"]
    return _only(line, "review_id", "name", "running", "needs_a_look", "clashes") | {
        "flagged": {cell["requirement_id"]: cell["status"] for cell in flagged}
    }
