"""An issuance that a language model reads: it fills the fields, and Assay does the sums."""

import re

import pytest

from checklists.services.versions import publish_as_given
from checklists.spec.checklist import ChecklistSpec
from reviews.pipeline.engines.llm.excerpts import LEFT_OUT
from reviews.pipeline.engines.registry import MODEL_ENGINES
from tests import factories, issuances
from tests.model_server import quote, serving

pytestmark = pytest.mark.django_db

# No label of the checklist is in these words, so the figures can only be the model's.
BASELINE = "We measured 1000 t in the ground."
STOCK = "We now find 1120 t in the ground."
GAIN = "That is a rise of 120 t."
EMITTED = "Tractors and cattle gave off 20 t."
ASKED = "We ask the registry for {}."
HELD_BACK = "Of those, 30 are held back."


@pytest.fixture
def server(request, settings):
    with serving(settings, getattr(request, "param", "claude")) as running:
        running.quotes_only_what_it_sees = True
        yield running


def reviewed(server, printed, read_as=None, stance="supports", more=(), checklist=None):
    gain = quote(GAIN, gain=("120 t", "120"))
    stocks = [quote(BASELINE, stock=("1000 t", "1000")), quote(STOCK, stock=("1120 t", "1120"))]
    credits = [
        quote(EMITTED, emissions=("20 t", "20")),
        quote(ASKED.format(printed), stance=stance, claimed=(printed, read_as or printed)),
        quote(HELD_BACK, buffer="30"),
    ]
    server.answers = {"GAIN": {"quotes": [gain, *stocks]}, "CREDITS": {"quotes": [gain, *credits]}}
    claim = "\n\n".join([STOCK, GAIN, EMITTED, ASKED.format(printed), HELD_BACK])
    report = "# {} Report\n\nMonitoring year: {}\n\n## Results\n\n{}\n"
    files = {
        "first/report.md": report.format("Baseline", 2022, BASELINE).encode(),
        "second/report.md": report.format("Monitoring", 2023, claim).encode(),
    }
    return factories.reviewed(files=files | dict(more), checklist=checklist or issuances.version())


def finding(review, code):
    return review.rows.get(code=code).finding.record


@pytest.mark.parametrize("server", MODEL_ENGINES, indirect=True)
def test_the_model_fills_each_periods_fields_and_assay_shows_its_working(server):
    review = reviewed(server, "100")

    assert factories.statuses(review) == {"GAIN": "pass", "CREDITS": "pass"}
    gain = finding(review, "GAIN")
    read = {name: [each.value.value for each in cited] for name, cited in gain.values.items()}
    assert read == {"gain": [120], "stock": [1120], "baseline": [1000]}
    inputs = [each.citations[0].quote for each in gain.calculations[0].inputs]
    assert inputs == [GAIN, STOCK, BASELINE]
    assert re.findall(r"report of (\d+)", server.requests[-1].instructions)[:2] == ["2022", "2023"]


@pytest.mark.parametrize(
    ("printed", "read_as", "stance", "status", "said"),
    [
        ("110", None, "supports", "fail", "floor(120 − 20) = 100"),
        ("110", "100", "supports", "needs_review", "these words do not bear out"),
        ("100", None, "contradicts", "needs_review", "The model objected to these figures"),
    ],
    ids=["it approves a wrong sum", "it mends a wrong sum", "it objects to a right sum"],
)
def test_the_models_own_arithmetic_decides_nothing(server, printed, read_as, stance, status, said):
    credits = finding(reviewed(server, printed, read_as, stance), "CREDITS")

    assert credits.status == status and said in credits.message


def test_assay_adds_up_a_long_table_whose_middle_the_model_is_not_sent(server):
    rule = {"kind": "column", "formula": "stock = sum([plot_stock])"}
    spec = issuances.CHECKLIST
    spec = spec | {
        "field_definitions": [*spec["field_definitions"], issuances.field("plot_stock", "held")],
        "requirements": [issuances.requirement("GAIN", "The plots add up.", ["stock"], rule)],
    }
    rows = "".join(f"P{n},{9 if n == 100 else 4}\n" for n in range(280))
    table = {"second/plots.csv": f"Plot,Held (t)\n{rows}".encode()}
    checklist = publish_as_given(spec=ChecklistSpec.model_validate(spec), actor=None)

    review = reviewed(server, "100", more=table, checklist=checklist)

    found = finding(review, "GAIN")
    assert (found.status, found.calculations[0].result) == ("fail", "1,125 t")
    sent = "".join(request.document for request in server.requests)
    assert "P1 " in sent and "P279 " in sent and "P100 " not in sent and LEFT_OUT in sent
    assert any("middle" in note for note in review.current_run.notes)
