"""Limits that a requirement sets in its words alone."""

import pytest

from checklists.spec.fields import BUILT_IN_FIELDS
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
