"""A figure is brought to its field's unit, and never borrows one."""

import pytest

from checklists.spec.fields import FieldSpec
from reviews.pipeline.values.quantities import conventions_of, find_mentions
from tests.reviews.pipeline.drafting import checklist_of, finding_for, values_in


def measure(unit):
    return FieldSpec(name="stocking", type="number", unit=unit)


def finding_of(unit, minimum, text):
    rule = {"kind": "range", "field": "stocking", "minimum": minimum}
    return finding_for(checklist_of(rule, own_fields=[measure(unit)]), text)


@pytest.mark.parametrize(
    ("unit", "language", "text", "expected"),
    [
        ("m", "en", "120 cm", 1.2),
        ("metres", "en", "5 feet 6 inches", 1.6764),
        ("ha", "en", "100 acres", 40.4686),
        ("ha", "en", "2.5 km²", 250),
        ("stems per hectare", "en", "320 trees per acre", 790.7372),
        ("stems per hectare", "en", "800 stems/ha (2024)", 800),
        ("t/ha", "en", "900 kg ha-1", 0.9),
        ("days", "en", "two weeks", 14),
        ("°C", "en", "41 °F", 5),
        ("m", "es", "ciento veinte centímetros", 1.2),
        ("metros", "pt", "1,5 quilômetros", 1500),
        ("years", "fr", "dix-huit mois", 1.5),
        ("ha", "cs", "25 000 m²", 2.5),
        ("years", "sk", "desať rokov", 10),
    ],
)
def test_any_unit_of_the_same_measure_is_converted(unit, language, text, expected):
    found = find_mentions(measure(unit), text, conventions_of(text, language))
    assert [mention.value for mention in found] == [expected]


@pytest.mark.parametrize(
    ("unit", "text"),
    [("m", "120 kg"), ("ha", "5 t per ha"), ("t", "5 t/ha"), ("tCO2e", "5 t C"), ("EUR", "$500")],
)
def test_a_figure_of_another_measure_is_no_candidate(unit, text):
    assert find_mentions(measure(unit), text, conventions_of(text, "en"), lambda _: []) == []


@pytest.mark.parametrize(
    "text",
    [
        "Stocking (cm): [[120]]",
        "Stocking in centimetres | [[120]]",
        "Stocking | [[120]] | cm",
        "! Plot | Stocking (cm) | Year\nTop | [[120]] | 2024",
        "Data unit | cm\nDescription | Stocking\nValue applied | [[120]]",
        "? Give the stocking in centimetres\n[[120]]",
    ],
)
def test_the_unit_can_stand_in_a_label_or_a_heading(text):
    assert values_in(text, measure("m")) == [1.2]


def test_a_year_beside_a_figure_is_not_the_figure_even_if_it_is_marked():
    finding = finding_of("stems per hectare", 1000, "Stocking: [[800 stems/ha (2024)]]")
    assert finding.status == "fail"
    assert [cited.value.value for cited in finding.values["stocking"]] == [800]


@pytest.mark.parametrize(("height", "status"), [("120 cm", "fail"), ("190 cm", "pass")])
def test_a_rule_is_applied_to_the_converted_figure(height, status):
    assert finding_of("metres", 1.8, f"The stocking is [[{height}]].").status == status


@pytest.mark.parametrize("unit", ["metres", "stems per hectare"])
@pytest.mark.parametrize("text", ["Stocking: [[120]]", "Stocking (kg): [[120]]"])
@pytest.mark.parametrize("minimum", [2, 200])
def test_a_number_without_the_fields_unit_neither_passes_nor_fails(unit, text, minimum):
    assert finding_of(unit, minimum, text).status == "needs_review"


@pytest.mark.parametrize(
    ("unit", "language", "text", "is_sure"),
    [
        ("tCO2e", "en", "5 tonnes of carbon", False),
        ("tCO2e", "en", "5 t of soil organic carbon", False),
        ("tCO2e/yr", "en", "5 tonnes of carbon per year", False),
        ("tCO2e/yr", "en", "5 tonnes per year of carbon", False),
        ("tonnes of carbon dioxide", "en", "5 tonnes of carbon", False),
        ("tonnes of carbon", "en", "5 t CO2e", False),
        ("tCO2e", "es", "5 toneladas de carbono", False),
        ("tCO2e", "pt", "5 toneladas de carbono", False),
        ("tCO2e", "fr", "5 tonnes de carbone", False),
        ("tCO2e", "cs", "5 tun uhlíku", False),
        ("tCO2e", "sk", "5 ton uhlíka", False),
        ("tCO2e", "en", "5 tonnes of carbon dioxide", True),
        ("tCO2e", "en", "5 tonnes of carbon-dioxide equivalent", True),
        ("tCO2e", "en", "5 tonnes of verified carbon credits", True),
        ("tCO2e", "en", "5 tonnes of carbon (CO2e)", True),
        ("tCO2e", "en", "5 tonnes in the carbon pool", True),
        ("tCO2e", "es", "5 toneladas de dióxido de carbono", True),
        ("tCO2e", "fr", "5 tonnes de crédits carbone", True),
        ("t C", "en", "5 tonnes of carbon", True),
        ("t", "en", "5 tonnes of carbon", True),
    ],
)
def test_carbon_spelled_out_may_not_be_carbon_dioxide(unit, language, text, is_sure):
    [found] = find_mentions(measure(unit), text, conventions_of(text, language))
    assert (found.value, not found.doubt) == (5, is_sure)


@pytest.mark.parametrize("text", ["It is [[5 tonnes]] of carbon.", "Stocking (t of carbon): [[5]]"])
@pytest.mark.parametrize("minimum", [2, 10])
def test_tonnes_of_carbon_neither_pass_nor_fail_as_carbon_dioxide(text, minimum):
    finding = finding_of("tCO2e", minimum, text)
    assert finding.status == "needs_review"
    assert "may or may not mean carbon dioxide" in finding.message
