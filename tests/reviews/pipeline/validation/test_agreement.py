"""Whether documents agree on a field that an admin defined."""

import pytest

from checklists.spec.kinds import DocumentKind
from tests.reviews.pipeline.drafting import checklist_of, document, finding_for

AGREES = {"kind": "agreement", "field": "amount"}


def status_of(kind, first, second, rule=AGREES):
    checklist = checklist_of(rule, own_fields=[{"name": "amount", "type": kind}])
    report = document(f"Report\nThe amount is {second}.", DocumentKind.MONITORING_REPORT)
    return finding_for(checklist, f"The amount is {first}.", report).status


@pytest.mark.parametrize(
    ("one", "other", "status"),
    [
        ("[[10-20%]]", "[[10-20%]]", "pass"),
        ("up to [[20%]]", "[[20%]]", "pass"),
        ("[[0-20%]]", "[[20%]]", "pass"),
        ("at least [[20%]]", "at least [[20%]]", "pass"),
        ("[[10-20%]]", "[[20%]]", "needs_review"),
        ("[[10-20%]]", "[[15%]]", "needs_review"),
        ("[[5-20%]]", "[[18-20%]]", "needs_review"),
        ("at least [[20%]]", "[[30%]]", "needs_review"),
        ("more than [[20%]]", "less than [[20%]]", "needs_review"),
        ("[[10-20%]]", "[[30%]]", "fail"),
        ("at least [[20%]]", "[[10%]]", "fail"),
    ],
)
def test_a_bound_or_a_range_is_compared_by_all_that_it_allows(one, other, status):
    assert status_of("percentage", one, other) == status_of("percentage", other, one) == status


@pytest.mark.parametrize(("exact", "status"), [(25, "pass"), (30, "pass"), (40, "warning")])
def test_a_range_that_holds_the_exact_figure_is_no_second_value(exact, status):
    rule = {"kind": "range", "field": "amount", "minimum": 10}
    assert status_of("percentage", "[[20-30%]]", f"[[{exact}%]]", rule) == status


@pytest.mark.parametrize(
    ("kind", "one", "other", "status"),
    [
        ("identifier", "AB-12-3", "AB123", "pass"),
        ("identifier", "AB-12-3", "AB-1-23", "fail"),
        ("text", "Bogotá", "BOGOTA", "pass"),
        ("text", "a 1,500 W stove", "a 1500 W stove", "pass"),
        ("text", "a 1.5 kW stove", "a 15 kW stove", "needs_review"),
        ("text", "Nairobi", "Nairobi, Kenya", "needs_review"),
        ("name", "Acme Ltd]] and [[Tom Finch", "Tom Fynch", "needs_review"),
        ("name", "Acme Ltd]] and [[Tom Finch", "Eve Moss", "fail"),
    ],
)
def test_words_and_codes_agree_or_fail_only_where_that_is_sure(kind, one, other, status):
    assert status_of(kind, f"[[{one}]]", f"[[{other}]]") == status


def test_a_provisional_figure_corroborates_nothing():
    assert status_of("percentage", "[[20%]]", "{{20%}}") == "needs_review"
    assert status_of("percentage", "[[20%]]", "{{20%}}", AGREES | {"required": False}) == "pass"
