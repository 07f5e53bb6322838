"""How an issuance's fields are read from a report."""

import pytest

from checklists.spec.checklist import ChecklistSpec, ReviewKind
from checklists.spec.fields import FieldSpec
from checklists.spec.kinds import DocumentKind
from documents.reading.reader import read_file
from reviews.pipeline.text.search import Search
from reviews.pipeline.values.issuance_fields import IssuanceReader
from tests.reviews.pipeline.drafting import checklist_of, document, evidence_in, finding_for
from tests.reviews.pipeline.drafting import values_in as values_read
from tests.reviews.pipeline.scripted import scripted

REPORT = """# Monitoring report

The reporting period ran from 1 April 2031 to 31 March 2032.

| Item | Figure | Unit |
|---|---|---|
| Gross timber gain | 410 | t |
| Net timber gain | 380 | t |
| Net timber gain | 697 | tCO2e |
| Largest survey error | 9 | % |
| Survey error | 6 | % |

| Fuel | Amount (kg) |
|---|---|
| Diesel | 1,500 |
| Petrol | 500 |
| Total | 2,000 |

The plot radius was 8 m. A plot radius of at least 5 m is required.

The stump height was not 30 cm.

## Haulage

42 km
"""


def number(label, unit):
    return {"type": "number", "unit": unit, "labels": [label]}


FIELDS = {
    "gain": (number("net timber gain", "t"), [380]),
    "gain_co2e": (number("net timber gain", "tCO2e"), [697]),
    "error": (number("survey error", "%"), [6]),
    "fuel": (number("total fuel", "t"), [2]),
    "radius": (number("plot radius", "cm"), [800]),
    "stump": (number("stump height", "cm"), []),
    "haulage": (number("haulage", "km"), [42]),
    "first": ({"type": "date", "role": "period_start"}, ["2031-04-01"]),
    "last": ({"type": "date", "role": "period_end"}, ["2032-03-31"]),
    "earlier": (number("net timber gain before", "t") | {"previous_of": "gain"}, []),
}
CHECKLIST = ChecklistSpec(
    methodology_id="timber",
    methodology_name="Timber",
    review_kind="issuance",
    field_definitions=[{"name": name, **field} for name, (field, _) in FIELDS.items()],
    requirements=[
        {
            "requirement_id": "ALL",
            "requirement_text": "The figures are given.",
            "validation_type": "structured_field",
            "fields": list(FIELDS),
        }
    ],
)


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.md"
    path.write_text(REPORT)
    return Search(read_file(path), scripted(""))


def values_in(search, kind):
    reader = IssuanceReader(search, kind, [], CHECKLIST)
    return {
        name: [each.mention.value for each in reader.statements(CHECKLIST.field(name))]
        for name in FIELDS
    }


def test_labels_and_units_tell_like_figures_apart(search):
    wanted = {name: values for name, (_, values) in FIELDS.items()}
    assert values_in(search, DocumentKind.MONITORING_REPORT) == wanted


def test_a_plan_gives_no_figure_for_a_period(search):
    assert not any(values_in(search, DocumentKind.PROJECT_PLAN).values())


FALL = {"type": "percentage", "labels": ["fall in yield"], "role": "yield_fall"}
FLOWN = {"type": "date", "labels": ["drone flight date"]}


@pytest.mark.parametrize(
    ("field", "text", "values"),
    [
        (FALL, "Harvests changed by [[-4%]].", [4]),
        (FALL, "Fall in yield | -3%\nMoisture | [[14%]]", [3]),
        (FALL, "Stones | 2%\nMoisture | [[14%]]", []),
        (FALL, "Moisture: [[14%]]", []),
        (FALL, "Yield | [[4%]]", [4]),
        (FALL, "Remarks | In this dry year the harvest came in [[4%]] under the usual one", [4]),
        (FALL, "@ Harvest [[4%]]", []),
        (FLOWN, "Date: [[3 May 2031]]", []),
        (FLOWN, "The barn was built on [[3 May 2031]].", []),
        (
            {"type": "name"},
            "It was done by [[Oakum Field Surveys (OFS)]].",
            ["Oakum Field Surveys"],
        ),
    ],
)
def test_what_the_judge_marks_counts_only_where_no_label_says_otherwise(field, text, values):
    checklist = checklist_of(fields=["it"], own_fields=[{"name": "it", **field}])
    checklist = checklist.model_copy(update={"review_kind": ReviewKind.ISSUANCE})
    evidence = evidence_in(document(text, DocumentKind.MONITORING_REPORT), checklist)
    assert [value.value for found in evidence for value in found.values] == values


@pytest.mark.parametrize(
    ("role", "layer", "status"),
    [
        ("extent", "0-40", "pass"),
        ("extent", "10-40", "needs_review"),
        ("none", "0-40", "needs_review"),
    ],
)
def test_an_extent_from_nought_is_its_far_end(role, layer, status):
    depth = FieldSpec(name="depth", type="number", unit="cm", role=role)
    plan = f"The pits were [[{layer} cm]] deep."
    rule = {"kind": "range", "field": "depth", "minimum": 40}
    assert values_read(plan, depth) == [40]
    assert finding_for(checklist_of(rule, own_fields=[depth]), plan).status == status


@pytest.mark.parametrize(("said", "status"), [("", "needs_review"), ("It is licensed.", "pass")])
def test_a_value_shows_no_part_that_asks_for_words(said, status):
    checklist = checklist_of(fields=["area_hectares"], criteria={"parts": ["It has a licence."]})
    plan = document(f"The wood covers [[40 ha]]. {said}", shows={"licence": "licensed"})
    assert finding_for(checklist, plan).status == status
