"""What the short, the full and the public report each hold."""

import json
import subprocess
from datetime import date
from io import BytesIO

import docx
import pypdfium2
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from checklists.services import resolve_checklist
from checklists.spec.fields import FieldSpec
from documents.reading.formats import converted
from reviews.models import Finding, SubmittedFile
from reviews.pipeline.evidence import Citation, FieldEvidence, Value
from reviews.pipeline.findings import SubmissionCheck
from reviews.reports.addresses import AddressFilter
from reviews.selectors.reports import crediting_period_of
from reviews.selectors.snapshots import snapshot_of
from reviews.services import decisions, issues, moves, requests
from reviews.services.exports import REPORT_FORMATS
from tests import factories as make
from tests.reports import exported, found_in

ADDRESS = "14 Orchard Cottages, Mill Lane"


def title(number=0, owner="Marta Example"):
    paper = make.title(owner).replace(b"Invented Meadow, Nowhere Lane", ADDRESS.encode())
    return paper.replace(b"XX100200", f"XX1002{number:02}".encode())


def change_finding(review, code, **changes):
    finding = review.rows.get(code=code).finding
    data = json.loads(json.dumps(changes, default=lambda each: each.model_dump(mode="json")))
    Finding.objects.filter(pk=finding.pk).update(data=finding.data | data)


def test_each_edition_holds_what_it_should_in_every_format(reviewer, approver):
    files = {"plan.md": make.plan("15%"), "title.md": title()}
    review = make.reviewed(reviewer, approver, files=files, location="Rose Cottage, Yew Road")
    cited = review.rows.get(code="BUFFER").finding.record.citations[0]

    def quoting(words):
        return [cited.model_copy(update={"quote": words})]

    parts = [
        {"text": "Samples are taken", "verdict": "shown", "citations": quoting("Forty cores.")},
        {"text": "A laboratory is named", "verdict": "put_off"},
    ]
    change_finding(review, "MONITORING", parts=parts)
    check = SubmissionCheck(
        name="project_id", status="warning", message="Two ids.", citations=quoting("Id 77-A.")
    )
    run = review.current_run
    run.checks_data = [check.model_dump(mode="json")]
    run.save()
    decisions.add_comment(review=review, actor=reviewer, text="The agent seemed unsure.")
    decisions.add_comment(review=review, actor=reviewer, text="Ring them.", code="BUFFER")
    issue = issues.raise_issue(
        review=review,
        actor=reviewer,
        kind="corrective_action",
        text=f"Does the owner still live at {ADDRESS}?",
        codes=["TENURE"],
        quotes=quoting("An issue's quote."),
    )
    form = [("consent form.txt", SimpleUploadedFile("form.txt", b"Sign here."))]
    issues.write_on_issue(issue=issue, actor=reviewer, text="Use this.", files=form)
    link = requests.send_request(
        review=review, actor=reviewer, questions={}, issue_ids=[issue.pk], recipient="m@example.org"
    )
    answers = {str(issue.pk): "She moved in May."}
    requests.answer_request(request=link.request, answers=answers, reply="Sorry for the wait.")
    issues.close_issue(issue=issue, actor=reviewer, note="The move changes nothing.")
    for row in review.rows.all():
        make.decide(review, reviewer, row.code, comment=f"{row.code} was checked.")
    moves.make_move(review=review, actor=reviewer, name="submit")
    moves.make_move(review=review, actor=approver, name="approve")

    public = ["Approved by approver", "CAR-1", "Does the owner still live at", "changes nothing"]
    public += ["BUFFER was checked.", "All are approved."]
    short = ["She moved in May.", "Sorry for the wait.", "consent form.txt", "m@example.org"]
    short += ["seemed unsure", "Ring them.", "Two ids.", "Put off", "A laboratory is named"]
    short += ["Orchard Cottages", "Mill Lane", "Rose Cottage"]
    annex = ["Forty cores.", "Id 77-A.", "An issue's quote.", cited.quote, cited.document]
    annex += [review.approvals.get().snapshot_hash]
    held = {"public": public, "short": public + short, "full": public + short + annex}
    for format in REPORT_FORMATS:
        for edition, expected in held.items():
            content = exported(review, format, edition=edition)
            assert found_in(content, format, held["full"]) == expected, (format, edition)


@pytest.mark.parametrize("format", ["pdf", "docx"])
def test_the_short_report_of_a_farm_with_13_titles_takes_at_most_10_pages(
    reviewer, format, tmp_path
):
    if format == "docx" and not converted.program():
        pytest.skip("LibreOffice is not installed")
    owners = [f"Owner{letter} Example and Heir{letter} Example" for letter in "abcdefghijklm"]
    files = {
        f"Land Registry/Official Copy (Register) - XX1002{number:02}.md": title(number, owner)
        for number, owner in enumerate(owners)
    }
    checklist = resolve_checklist(name_or_path=None, actor=None)
    review = make.reviewed(reviewer, files=files | {"plan.md": make.plan()}, checklist=checklist)
    for row in review.rows.all():
        make.decide(review, reviewer, row.code, "not_approved", "More is wanted here. " * 8)
    (tmp_path / f"report.{format}").write_bytes(exported(review, format, edition="short"))
    if format == "docx":
        office = [converted.program(), f"-env:UserInstallation={tmp_path.as_uri()}/profile"]
        office += ["--headless", "--convert-to", "pdf", "report.docx"]
        subprocess.run(office, cwd=tmp_path, check=True, capture_output=True)
    with pypdfium2.PdfDocument(tmp_path / "report.pdf") as pages:
        assert len(pages) <= 10


def test_supplementary_files_stand_across_the_page_and_not_in_a_narrow_column(reviewer):
    document = docx.Document(BytesIO(exported(make.reviewed(reviewer), "docx", edition="short")))
    rows = [row for table in document.tables for row in table.rows]
    cells = [cell for row in rows for cell in row.cells if "Supplementary:" in cell.text]
    assert {cell.grid_span for cell in cells} == {3}


def test_no_page_of_the_annex_parts_a_quote_from_its_place(reviewer):
    review = make.reviewed(reviewer)
    cited = review.rows.get(code="BUFFER").finding.record.citations[0]
    quotes = [
        f"Clause {number} {'runs on ' * (number * 7 % 40)}to its end." for number in range(150)
    ]
    quotes.append("Longer than a page. " * 600 + "Its last words.")
    cited_all = [cited.model_copy(update={"quote": words}) for words in quotes]
    change_finding(review, "BUFFER", citations=cited_all)
    with pypdfium2.PdfDocument(exported(review, "pdf")) as pages:
        texts = [page.get_textpage().get_text_bounded(bottom=40) for page in pages]
    assert [text[-80:] for text in texts if text.rstrip().endswith("end.”")] == []
    assert "Its last words." in " ".join(" ".join(texts).split())


def test_every_format_says_that_a_quote_was_read_by_ocr(reviewer):
    review = make.reviewed(reviewer)
    cited = review.rows.get(code="BUFFER").finding.record.citations[0]
    change_finding(review, "BUFFER", citations=[cited.model_copy(update={"ocr": True})])
    for format in set(REPORT_FORMATS) - {"json"}:
        assert found_in(exported(review, format), format, ["page 1, read by OCR"]), format


def test_the_cover_gives_the_dates_of_crediting_only_where_they_fit_together(reviewer):
    review = make.reviewed(reviewer)
    cited = review.rows.get(code="BUFFER").finding.record.citations[0]

    def period(starts, *lengths):
        stated = {"project_start_date": starts.split(), "crediting_period_years": lengths}
        values = {
            field: [{"value": Value(field=field, value=v, raw=""), "citation": cited} for v in all_]
            for field, all_ in stated.items()
        }
        change_finding(review, "BUFFER", values=values)
        return crediting_period_of(review)

    assert period("2022-01-01", 10) == "10 years"
    plan = review.files.get(name="plan.md")
    ended = plan.survey_data | {"crediting_end": str(date(2031, 12, 31))}
    SubmittedFile.objects.filter(pk=plan.pk).update(survey_data=ended)
    assert period("2022-01-01", 10) == "1 January 2022 to 31 December 2031 (10 years)"
    assert period("2023-02-06 2022-01-01", 10).startswith("1 January 2022 to")
    assert period("2022-01-01 2021-12-31", 10) == "10 years, to 31 December 2031"
    assert period("2020-06-01", 10) == "10 years, to 31 December 2031"
    assert period("2022-01-01", 10, 20) == "To 31 December 2031"


def test_an_admins_own_fields_count_by_their_roles(reviewer, monkeypatch):
    review = make.reviewed(reviewer)
    own = [
        FieldSpec(name="keeper", type="name", role="land_holder"),
        FieldSpec(name="term", type="years", unit="months", role="crediting_length"),
    ]
    spec = review.version.spec().model_copy(update={"field_definitions": own})
    monkeypatch.setattr(type(review.version), "spec", lambda _: spec)
    cited = review.rows.get(code="BUFFER").finding.record.citations[0]
    term = {"value": Value(field="term", value=120, raw=""), "citation": cited}
    change_finding(review, "BUFFER", values={"term": [term]})
    snapshot = snapshot_of(review)
    keeper = FieldEvidence(
        requirement_id="TENURE",
        status="found",
        confidence=1,
        method="local",
        citation=cited.model_copy(update={"quote": "Kept by Ann Reed, 3 High Street."}),
        values=[Value(field="keeper", value="Ann Reed", raw="Ann Reed")],
    )
    row = snapshot.rows[0].model_copy(update={"evidence": [keeper]})
    addresses = AddressFilter(snapshot.model_copy(update={"rows": [row]}))

    assert snapshot.crediting_period == "10 years"
    assert addresses.remove_from("Write to 3 High Street.") == "Write to [address withheld]."


def test_addresses_are_learnt_from_the_submission_in_any_language(reviewer):
    snapshot = snapshot_of(make.reviewed(reviewer))
    [paper] = [file.sha256 for file in snapshot.files if file.name == "title.md"]
    lines = {
        "ANN REED": "PROPRIETOR: ANN REED of Invented Meadow, 3 High Street, Hexham NE46 1AB.",
        "Luc Morel": "Propriétaire : Luc Morel, demeurant 12 rue des Lilas, 18000 Bourges",
    }
    evidence = [
        FieldEvidence(
            requirement_id="TENURE",
            status="found",
            confidence=1,
            method="local",
            citation=Citation(document=paper, page=1, words=[], boxes=[], quote=quote),
            values=[Value(field="owner_name", value=name, raw=name)],
        )
        for name, quote in lines.items()
    ]
    row = snapshot.rows[0].model_copy(update={"evidence": evidence})
    addresses = AddressFilter(snapshot.model_copy(update={"rows": [row]}))
    rewritten = {
        "Ann Reed (3 high street, Hexham NE46 1AB) signed.": "Ann Reed (#) signed.",
        "Écrire au 12 rue des Lilas, 18000 Bourges.": "Écrire au #.",
        "Write to ann.reed+farm@example.co.uk.": "Write to #.",
        "Invented Meadow has 2 of 3 titles.": "Invented Meadow has 2 of 3 titles.",
    }
    for text, expected in rewritten.items():
        assert addresses.remove_from(text) == expected.replace("#", "[address withheld]")
