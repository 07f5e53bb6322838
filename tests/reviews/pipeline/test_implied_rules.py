"""Limits that a requirement sets in its words alone."""

import pytest

from checklists.spec.fields import BUILT_IN_FIELDS, FieldSpec
from checklists.spec.kinds import DocumentKind
from reviews.pipeline.implied_rules import limit_in
from tests.reviews.pipeline.drafting import checklist_of, document, finding_for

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


PRICE, DAY = (
    {"name": "price", "type": "number", "unit": "EUR"},
    {"name": "signing_day", "type": "date"},
)


def own_checklist(text, *fields, **more):
    names = [field["name"] for field in fields]
    return checklist_of(fields=names, own_fields=fields, requirement_text=text, **more)


@pytest.mark.parametrize(
    ("field", "text", "status"),
    [
        (DAY, "It is signed before 1 January 2025.", "warning"),
        (DAY, "It is valid until 1 January 2025.", "needs_review"),
        (DAY, "State the day of signing, as in section 3.", "pass"),
        (PRICE, "The price must not exceed 10% of the budget.", "needs_review"),
        (PRICE, "The price is at most USD 100.", "needs_review"),
        (PRICE, "State the price, as in section 3.", "pass"),
        (PRICE, "State the price, if it lasts more than 2 years.", "pass"),
    ],
)
def test_a_limit_that_cannot_be_compared_is_not_ignored(field, text, status):
    plan = "The price is [[EUR 30,000@price]].\nThe signing day is [[1 March 2031@day]]."
    assert finding_for(own_checklist(text, field), plan).status == status


@pytest.mark.parametrize(
    ("text", "price", "day", "status"),
    [
        ("They match.", "[[EUR 1,000@price]]", "[[1 March 2022@day]]", "pass"),
        ("They match.", "[[EUR 1,040@price]]", "[[1 March 2022@day]]", "fail"),
        ("They match.", "[[EUR 1,000@price]]", "[[1 June 2022@day]]", "fail"),
        ("They match within 5%.", "[[EUR 1,040@price]]", "[[1 March 2022@day]]", "pass"),
        ("They match within 2%.", "[[EUR 1,040@price]]", "[[1 March 2022@day]]", "fail"),
        ("They match within 30 days.", "[[EUR 1,000@price]]", "[[9 March 2022@day]]", "pass"),
        ("They match within 30 days.", "[[EUR 1,000@price]]", "[[1 June 2022@day]]", "fail"),
    ],
)
def test_an_implied_agreement_allows_only_what_its_words_do(text, price, day, status):
    checklist = own_checklist(text, PRICE, DAY, type="cross_document")
    plan = "The price is [[EUR 1,000@price]].\nThe signing day is [[1 March 2022@day]]."
    other = f"Report\nThe price is {price}.\nThe signing day is {day}."
    report = document(other, DocumentKind.MONITORING_REPORT)
    assert finding_for(checklist, plan, report).status == status


def test_a_field_to_compare_that_no_document_gives_does_not_pass():
    checklist = own_checklist("They match.", PRICE, DAY, type="cross_document")
    text = "The price is [[EUR 1,000@price]]."
    finding = finding_for(
        checklist, text, document(f"Report\n{text}", DocumentKind.MONITORING_REPORT)
    )
    assert finding.status == "needs_review"
    assert "No value was found for the signing day" in finding.message
