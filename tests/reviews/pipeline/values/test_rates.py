"""A rate is for a period, and perhaps for each person. Authors say so in many places."""

import pytest

from checklists.spec.fields import FieldSpec
from reviews.pipeline.values.quantities import conventions_of, find_mentions
from tests.reviews.pipeline.drafting import checklist_of, finding_for


def measure(unit):
    return FieldSpec(name="amount", type="number", unit=unit)


@pytest.mark.parametrize(
    ("unit", "language", "text", "expected"),
    [
        ("t/yr", "en", "5 t monthly", [60]),
        ("t/yr", "en", "5 t per quarter", [20]),
        ("t/yr", "en", "5 t in year one", [5]),
        ("t/yr", "es", "5 t mensuales", [60]),
        ("t/yr", "fr", "4 t/j", [1461]),
        ("t/yr", "cs", "5 t CO2 ekv./měs.", [60]),
        ("t/yr", "sk", "5 t mesačne", [60]),
        ("t", "en", "5 t monthly", [5]),
        ("t/měsíc", "cs", "60 t ročně", [5]),
        ("t/yr", "pt", "5 t sem adubo", [5]),
        ("t/month", "en", "60 t per annum", [5]),
        ("hodin týdně", "fr", "35 heures hebdomadaires", [35]),
        ("GBP per hour", "en", "£12.50 per hour", [12.5]),
        ("hours", "en", "£12.50 per hour", []),
        ("EUR/month", "en", "a monthly wage of €1,200.00", [1200]),
        ("BRL/month", "pt", "R$ 1.500,00 por mês", [1500]),
        ("kWh/m²/yr", "cs", "8 kWh/(m²·měsíc)", [96]),
        ("litres per person per day", "es", "120 litros por persona y día", [120]),
        ("litres per person per day", "en", "120 litres per capita per day", [120]),
        ("working days", "en", "10 business days", [10]),
        ("working days", "pt", "10 dias úteis", [10]),
        ("mg/kg", "en", "1.04 ug/kg", [0.00104]),
    ],
)
def test_a_rate_is_read_with_its_period(unit, language, text, expected):
    found = find_mentions(measure(unit), text, conventions_of(text, language))
    assert [(each.value, each.doubt) for each in found] == [(value, "") for value in expected]


@pytest.mark.parametrize(
    ("unit", "text"),
    [
        ("t/yr", "The amount is a monthly total of [[5 t]]."),
        ("t/yr", "The amount is [[5 t]] every two years."),
        ("t/yr", "! Site | Monthly amount (t) | Year\nTop | [[5]] | 2024"),
        ("EUR/month", "The amount is [[€15 per hour]]."),
        ("EUR/month", "The amount is [[500 PLN per month]]."),
        ("litres per person per day", "The amount is [[120 litres per household per day]]."),
        ("t/yr", "The amount is [[5 t/mo]]."),
        ("hours", "The amount is [[40 hours a week]]."),
        ("days", "The amount is [[10 working days]]."),
        ("working days", "The amount is [[2 weeks]]."),
    ],
)
def test_a_figure_that_may_be_another_rate_goes_to_a_person(unit, text):
    rule = {"kind": "range", "field": "amount", "minimum": 1}
    finding = finding_for(checklist_of(rule, own_fields=[measure(unit)]), text)
    assert finding.status == "needs_review"
    assert finding.values["amount"]


def test_the_fields_name_can_give_the_period():
    field = FieldSpec(name="weekly_hours", type="number", unit="hours")
    [found] = find_mentions(field, "40 hours a week", conventions_of("", "en"))
    assert (found.value, found.doubt) == (40, "")
