"""Limits that a requirement sets in its words alone."""

import pytest

from checklists.spec.fields import BUILT_IN_FIELDS, FieldSpec
from reviews.pipeline.implied_rules import limit_in
from tests.reviews.pipeline.drafting import checklist_of, finding_for

YEARS, SHARE, FALL = "crediting_period_years", "buffer_pool_percentage", "leakage_percentage"


@pytest.mark.parametrize(
    ("field", "text", "limits"),
    [
        (YEARS, "The period is under 30 years.", (None, 30, True)),
        (YEARS, "The period is between 5 and 20 years.", (5, 20, False)),
        (YEARS, "The period is exactly ten years.", (10, 10, False)),
        (YEARS, "It lasts at least 5 years and at most 20 years.", (5, 20, False)),
        (SHARE, "The share must not fall below 15%.", (15, None, False)),
        (SHARE, "The share may not exceed 15%.", (None, 15, False)),
        (SHARE, "La reserva debe ser de al menos el 15 % de los créditos.", (15, None, False)),
        (SHARE, "A reserva não pode ser inferior a 15%.", (15, None, False)),
        (YEARS, "La durée est d'au moins dix ans.", (10, None, False)),
        (YEARS, "Období trvá nejvýše 30 let.", (None, 30, False)),
        (YEARS, "Obdobie trvá najmenej päť rokov.", (5, None, False)),
    ],
)
def test_a_limit_keeps_its_direction(field, text, limits):
    rule = limit_in(text, BUILT_IN_FIELDS[field])
    assert (rule.minimum, rule.maximum, rule.strict) == limits


@pytest.mark.parametrize(
    ("text", "field", "plan", "status"),
    [
        ("It is under 30 years", YEARS, "The crediting period is [[25 years]].", "pass"),
        ("It is under 30 years", YEARS, "The crediting period is [[30 years]].", "warning"),
        ("It must not fall below 15%", SHARE, "The buffer is [[15%]].", "pass"),
        ("It must not fall below 15%", SHARE, "The buffer is [[25%]].", "pass"),
        ("It must not fall below 15%", SHARE, "The buffer is [[14%]].", "warning"),
        ("Contribute twenty per cent", SHARE, "The buffer is [[20%]].", "pass"),
        ("Contribute twenty per cent", SHARE, "The buffer is [[15%]].", "needs_review"),
        ("State the share", SHARE, "The buffer is [[15%]].", "pass"),
        ("Report leakage of >10%", FALL, "Leakage is [[18%]].", "warning"),
        ("Report leakage of >10%", FALL, "Leakage is [[3%]].", "pass"),
        ("Report leakage of >10%", FALL, "Leakage is de minimis.", "pass"),
    ],
)
def test_an_implied_limit_holds_and_never_fails_a_row(text, field, plan, status):
    assert finding_for(checklist_of(fields=[field], requirement_text=text), plan).status == status


def statuses(text, *shares):
    checklist = checklist_of(fields=[SHARE], requirement_text=text)
    return [finding_for(checklist, f"The buffer is [[{share}%]].").status for share in shares]


@pytest.mark.parametrize(
    "text",
    [
        "The share must not, in any year, exceed 15%.",
        "The share doesn't exceed 15%.",
        "The share is equal to or less than 15%.",
        "The share is less than or equal to 15%.",
        "The project must not set aside more than 15%.",
        "La reserva no superará el 15 %.",
        "La reserva será igual o inferior al 15 %.",
        "A reserva no projeto é igual ou menor que 15%.",
        "La part ne peut être supérieure à 15 %.",
        "La part n'excède pas 15 %.",
        "Podíl by neměl přesáhnout 15 %.",
        "Podíl nepřesahuje 15 %.",
        "Nejistota je nejvýše 15 %.",
        "Podiel nemôže byť vyšší ako 15 %.",
    ],
)
def test_a_ceiling_is_never_read_as_a_floor(text):
    assert statuses(text, 15, 16) == ["pass", "warning"]


@pytest.mark.parametrize(
    "text",
    [
        "The share shall not at any time during the period exceed 15%.",
        "No farm may have a share of more than 15%.",
        "Shares above 15% are not eligible.",
        "Projects with more than 15% are excluded.",
        "If the share exceeds 15%, a deduction applies.",
        "Farms that are not organic keep more than 15%.",
        "The share must not be between 15% and 30%.",
        "The share must be below 15% or above 30%.",
        "At least 15% of plots have a cover of 2-4%.",
        "En ningún caso la reserva podrá ser superior al 15 %.",
        "Podíl neklesne pod 15 %.",
    ],
)
def test_a_bound_that_may_be_what_is_ruled_out_goes_to_a_person(text):
    assert statuses(text, 10, 20) == ["needs_review"] * 2


@pytest.mark.parametrize(
    ("kind", "text", "limits"),
    [
        ("years", "Under the 2020-2030 programme, it lasts at least 5 years.", (5, None)),
        ("percentage", "It is at least 10-20%.", (10, None)),
        ("percentage", "It is at least 20%, and is not sold.", (20, None)),
        ("percentage", "Podíl je přesně 20 %.", (20, 20)),
        ("number", "At least 5 samples are taken within 30 days.", (None, None)),
        ("area", "La superficie es de al menos 1.500 ha.", (None, None)),
        ("area", "A área deve ter no mínimo 1.500 ha.", (1500, None)),
    ],
)
def test_only_a_sure_figure_about_the_field_is_its_limit(kind, text, limits):
    rule = limit_in(text, FieldSpec(name="size", type=kind))
    assert (rule.minimum, rule.maximum) == limits
