import hashlib
import json
import zipfile
from io import BytesIO

import openpyxl
import pypdfium2
import pytest
from django.urls import reverse

from reviews.errors import Conflict
from reviews.models import Project
from reviews.reports.blocks import Line, Table
from reviews.services import decisions, moves
from reviews.services.exports import export_report
from tests import factories as make
from tests.reports import exported, shown, squeezed

NAME = "=Žluťoučký Ферма"
AWKWARD = '<b>x</b> | [a](http://x) #strong[b] $1_2$ *c* "q" \\n &amp;'


@pytest.fixture
def review(reviewer, approver):
    files = {"Plans/plan.md": make.plan("15%"), "title.md": make.title()}
    review = make.reviewed(reviewer, approver, files=files, name=NAME)
    decisions.confirm_clean_passes(review=review, actor=reviewer)
    make.decide(review, reviewer, "BUFFER", "not_approved", AWKWARD + "\x07")
    make.decide(review, reviewer, "NEIGHBOURS")
    return review


def seal(review):
    moves.make_move(review=review, actor=review.reviewer, name="submit")
    moves.make_move(review=review, actor=review.approver, name="condition", note="Raise it.")


@pytest.mark.parametrize("format", ["docx", "pdf", "md"])
def test_every_format_says_what_the_json_says(review, format):
    seal(review)
    report = json.loads(exported(review, "json"))
    buffer, _, tenure, _ = report["requirements"]
    assert buffer["primary"] == "Plans/plan.md, 2 Buffer pool, page 1"
    assert (buffer["supplementary"], len(tenure["supplementary"])) == ([], 1)
    said = [
        report["kind"],
        report["outcome"],
        report["summary"],
        "Raise it.",
        f"BUFFER Buffer pool: {AWKWARD}",
    ]
    said += [*report["details"].values(), *report["provenance"].values()]
    said += [document["sha256"] for document in report["documents"]]
    for entry in report["requirements"]:
        said += [entry[key] for key in ("requirement", "primary", "decision", "decided_by")]
        said += [entry["finding"].replace("Plans/", "")]
        said += [quote["text"] for quote in entry["quotes"]]
    text = squeezed(shown(exported(review, format), format))
    assert [each for each in said if squeezed(each) not in text] == []
    assert "Draft" not in text


@pytest.mark.parametrize("format", ["docx", "pdf", "md"])
def test_an_unapproved_report_says_draft(review, format):
    assert "Draft" in shown(exported(review, format), format)[:120]


def test_an_approved_report_does_not_change(review):
    seal(review)
    first = exported(review, "json")
    Project.objects.update(name="Renamed")
    assert exported(review, "json") == first


def test_no_cell_of_the_spreadsheet_is_a_formula(reviewer):
    reviewer.first_name = "=1+1"
    reviewer.save()
    review = make.submitted(reviewer, files={"=cmd.md": make.plan()})
    book = openpyxl.load_workbook(BytesIO(exported(review, "xlsx")))
    assert book.active.max_row == 2 + 4
    assert book.active["G3"].value.startswith("'=1+1")
    assert "f" not in {cell.data_type for sheet in book for row in sheet.rows for cell in row}


def test_the_archive_holds_reports_originals_and_a_trail_that_can_be_checked(review):
    seal(review)
    archive = zipfile.ZipFile(BytesIO(exported(review, "zip")))
    listed = [line.split("  ") for line in archive.read("SHA256SUMS").decode().splitlines()]
    assert len(listed) == len(archive.namelist()) - 1
    assert all(hashlib.sha256(archive.read(name)).hexdigest() == digest for digest, name in listed)
    assert archive.read("originals/round-1/Plans/plan.md") == make.plan("15%")

    hashes = [""]
    for event in json.loads(archive.read("audit-trail.json")):
        *content, digest = event.values()
        assert event["previous_hash"] == hashes[-1]
        assert hashlib.sha256(json.dumps(content).encode()).hexdigest() == digest
        hashes.append(digest)
    provenance = json.loads(archive.read("report.json"))["provenance"]
    assert provenance["Audit chain head"] in hashes
    assert [provenance["Sealed snapshot hash"], "sealed-snapshot.json"] in listed


def test_no_word_of_a_row_that_is_longer_than_a_page_is_lost(reviewer):
    def words(name):
        return [f"{name}{number}x" for number in range(1500)]

    [first, *_] = make.CHECKLIST["requirements"]
    long = make.version(requirements=[first | {"accepted_evidence": " ".join(words("rule"))}])
    review = make.reviewed(reviewer, checklist=long)
    make.decide(review, reviewer, "BUFFER", comment="\n".join(words("why")[:200]))
    with pypdfium2.PdfDocument(exported(review, "pdf", edition="short")) as pages:
        on_paper = " ".join(page.get_textpage().get_text_bounded() for page in pages)
    assert {*words("rule"), *words("why")[:200]} <= set(on_paper.split())


def test_only_a_row_that_fits_on_a_page_is_kept_unbroken():
    rows = [[[Line(text)]] for text in ("Short.", "word " * 2000, "line\n" * 50)]
    assert Table([50], [], rows).unbroken == [True, False, False]


def test_a_report_is_named_for_its_project_in_any_script(reviewer):
    review = make.reviewed(reviewer, name="Зелёный луг " * 15)
    name = export_report(review=review, actor=reviewer, format="md").name
    assert "зелёный-луг" in name and len(name.encode()) < 255


def test_there_is_no_report_before_there_are_findings(reviewer):
    with pytest.raises(Conflict, match="no findings"):
        exported(make.opened(reviewer), "pdf")


def test_a_draft_says_when_its_findings_are_older_than_its_files(review):
    assert b"Run the review again" not in exported(review, "md")
    make.add(review, {"title.md": make.title("Ivo Stranger")})
    assert b"Run the review again" in exported(review, "md")


def test_an_archive_unpacks_whatever_its_files_were_called(client, reviewer, tmp_path):
    long = "Участок " * 40
    names = [f"{long}1.md", f"{long}2.md", f"{long}/a.md", "aux.md", "b.md", "B.md", "b.md/c.md"]
    files = {name: f"Note {number}.".encode() for number, name in enumerate(names)}
    review = make.reviewed(reviewer, files=files)
    client.force_login(reviewer)
    archive = client.get(reverse("reviews:report", args=[review.pk, "zip"])).getvalue()
    zipfile.ZipFile(BytesIO(archive)).extractall(tmp_path)
    unpacked = [path for path in (tmp_path / "originals").rglob("*") if path.is_file()]
    assert sorted(path.read_bytes() for path in unpacked) == sorted(files.values())
    assert len({str(path).casefold() for path in unpacked}) == len(names)
    assert {path.suffix for path in unpacked} == {".md"}
    assert "aux.md" not in {path.name for path in unpacked}
