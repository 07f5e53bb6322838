import json

import pytest
from django.core.management import CommandError, call_command

from reviews import sample
from reviews.management import terminal
from reviews.models import Review
from reviews.runner import phases
from tests import factories as make
from tests.documents.reading.formats import office_samples
from tests.installations import until
from tests.reports import found_in

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def review(tmp_path):
    """Runs the command on a folder of files, and gives its exit code and JSON."""

    def run(files, *options):
        for name, content in files.items():
            (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "in" / name).write_bytes(content)
        output, code = tmp_path / "out" / "result.json", 0
        try:
            call_command("review", tmp_path / "in", "--json", output, *options)
        except CommandError as error:
            code = error.returncode
        return code, json.loads(output.read_text()) if output.exists() else None

    return run


@pytest.fixture
def small(tmp_path):
    path = tmp_path / "small.json"
    path.write_text(json.dumps(make.CHECKLIST))
    return f"--checklist={path}"


def test_a_failing_finding_is_cited_and_exits_0(review, small):
    code, result = review({"Plans/plan.md": make.plan("15%")}, small)
    buffer = result["requirements"][0]
    assert (code, result["engine"], buffer["status"]) == (0, "local", "fail")
    assert result["documents"][0].items() >= {"file": "Plans/plan.md", "status": "read"}.items()
    [value] = buffer["values"]["buffer_pool_percentage"]
    assert value.items() >= {"value": 15, "file": "Plans/plan.md", "page": 1}.items()
    assert buffer["citations"][0]["section"] == "2 Buffer pool"
    assert "put 15% of every" in buffer["citations"][0]["quote"]
    assert Review.objects.get().rows.count() == 4


def test_a_citation_from_an_attachment_names_a_file_that_is_in_the_folder(review, small):
    _, result = review({"Post/Sent.eml": office_samples.email(("Plan.md", make.plan()))}, small)
    cited = result["requirements"][0]["citations"][0]
    assert (cited["file"], cited["attachment"]) == ("Post/Sent.eml", "Plan.md")


def test_an_unchecked_requirement_exits_1_and_the_json_is_still_written(review, small):
    code, result = review({"plan.md": make.plan(), "title.pdf": b"%PDF-1.7\n"}, small)
    assert code == 1
    assert [document["status"] for document in result["documents"]] == ["read", "failed"]


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({}, []),
        ({".DS_Store": b"0"}, []),
        ({"plan.md": make.plan()}, ["--checklist=unknown"]),
        ({"plan.md": make.plan()}, ["--engine=claude"]),
    ],
)
def test_a_wrong_call_exits_2_and_stores_no_review(review, files, options):
    assert review(files, *options) == (2, None)
    assert not Review.objects.exists()


def test_the_samples_defects_are_flagged(real_models, review):
    code, result = review(sample.files())
    status = {row["requirement_id"]: row["status"] for row in result["requirements"]}
    assert (code, len(status)) == (0, 23)
    assert [status[f"REQ-0{n}"] for n in ("02", "18", "21")] == ["warning", "fail", "fail"]


def test_a_long_run_says_which_file_and_phase_it_is_on(review, small, monkeypatch, capsys):
    perform, printed = phases.perform, []

    def wait_until_shown(step):
        until(lambda: printed.append(capsys.readouterr().err) or f"s  {step}" in "".join(printed))
        return perform(step)

    monkeypatch.setattr(terminal, "PROGRESS_SECONDS", 0.05)
    monkeypatch.setattr(phases, "perform", wait_until_shown)
    assert review({"plan.md": make.plan()}, small)[0] == 0
    assert "".join(printed).count("s  Mapping plan.md\n") == 1


def test_the_short_report_is_written_in_the_format_of_its_suffix(review, small, tmp_path):
    files, report = {"plan.md": make.plan("15%")}, tmp_path / "new" / "Report.PDF"
    for wrong in ("report.zip", "report", "out/result.json"):
        assert review(files, small, f"--report={tmp_path / wrong}") == (2, None)
    assert not Review.objects.exists()
    assert review(files, small, f"--report={report}")[0] == 0
    said = ["Draft", "BUFFER Buffer pool (found by Assay, not decided)"]
    assert found_in(report.read_bytes(), "pdf", [*said, "Annex", "put 15% of every"]) == said
