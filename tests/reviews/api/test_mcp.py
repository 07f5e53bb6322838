"""The SDK's own client, against `assay mcp` as a process and a live site."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anyio
import pytest
from django.core.management import CommandError, call_command
from mcp import Client, StdioServerParameters
from pydantic import SecretStr

from accounts.tokens import create_token
from audit.models import AuditEvent
from config import office_checks
from reviews.models import Batch, Project, Review
from tests import factories as make
from tests.installations import free_port


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return str(folder)


class Assistant:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    async def refused(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text


async def review_a_folder(ask, folder, checklist):
    files = {"Plans/plán.md": make.plan("15%"), "title.md": make.title(), ".DS_Store": b"x"}
    path = write(folder / "meadow", files)
    started = await ask("start_review", path=path, checklist_id=checklist)
    assert [each["name"] for each in started["files"]] == ["Plans/plán.md", "title.md"]
    review = {"review_id": started["review_id"]}
    assert (await ask("follow_run", **review))["status"] == "done"

    buffer, *others = (await ask("list_findings", **review))["findings"]
    quote = buffer["quotes"][0]
    assert len(others) == 3 and "15%" in quote["quote"] and quote["file"] == "Plans/plán.md"
    page = await ask("read_page", **review, file_id=quote["file_id"], page=quote["page"])
    assert quote["quote"] in " ".join(page["text"].split())
    [hit] = (await ask("search", **review, query="village hall"))["exact"]
    assert hit["file_id"] == quote["file_id"]
    related = (await ask("search", **review, query="Who is the proprietor?"))["related"]
    assert related[0]["file"] == "title.md"

    await ask("add_files", **review, path=write(folder / "later", {"Plans/plán.md": make.plan()}))
    await ask("follow_run", **review)
    assert "20%" in (await ask("list_findings", **review))["findings"][0]["quotes"][0]["quote"]
    assert (await ask("list_findings", **review, status="not_checked"))["findings"] == []
    saved = [await ask("export_report", **review, folder=str(folder), format="md") for _ in "12"]
    assert saved[0] != saved[1] and "Invented Meadow" in Path(saved[1]["path"]).read_text()
    return started["review_id"]


def test_an_assistant_does_a_whole_review(live_server, worker, reviewer, tmp_path):
    version = make.version()
    others = make.opened(make.user("colleague"), checklist=version)
    private = make.opened(reviewer, checklist=version, local_only=True)
    token = create_token(user=reviewer, name="Assistant")[1]
    variables = {"ASSAY_URL": live_server.url, "ASSAY_TOKEN": token, "ASSAY_HOME": str(tmp_path)}
    variables |= {"DJANGO_SETTINGS_MODULE": "config.settings"}
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "config", "mcp"], env=os.environ | variables
    )

    async def work():
        async with Client(server) as client:
            ask, checklist = Assistant(client), str(version.pk)
            names = " ".join(tool.name for tool in (await client.list_tools()).tools)
            assert not any(word in names for word in ("decide", "approve", "confirm", "move"))
            review_id = await review_a_folder(ask, tmp_path, checklist)

            assert "you may see" in await ask.refused("list_files", review_id=str(others.pk))
            assert "local only" in await ask.refused("search", review_id=str(private.pk), query="a")
            assert "does not exist" in await ask.refused("start_review", path=f"{tmp_path}/none")
            farms = write(tmp_path / "farms", {"A/title.md": make.title(), "B/plan.md": b"Plan."})
            batch = {"path": farms, "checklist_id": checklist}
            assert "no shared plan" in await ask.refused("start_batch", **batch, folders="shared")
            started = await ask("start_batch", **batch, folders="separate")
            lines = (await ask("get_batch", batch_id=started["batch_id"]))["reviews"]
            assert [line["name"] for line in lines] == ["A", "B"]
            return review_id

    with ThreadPoolExecutor(1) as thread:  # Playwright may have left an event loop in this one.
        review = Review.objects.get(pk=thread.submit(anyio.run, work).result())
    assert (Project.objects.count(), Batch.objects.count()) == (5, 1)
    events = AuditEvent.objects.filter(chain=review.chain, actor_id=reviewer.pk)
    assert {event.actor_name for event in events} == {"reviewer (through MCP)"}
    assert {"review.opened", "run.started", "report.exported"} <= {each.action for each in events}
    assert not (tmp_path / "assay.sqlite3").exists()


def test_bad_set_up_names_its_cause(live_server, reviewer, settings):
    def doctor(url, token):
        settings.ASSAY_URL, settings.ASSAY_TOKEN = url, SecretStr(token)
        [check] = office_checks.examine()
        return f"{check.health}: {check.message}"

    with pytest.raises(CommandError, match="Set ASSAY_TOKEN"):
        call_command("mcp")
    token = create_token(user=reviewer, name="Assistant")[1]
    assert doctor(live_server.url, token).startswith("ok")
    assert "refuses ASSAY_TOKEN" in doctor(live_server.url, "mistyped")
    assert "not as Assay does" in doctor(f"{live_server.url}/elsewhere", token)
    assert "cannot be reached" in doctor(f"http://127.0.0.1:{free_port()}", token)
