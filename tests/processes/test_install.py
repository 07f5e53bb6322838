"""Assay works from what pip installs, with no checkout in reach."""

import json
import re
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from reviews import sample
from tests import factories as make
from tests.installations import NO_MODELS, ROOT, Installation, Person

pytestmark = [
    pytest.mark.processes,
    pytest.mark.skipif(
        not (shutil.which("git") and (ROOT / ".git").exists()), reason="not a git checkout"
    ),
]


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def repository_in(folder):
    """Of the files as they are now, committed or not."""
    listed = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    settings = ["-c", "user.name=Test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Everything"]):
        call("git", *settings, *command, cwd=folder)
    return folder


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path):
    """The `assay` of a new environment that borrows this one's dependencies, to be quick."""
    source, environment = repository_in(tmp_path / "source"), tmp_path / "environment"
    venv.create(environment, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": environment}))
    # Python does not follow the .pth files of a folder named here, so the checkout stays unseen.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [environment / "bin" / "python", "-I", "-m", "pip", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    package = f"git+{source.as_uri()}"
    if request.param == "wheel":
        call(*pip, "wheel", *offline, source, cwd=tmp_path)
        [package] = tmp_path.glob("assay-*.whl")
    call(*pip, "install", *offline, "--ignore-installed", package, cwd=tmp_path)
    shutil.rmtree(source)
    where = call(pip[0], "-I", "-c", "import config; print(config.__file__)", cwd=tmp_path)
    assert where.startswith(str(packages))
    return environment / "bin" / "assay"


def test_review_and_serve_work_once_installed(installed, tmp_path):
    (tmp_path / "plan.md").write_bytes(make.plan("15%"))
    unset = {"PYTHONPATH": "", "ASSAY_ADMIN_PASSWORD": ""}
    with Installation(tmp_path, program=[installed], **unset, **NO_MODELS) as site:
        site.run("review", "plan.md", "--json", "result.json")
        findings = json.loads((tmp_path / "result.json").read_text())["requirements"]
        assert any(each["status"] == "fail" and "15%" in each["message"] for each in findings)

        printed = site.serve().log.read_text()
        password = re.search(r"Sign in as admin. Password: (\S+)", printed)[1]
        admin = Person(site.url, password=password)
        [review] = [each for each in admin.list("/reviews") if each["name"] == sample.NAME]
        assert review["current_run_id"]  # The address is printed once the sample is reviewed.
        pages = ["/", f"/reviews/{review['id']}/", "/admin/", "/api/v1/docs"]
        files = admin.list(f"/reviews/{review['id']}/files")
        printed_file = next(each for each in files if each["name"].endswith(".pdf"))
        pages.append(f"/reviews/{review['id']}/view/?file={printed_file['id']}")
        links = set()
        for page in pages:
            answer = admin.http.get(page, follow_redirects=True)
            assert answer.status_code == 200, page
            links |= set(re.findall(r'"(/static/[^"]+|/reviews/[^"]+\.jpg)"', answer.text))
        assert {Path(link).suffix for link in links} >= {".css", ".js", ".jpg"}
        links.add(f"/reviews/{review['id']}/report.pdf")
        assert {link: admin.http.get(link).status_code for link in links} == dict.fromkeys(
            links, 200
        )
        assert admin.http.get("/ready").json()["worker"]
