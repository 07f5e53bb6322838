"""A value is our own reading of the words that the model points at, however it normalises them."""

import pytest

from tests.model_server import quote
from tests.reviews.pipeline.engines.llm.bench import checklist_of, requirement, source_of
from tests.reviews.pipeline.engines.llm.test_evidence import SWEDISH

TENURE = {"type": "text", "options": ["owned: freehold", "leased: rented"]}


@pytest.fixture
def sure_values(server, bench):
    def read(field, text, printed, claimed):
        spec = {"type": field} if isinstance(field, str) else field
        checklist = checklist_of(
            requirement("OWN", "structured_field", "It is stated.", fields=["novelty"]),
            field_definitions=[{"name": "novelty", **spec}],
        )
        server.answers = {"OWN": {"quotes": [quote(text, novelty=(printed, claimed))]}}
        [evidence] = bench.extract("OWN", source=source_of([[text]]), checklist=checklist).evidence
        return [each.value for each in evidence.values if not each.doubt]

    return read


@pytest.mark.parametrize(
    ("field", "text", "printed", "claimed", "value"),
    [
        ("area", "The plots cover 100 acres.", "100 acres", "100", 40.47),
        ("area", f"Ytan är 100 acres. {SWEDISH}", "100 acres", "100", 40.47),
        ("years", "The term is 18 months.", "18 months", "18 months", 1.5),
        ("percentage", "The share is 15%.", "15%", "0.15", 15),
        ("percentage", "La parte es del 12,5 %.", "12,5 %", "12,5", 12.5),
        ("number", "We claim 1,250 tCO2e.", "1,250 tCO2e", "1250 tCO2e", 1250),
        ("number", "We took 12,500 cores.", "12,500", "12 500", 12500),
        ("years", "Of 10 months each, it has 10 years.", "10", "10", 10),
        (TENURE, "The land is rented.", "rented", "leased", "leased"),
        (TENURE, "The land is ours outright.", "ours outright", "owned", "owned"),
    ],
)
def test_a_right_value_in_another_form_is_read(sure_values, field, text, printed, claimed, value):
    assert sure_values(field, text, printed, claimed) == [pytest.approx(value, abs=0.01)]


@pytest.mark.parametrize(
    ("field", "text", "printed", "claimed"),
    [
        ("percentage", "We put in 15%, and the guide asks for 20%.", "15%", "20"),
        ("percentage", "The share is 15%.", "15%", "1,5"),
        ("area", "The plots cover 100 acres.", "100 acres", "100 ha"),
        ("number", "We took 1,250 cores.", "1,250", "1.25"),
        ("years", "It runs from 01/01/2020 to 31/12/2024.", "01/01/2020 to 31/12/2024", "12"),
        (TENURE, "The land is rented.", "rented", "owned"),
        (TENURE, "The land is not owned.", "owned", "owned"),
        (TENURE, "The land is not owned.", "not owned", "owned"),
    ],
)
def test_a_value_that_is_not_its_words_is_never_sure(sure_values, field, text, printed, claimed):
    assert sure_values(field, text, printed, claimed) == []
