"""How an issuance's fields are read from a report, without the models."""

import pytest

from checklists.spec.checklist import ChecklistSpec, ReviewKind
from checklists.spec.kinds import DocumentKind
from documents.reading.reader import read_file
from reviews.pipeline.models.loading import load_models
from reviews.pipeline.text.search import Search
from reviews.pipeline.values.issuance_fields import IssuanceFields
from reviews.pipeline.values.reader import FieldReader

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
    return Search(read_file(path), load_models("", ""))


def values_in(search, kind):
    reader = FieldReader(search, kind, [IssuanceFields(CHECKLIST)], ReviewKind.ISSUANCE)
    return {
        name: [each.mention.value for each in reader.statements(CHECKLIST.field(name))]
        for name in FIELDS
    }


def test_labels_and_units_tell_like_figures_apart(search):
    wanted = {name: values for name, (_, values) in FIELDS.items()}
    assert values_in(search, DocumentKind.MONITORING_REPORT) == wanted


def test_a_plan_gives_no_figure_for_a_period(search):
    assert not any(values_in(search, DocumentKind.PROJECT_PLAN).values())
