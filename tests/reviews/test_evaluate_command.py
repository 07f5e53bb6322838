"""`assay evaluate`: an engine's findings against the decisions that people sealed."""

import json
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command

from reviews.models import MemoEntry, Project
from reviews.services import evidence, moves
from tests import factories
from tests.model_server import Refuse, quote, serving

pytestmark = pytest.mark.django_db(transaction=True)

PLAN = b"# Project Plan\n\nBuffer pool contribution: 20%\n\nSoil carbon is sampled every year.\n"


@pytest.fixture
def sealed():
    """Its reviewer threw out the buffer's figure, and did not approve that row."""
    reviewer, approver = factories.user("reviewer"), factories.user("approver", "approver")
    listed = factories.CHECKLIST["requirements"]
    checklist = factories.version(requirements=[*listed, listed[-1] | {"requirement_id": "TALKS"}])
    review = factories.reviewed(reviewer, approver, files={"plan.md": PLAN}, checklist=checklist)
    row = review.rows.get(code="BUFFER")
    figure = next(each for each in row.finding.evidence.all() if each.record.values)
    evidence.judge_evidence(
        row=row, actor=reviewer, revision=row.revision, evidence=figure, verdict="rejected"
    )
    factories.decide(review, reviewer, "BUFFER", "not_approved", "That is last year's share.")
    factories.decide(review, reviewer, "MONITORING")
    factories.decide(review, reviewer, "TENURE", "not_approved", "No title was sent.")
    factories.decide(review, reviewer, "NEIGHBOURS", "not_applicable")
    factories.decide(review, reviewer, "TALKS")
    moves.make_move(review=review, actor=reviewer, name="submit")
    moves.make_move(review=review, actor=approver, name="reject", note="It falls short.")
    return review


def stored():
    models = (model for model in apps.get_models() if model is not MemoEntry)
    return {model: list(model.objects.order_by("pk").values()) for model in models}


def evaluate(*arguments):
    out = StringIO()
    call_command("evaluate", *arguments, stdout=out, stderr=StringIO())
    return out.getvalue()


def test_a_replay_is_blind_to_marks_sets_false_passes_apart_and_changes_nothing(sealed, tmp_path):
    factories.reviewed(name="Still open", files={"plan.md": PLAN}, checklist=sealed.version)
    before = stored()

    printed = evaluate("--json", tmp_path / "result.json")

    result = json.loads((tmp_path / "result.json").read_text())
    counted = {
        row["requirement_id"]: [name for name in result["total"] if row[name] and name != "rows"]
        for row in result["requirements"]
    }
    assert counted == {
        "BUFFER": ["false_pass"],
        "MONITORING": ["agreed"],
        "TENURE": ["agreed"],
        "TALKS": ["to_a_person"],
    }
    assert [row["comment"] for row in result["false_passes"]] == ["That is last year's share."]
    assert "False passes: 1 of the 2 row(s) not approved." in printed
    assert stored() == before


def test_a_paid_replay_shows_its_cost_first_and_respects_local_only(sealed, settings):
    with serving(settings) as server:
        server.answers = {"MONITORING": {"quotes": [quote("sampled every year", parts=(1, 2))]}}
        out = StringIO()
        with pytest.raises(CommandError, match="add --yes"):
            call_command("evaluate", "--engine=claude", stdout=out)
        assert "cost $0.0" in out.getvalue() and server.requests == []

        server.faults = [Refuse(402)]
        with pytest.raises(CommandError, match=r"incomplete.*billing"):
            evaluate("--engine=claude", "--yes")

        lines = [line.split() for line in evaluate("--engine=claude", "--yes").splitlines()]
        assert ["MONITORING", "1", "1", "0", "0", "0", "0"] in lines

        Project.objects.update(local_only=True)
        with pytest.raises(CommandError, match="no sealed review") as refused:
            evaluate("--engine=claude", "--yes")
        assert refused.value.returncode == 2
