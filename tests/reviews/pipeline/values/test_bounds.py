"""A bound is never taken for the figure itself."""

import pytest

from tests.reviews.pipeline.drafting import checklist_of, finding_for

YEARS, SHARE = "crediting_period_years", "buffer_pool_percentage"


@pytest.mark.parametrize(
    ("field", "plan", "status"),
    [
        (YEARS, "The crediting period is just under [[20 years]].", "needs_review"),
        (YEARS, "The crediting period runs under a [[20-year]] contract.", "pass"),
        (YEARS, "The crediting period runs over [[20 years]].", "pass"),
        (SHARE, "The buffer is less than [[a fifth]].", "needs_review"),
        (SHARE, "The buffer is max [[20%]].", "needs_review"),
        (SHARE, "The buffer is [[20%]] (maximum).", "needs_review"),
        (SHARE, "The buffer doesn't exceed [[20%]].", "needs_review"),
        (SHARE, "The buffer will not at any time in the period exceed [[20%]].", "needs_review"),
        (SHARE, "The buffer is not expected to fall below [[20%]].", "pass"),
        (SHARE, "As there is no insurance, the buffer is more than [[20%]].", "pass"),
    ],
)
def test_against_a_minimum_of_twenty(field, plan, status):
    rule = {"kind": "range", "field": field, "minimum": 20}
    assert finding_for(checklist_of(rule), plan).status == status
