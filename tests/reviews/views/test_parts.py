"""A requirement's parts, as reviewers see and change them."""

import re

import pytest
from django.urls import reverse

from audit.models import AuditEvent
from checklists.spec.checklist import ChecklistSpec
from reviews.models import PartMark
from reviews.pipeline.assemble import evidence_for
from reviews.pipeline.evidence import Citation
from reviews.pipeline.findings import FileFacts
from reviews.pipeline.validation import validate
from reviews.results import results_of
from reviews.selectors.amendments import amendments_of
from reviews.selectors.marked_evidence import MarkedEvidence
from reviews.selectors.marked_parts import MarkedParts
from reviews.selectors.questions import question_on
from reviews.services import evidence, parts
from tests import factories as make
from tests.reviews.api.test_api import Program
from tests.reviews.services.test_marks import move, new_edition
from tests.reviews.services.test_rows import edit

LISTED, MITIGATED = "Harms are listed.", "Each harm is mitigated."
HARMS = {
    "requirement_id": "HARMS",
    "requirement_text": "The plan lists harms and how each is mitigated.",
    "accepted_evidence": "A table of harms",
    "validation_type": "document_presence",
    "criteria": {"parts": [LISTED, MITIGATED]},
}
PLAN = b"# Harms\n\nDust may trouble the village.\n\nScreens will be chosen later."


def row_of(review):
    return review.rows.get(code="HARMS")


def found(review):
    finding = row_of(review).finding.record
    return finding.status, [part.verdict for part in finding.parts]


def judge(review, number, verdict):
    words = row_of(review).finding.evidence.filter(verdict="accepted").first()
    parts.judge_part(**edit(review, "HARMS"), number=number, verdict=verdict, evidence=words)


@pytest.fixture
def review(reviewer):
    """Both parts are shown, in words that its reviewer selected."""
    checklist = make.version(requirements=[HARMS])
    review = make.reviewed(reviewer, files={"plan.md": PLAN}, checklist=checklist)
    selection = {"file": review.files.get(), "page": 1, "words": range(1, 6)}
    evidence.add_evidence(**edit(review, "HARMS"), **selection)
    assert found(review) == ("pass", ["shown", "shown"])
    return review


def test_a_reviewer_changes_one_part_and_the_question_asks_for_it_alone(client, review):
    client.force_login(review.reviewer)
    make.decide(review, review.reviewer, "HARMS")
    address = reverse("reviews:judge_part", args=[review.pk, row_of(review).pk, 2])

    def send(**data):
        return client.post(address, {"revision": row_of(review).revision, **data}, follow=True)

    assert "Choose the words" in send(verdict="put_off").context["error"]
    assert send(verdict="absent", revision=0).status_code == 409
    page = send(verdict="absent").text
    assert found(review) == ("fail", ["shown", "absent"])
    assert row_of(review).stale
    assert "reviewer marked it absent." in page
    assert client.get(re.search(r'class="gist small" href="([^"]+)"', page)[1]).status_code == 200
    assert question_on(row_of(review)) == f"Please show the following:\n- {MITIGATED}"
    event = AuditEvent.objects.get(action="part.marked")
    assert (event.before["verdict"], event.after["verdict"]) == ("shown", "absent")
    assert amendments_of(review)[-1].text == f"Marked the part “{MITIGATED}” as absent"

    [_, part] = results_of(make.run(review))["requirements"][0]["parts"]
    assert part == {"text": MITIGATED, "verdict": "absent", "citations": [], "by_reviewer": True}
    send(verdict="")
    assert found(review) == ("pass", ["shown", "shown"])


def test_a_program_changes_a_part_and_a_stranger_cannot(review):
    program, row = Program(review.reviewer), row_of(review)
    address = f"/reviews/{review.pk}/findings/{row.pk}"
    words = program.items(f"{address}/evidence")[0]["id"]
    sent = {"revision": row.revision, "verdict": "contradicted", "evidence_id": words}
    Program(make.user("other"))("put", f"{address}/parts/1", 404, **sent)
    program("put", f"{address}/parts/0", 422, **sent)
    finding = program("put", f"{address}/parts/1", **sent)
    first, second = finding["parts"]
    assert [finding["status"], first["verdict"], second["verdict"]] == [
        "fail",
        "contradicted",
        "shown",
    ]
    assert first["citations"][0]["quote"] == "Dust may trouble the village."


def test_a_verdict_follows_its_words_and_ends_with_them(review):
    judge(review, 1, "put_off")
    new_edition(review, PLAN + b"\n\nA closing remark.")
    assert found(review) == ("fail", ["put_off", "shown"])
    new_edition(review, PLAN.replace(b"Dust may trouble", b"Nothing troubles"))
    assert not any(part.by_reviewer for part in row_of(review).finding.record.parts)
    assert amendments_of(review) == []


def test_a_part_is_not_called_absent_from_files_that_nobody_has_looked_at(review):
    judge(review, 2, "absent")
    new_edition(review, PLAN + b"\n\nA hedge now screens the dust.")
    assert found(review) == ("needs_review", ["shown", "absent"])
    assert "before newer files came" in row_of(review).finding.message


def test_a_verdict_lapses_when_its_part_is_reworded(review):
    judge(review, 2, "absent")
    move(review, HARMS | {"criteria": {"parts": [LISTED, "Dust is screened."]}})
    assert not review.part_marks.exists()
    assert AuditEvent.objects.filter(action="part.lapsed").count() == 1


@pytest.mark.parametrize(
    ("stance", "on", "seen", "status"),
    [
        ("contradicts", [LISTED], True, "pass"),
        ("contradicts", [LISTED], False, "needs_review"),
        ("contradicts", [], True, "fail"),
        ("unclear", [MITIGATED], True, "needs_review"),
    ],
)
def test_shown_overrules_only_what_the_reviewer_saw_on_that_part(stance, on, seen, status):
    checklist = ChecklistSpec.model_validate(make.CHECKLIST | {"requirements": [HARMS]})
    [requirement] = checklist.requirements
    files = [FileFacts(document="d", name="plan.md", kind="project_plan")]

    def words(quote):
        return Citation(document="d", page=1, words=[len(quote)], boxes=[], quote=quote)

    def record(quote, **more):
        sure = {"status": "found", "confidence": 0.9, "method": "local", "primary": True}
        return evidence_for(requirement, citation=words(quote), **sure, **more)

    records = [record("Screens", parts=[MITIGATED]), record("Against", stance=stance, parts=on)]
    mark = PartMark(code="HARMS", part=LISTED, verdict="shown", quotes_seen=["Against"] * seen)
    mark.citation_data = words("Dust").model_dump()
    marked = MarkedParts(requirement, [mark], MarkedEvidence(files, records, [], {}, []))
    assert validate(requirement, checklist, marked.applied_to(records), files).status == status


def test_rival_values_stand_side_by_side(client, reviewer):
    plan = b"# Plan\n\nBuffer pool contribution: 20%\n\nBuffer pool contribution: 15%"
    review = make.reviewed(reviewer, files={"plan.md": plan})
    client.force_login(reviewer)
    page = client.get(reverse("reviews:workspace", args=[review.pk]), {"row": "BUFFER"}).text
    rivals = page.partition('class="rivals"')[2].partition("</section>")[0]
    assert sorted(re.findall(r"<strong>(.*?)</strong>", rivals)) == ["15%", "20%"]
