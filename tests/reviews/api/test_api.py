import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.tokens import create_token, revoke_token
from config.api import api
from reviews.runner import inline_runner
from tests import factories as make


class Program:
    def __init__(self, user):
        self.token, secret = create_token(user=user, name="test")
        self.client = Client(
            enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"}
        )

    def __call__(self, method, path, expect=None, **body):
        send = getattr(self.client, method)
        sent = {} if method == "get" else {"data": body, "content_type": "application/json"}
        response = send(f"/api/v1{path}", **sent)
        assert response.status_code == expect if expect else response.status_code < 300, (
            response.text
        )
        return response.json() if response.content else None

    def items(self, path):
        return self("get", path)["items"]

    def upload(self, review, name, content):
        form = {"file": SimpleUploadedFile("upload", content), "name": name}
        return self.client.post(f"/api/v1{review}/files", form).json()["files"]


def test_editions_are_compared_and_chosen(reviewer):
    review = make.reviewed(reviewer, files={"a.md": make.plan("15%"), "b.md": make.plan("20%")})
    program, files = Program(reviewer), f"/reviews/{review.pk}/files"
    old, new = (file["id"] for file in program.items(files))

    [change] = program.items(f"{files}/{new}/changes/{old}")
    assert [p["text"].strip() for p in change["pieces"] if p["kind"] == "removed"] == ["15%"]
    assert program.items(f"{files}/{new}/layers") == []
    program("patch", f"{files}/{new}", 422, layers={"Fields": "count"})
    program("patch", f"{files}/{new}", edition="alone")
    make.run(review)
    assert [file["status"] for file in program.items(files)] == ["superseded", "read"]


def test_a_whole_review_through_the_api_alone(reviewer, approver, manager):
    make.version()
    as_reviewer, as_approver, as_manager = map(Program, (reviewer, approver, manager))
    [checklist] = [each for each in as_manager.items("/checklists") if each["key"] == "small"]
    assert len(as_manager("get", f"/checklists/{checklist['id']}")["requirements"]) == 4
    project = as_manager("post", "/projects", 201, name="Meadow", checklist_id=checklist["id"])
    assert as_manager("patch", f"/projects/{project['id']}", location="Vale")["name"] == "Meadow"
    review = f"/reviews/{project['review_ids'][0]}"
    people = {f"{each['role']}_id": each["id"] for each in as_manager.items("/people")}
    del people["manager_id"]
    as_manager("put", f"{review}/assignment", **people, due_date="2030-01-31")

    [plan] = as_reviewer.upload(review, "Plans/plan.md", make.plan("15%"))
    as_reviewer.upload(review, "title.md", make.title())
    file = f"{review}/files/{plan['file']['id']}"
    run = as_reviewer("post", f"{review}/runs", 202)
    inline_runner.work_off()
    assert as_reviewer("get", f"{review}/runs/{run['id']}")["status"] == "done"
    assert as_reviewer.client.get(f"/api/v1{file}/content").getvalue() == make.plan("15%")

    [failing] = as_reviewer.items(f"{review}/findings?status=fail")
    [cited, *_] = failing["citations"]
    words = as_reviewer("get", f"{file}/pages/{cited['page']}")["words"]
    assert " ".join(words[offset]["text"] for offset in cited["words"]) == cited["quote"]
    link = as_reviewer("post", f"{review}/requests", 201)
    assert [item["requirement_id"] for item in link["request"]["items"]] == ["BUFFER"]
    as_reviewer("post", f"{review}/requests/{link['request']['id']}/revoke")

    row = f"{review}/findings/{failing['id']}"
    piece = next(
        each for each in as_reviewer.items(f"{row}/evidence") if each["evidence"]["values"]
    )
    correction = {"revision": 1, "field": "buffer_pool_percentage", "index": 0, "text": "25%"}
    corrections = f"{row}/evidence/{piece['id']}/corrections"
    assert as_reviewer("post", corrections, **correction)["status"] == "pass"
    assert as_reviewer("post", corrections, 409, **correction)["error"]["code"] == "conflict"
    mapping = {"requirement_id": "NEIGHBOURS", "file_id": plan["file"]["id"], "mapped": True}
    as_reviewer("put", f"{review}/mappings", 202, **mapping)
    inline_runner.work_off()
    assert any(each["by_reviewer"] for each in as_reviewer.items(f"{review}/mappings"))

    assert len(as_reviewer("post", f"{review}/confirm-passes")["decisions"]) == 3
    assert "NEIGHBOURS" in as_reviewer.items(f"{review}/moves")[0]["obstacles"][0]
    [manual] = as_reviewer.items(f"{review}/findings?status=needs_review")
    decision = {"revision": manual["revision"], "outcome": "approved"}
    as_reviewer("put", f"{review}/findings/{manual['id']}/decision", **decision)
    as_reviewer("post", f"{review}/comments", 201, text="Ready.")
    as_reviewer("post", f"{review}/moves", move="submit")
    as_reviewer("post", f"{review}/moves", 403, move="approve")
    assert as_approver("post", f"{review}/moves", move="approve")["state"] == "approved"
    assert as_approver.items(f"{review}/audit")[-1]["action"] == "review.sealed"
    report = as_approver.client.get(f"/api/v1{review}/reports/md").getvalue()
    assert b"Approved by approver" in report


def test_a_whole_batch_through_the_api_alone(reviewer):
    version, program = make.version(), Program(reviewer)
    batch = f"/batches/{program('post', '/batches', 201, name='Vale')['id']}"
    start = {"folders": "shared", "checklist_id": str(version.pk)}
    assert "no folders" in program("post", f"{batch}/start", 422, **start)["error"]["message"]
    program.upload(batch, "plan.md", make.plan())
    for farm in ("North", "South"):
        program.upload(batch, f"{farm}/title.md", make.title())
    waiting = program("get", batch)
    assert [folder["name"] for folder in waiting["folders"]] == ["North", "South"]
    assert waiting["loose_files"] == [{"name": "plan.md", "refusal": ""}]
    Program(make.user("stranger"))("get", batch, 404)

    assert program("post", f"{batch}/start", 202, **start)["running"] == 3
    inline_runner.work_off()
    plan, north, _ = program.items(f"{batch}/grid")
    assert plan["is_shared_plan"] and north["clashes"] == ["South also claims title XX100200."]
    cells = [*plan["cells"], *north["cells"]]
    seen = [cell["finding_id"] for cell in cells]
    confirmed = program("post", f"{batch}/confirm-passes", finding_ids=seen)["confirmed"]
    assert 0 < confirmed == sum(cell["standing"] == "clean" for cell in cells) < len(cells)
    program("delete", batch, 409)
    program("delete", f"/batches/{program('post', '/batches', name='Slip')['id']}", 204)
    assert [each["name"] for each in program.items("/batches")] == ["Vale"]


def test_no_operation_answers_without_a_token_or_for_another_persons_review(reviewer, client):
    review = make.reviewed(reviewer)
    stranger = Program(make.user("stranger"))
    client.force_login(reviewer)  # A session is not a token, so no other site can ride on one.
    ids = {
        "review_id": review.pk,
        "project_id": review.project_id,
        "file_id": review.files.first().pk,
        "row_id": review.rows.first().pk,
        "run_id": review.current_run_id,
        "number": 1,
        "format": "json",
    }
    for template, operations in api.get_openapi_schema()["paths"].items():
        path = re.sub(r"\{(\w+)\}", lambda name: str(ids.get(name[1], review.pk)), template)
        for method in operations:
            assert client.generic(method, path).status_code == 401, path
            if "{" in template:
                answer = stranger.client.generic(method, f"{path}?q=a", "{}", "application/json")
                assert answer.status_code in ((404,) if method == "get" else (404, 422)), path
    assert stranger.items("/reviews") == stranger.items("/projects") == []


def test_a_revoked_token_stops_working(reviewer):
    program = Program(reviewer)
    assert program("get", "/me")["role"] == "reviewer"
    revoke_token(token=program.token, actor=reviewer)
    program("get", "/me", 401)


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("get", "/nothing", {}, 404, "not_found"),
        ("get", "/people", {}, 403, "forbidden"),
        ("delete", "/projects", {}, 405, "method_not_allowed"),
        ("get", "/reviews?limit=0", {}, 422, "invalid"),
        ("post", "/projects", {"nmae": "x"}, 422, "invalid"),
        ("post", "/projects", {"proponent_email": "x"}, 422, "invalid"),
    ],
)
def test_errors_have_one_shape(reviewer, method, path, body, status, code):
    error = Program(reviewer)(method, path, status, **body)["error"]
    assert (error.keys(), error["code"]) == ({"code", "message", "details"}, code)


@pytest.mark.parametrize("path", ["/reviews", "/projects"])
def test_lists_are_paged_in_a_fixed_number_of_queries(reviewer, path):
    program = Program(reviewer)
    for _ in range(5):
        make.opened(reviewer, files={})
    program("get", "/me")
    counts = []
    for limit in (1, 4):
        with CaptureQueriesContext(connection) as queries:
            page = program("get", f"{path}?limit={limit}&offset=1")
        assert (len(page["items"]), page["count"]) == (limit, 5)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_docs_come_from_this_server(client, db):
    page = client.get("/api/v1/docs").text
    assert "/api/v1/openapi.json" in page
    assert "//" not in "".join(re.findall(r'(?:src|href)="([^"]*)"', page))
