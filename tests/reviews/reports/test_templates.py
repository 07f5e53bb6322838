"""The registry's own Word template, and the team's letterhead, through the admin's pages."""

from io import BytesIO

import docx
import pypdfium2
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from reviews.errors import Conflict
from reviews.models import ReportTemplate
from reviews.reports import templating
from reviews.services import issues, moves, requests
from tests import factories as make
from tests.reports import exported, found_in, shown

AWKWARD = "{{ 7 * 7 }} {_{ <w:b/> & co"


@pytest.fixture
def browsing(client, admin):
    client.force_login(admin)
    return client


def word_file(*paragraphs):
    document, content = docx.Document(), BytesIO()
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(content)
    return content.getvalue()


def upload(client, version, content):
    sent = {"checklist": version.checklist_id, "file": SimpleUploadedFile("ours.docx", content)}
    return client.post(reverse("admin:reports"), sent, follow=True)


def try_on(client, review):
    page = reverse("admin:report_template", args=[ReportTemplate.objects.first().pk])
    return client.post(page, {"review": review.pk}).text


def use(client, **more):
    page = reverse("admin:use_report_template", args=[ReportTemplate.objects.first().pk])
    return client.post(page, more, follow=True).text


def test_the_starter_is_tried_then_used_and_gives_each_edition(browsing, reviewer):
    review = make.reviewed(reviewer, name=AWKWARD)
    issues.raise_issue(review=review, actor=reviewer, kind="clarification", text="Why?\x07\nSay.")
    link = requests.send_request(
        review=review, actor=reviewer, questions={}, issue_ids=[review.issues.get().pk]
    )
    requests.answer_request(request=link.request, answers={}, reply="We are looking into it.")
    starter = browsing.get(reverse("admin:starter_template")).getvalue()
    upload(browsing, review.version, starter)
    assert "Try the template on a review first" in use(browsing)
    assert "CL-1 Clarification: Open" in try_on(browsing, review)
    assert "Clarification: Open" not in shown(exported(review, "docx"), "docx")

    use(browsing)
    short = [AWKWARD, "CL-1 Clarification: Open", "Why? Say.", "looking into it", "Draft"]
    annex = ["Annex", "The farm will put 20%", review.files.first().document_id]
    assert found_in(exported(review, "docx", edition="short"), "docx", short + annex) == short
    assert found_in(exported(review, "docx"), "docx", [*short, *annex, "{%"]) == short + annex


def test_a_sealed_report_keeps_the_template_that_it_was_sealed_with(browsing, reviewer, approver):
    review = make.submitted(reviewer, approver)

    def adopt(text):
        upload(browsing, review.version, word_file(text))
        try_on(browsing, review)
        use(browsing)

    adopt("First: {{ status }}")
    moves.make_move(review=review, actor=approver, name="approve")
    adopt("Second: {{ status }} {{ 1 // (0 if public else 1) if project != 'project' }}")
    assert shown(exported(review, "docx"), "docx") == "First: Approved"
    assert shown(exported(review, "docx", template="latest"), "docx") == "Second: Approved 1"
    assert "Required actions" in shown(exported(review, "docx", template="none"), "docx")
    with pytest.raises(Conflict, match=r"template failed on this review.*by zero"):
        exported(review, "docx", template="latest", edition="public")
    use(browsing, stop="")
    assert not ReportTemplate.objects.filter(in_use=True).exists()


def test_a_trial_shows_what_stands_in_a_forms_content_controls(browsing, reviewer):
    review, form, content = make.reviewed(reviewer), docx.Document(), BytesIO()
    table = form.add_table(1, 1)
    for piece in ("{{ sta", "tus }} of {{ pro", "ject }}"):  # As Word splits what is typed.
        table.cell(0, 0).paragraphs[0].add_run(piece)
    control = parse_xml(f"<w:sdt {nsdecls('w')}><w:sdtContent/></w:sdt>")
    table._tbl.addprevious(control)
    control[0].append(table._tbl)
    form.save(content)
    upload(browsing, make.version(methodology_id="another"), content.getvalue())
    page = try_on(browsing, review)
    assert "Draft of Invented Meadow" in page and "will not use this template" in page


def test_a_faulty_template_is_refused_with_its_cause(browsing, monkeypatch):
    version = make.version()
    causes = {
        "{{ projekt }}": "no placeholder called “projekt”",
        "{% if not annex %}{{ projekt }}{% endif %}": "no placeholder called “projekt”",
        "{% for each in issues %}{{ each.txet }}{% endfor %}": "no placeholder called “txet”",
        "{{ project }": "Look near: {{ status }} {{ project }",
        "{{ project.__class__.__name__ }}": "not allowed",
        "{{ issues.clear() }}": "not allowed",
        "{{ project * 10000000000 }}": "too much time or memory",
    }
    for text, cause in causes.items():
        assert cause in upload(browsing, version, word_file("{{ status }}", text)).text, text
    assert "not a Word document" in upload(browsing, version, b"%PDF-1.7").text
    assert "holds no placeholder" in upload(browsing, version, word_file("A blank form.")).text
    assert "a draft would look like" in upload(browsing, version, word_file("{{ project }}")).text
    monkeypatch.setattr(templating, "SECONDS", 0.5)
    endless = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
    assert "too much time or memory" in upload(browsing, version, word_file(endless)).text
    assert not ReportTemplate.objects.exists()


def test_reports_take_the_teams_name_and_logo_and_a_seal_keeps_them(browsing, reviewer, approver):
    def save(name, logo=None, **more):
        files = {"logo": SimpleUploadedFile("logo.jpg", logo)} if logo else {}
        return browsing.post(reverse("admin:reports"), {"name": name, **files, **more}).text

    picture = BytesIO()
    Image.new("CMYK", (2000, 300)).save(picture, "JPEG")
    assert "Save it as PNG or JPEG" in save("Invented Registry", b"<svg/>")
    save("Invented Registry", picture.getvalue())
    review = make.approved(reviewer, approver)
    save("Another Name", remove_logo="on")

    report = exported(review, "pdf", edition="short")
    assert found_in(report, "pdf", ["Invented Registry", "Another Name"]) == ["Invented Registry"]
    with pypdfium2.PdfDocument(report) as pages:
        assert any(isinstance(each, pypdfium2.PdfImage) for each in pages[0].get_objects())
    assert len(docx.Document(BytesIO(exported(review, "docx"))).inline_shapes) == 1
