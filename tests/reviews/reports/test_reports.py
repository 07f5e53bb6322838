import hashlib
import json
import re
import zipfile
from html import unescape
from io import BytesIO

import docx
import openpyxl
import pypdfium2
import pytest
from markdown_it import MarkdownIt

from reviews.errors import Conflict
from reviews.models import Project
from reviews.reports.layout import Line, Table
from reviews.services import decisions, moves
from reviews.services.exports import export_report
from tests import factories as make

NAME = "=Žluťoučký Ферма"
AWKWARD = '<b>x</b> | [a](http://x) #strong[b] $1_2$ *c* "q" \\n &amp;'


def exported(review, format):
    with export_report(review=review, actor=review.reviewer, format=format).content as content:
        return content.read()


def shown(content, format):
    """The text that a person sees."""
    if format == "docx":
        document = docx.Document(BytesIO(content))
        return " ".join(node.text for node in document.element.xpath("//w:t"))
    if format == "pdf":
        with pypdfium2.PdfDocument(content) as pages:
            return " ".join(page.get_textpage().get_text_range() for page in pages)
    html = MarkdownIt("commonmark").enable("table").render(content.decode())
    return unescape(re.sub("<[^>]*>", " ", html))


def squeezed(text):
    return re.sub(r"\s", "", text)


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
    said = [report["title"], report["outcome"], "Raise it.", f"BUFFER Buffer pool: {AWKWARD}"]
    said += [*report["details"].values(), *report["provenance"].values()]
    said += [document["sha256"] for document in report["documents"]]
    for entry in report["requirements"]:
        said += [entry[key] for key in ("requirement", "primary", "decision", "finding")]
        said += [quote["text"] for quote in entry["quotes"]]
    text = squeezed(shown(exported(review, format), format))
    assert [each for each in said if squeezed(each) not in text] == []
    assert "Draft" not in text


@pytest.mark.parametrize("format", ["docx", "pdf", "md"])
def test_an_unapproved_report_says_draft(review, format):
    assert shown(exported(review, format), format).strip().startswith("Draft")


def test_an_approved_report_does_not_change(review):
    seal(review)
    first = exported(review, "json")
    Project.objects.update(name="Renamed")
    assert exported(review, "json") == first


def test_no_cell_of_the_spreadsheet_is_a_formula(reviewer):
    reviewer.first_name = "=1+1"
    reviewer.save()
    review = make.submitted(reviewer, files={"=cmd.md": make.plan()})
    sheet = openpyxl.load_workbook(BytesIO(exported(review, "xlsx"))).active
    assert sheet.max_row == 2 + 4
    assert sheet["F3"].value.startswith("'=1+1")
    assert "f" not in {cell.data_type for row in sheet.iter_rows() for cell in row}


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
