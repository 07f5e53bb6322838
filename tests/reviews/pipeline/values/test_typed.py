import pytest

from checklists.spec.fields import BUILT_IN_FIELDS
from reviews.pipeline.extraction import parse_typed


@pytest.mark.parametrize(
    ("field", "typed", "expected"),
    [
        ("project_start_date", " 2022-01-31 00:00:00", "2022-01-31"),
        ("project_start_date", "Monday, 31st January 2022", "2022-01-31"),
        ("project_start_date", "1/31/22", "2022-01-31"),
        ("buffer_pool_percentage", "12,5\u00a0%", 12.5),
        ("buffer_pool_percentage", "\u200b２０", 20),
        ("buffer_pool_percentage", "twenty per cent", 20),
        ("crediting_period_years", "1 May 2020 to 30 April 2030", 10),
        ("crediting_period_years", "18 months", 1.5),
        ("area_hectares", "100 Acres", 40.4686),
        ("area_hectares", "1 250,5 ha", 1250.5),
        ("methodology_version", "v1.2.2", "1.2.2"),
        ("owner_name", "  Ada   Finch\x00 ", "Ada Finch"),
    ],
)
def test_what_a_reviewer_types(field, typed, expected):
    value = parse_typed(BUILT_IN_FIELDS[field], typed)
    assert (value.value, value.corrected) == (expected, True)


@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [
        ("project_start_date", "03/04/2021", "can be 3 April 2021 or 4 March 2021"),
        ("project_start_date", "31/02/2021", "not a day in the calendar"),
        ("project_start_date", "May 2021", "gives no day"),
        ("project_start_date", "44562", "Enter a date"),
        ("area_hectares", "1.234", "a decimal or a number of thousands"),
        ("area_hectares", "1,234", "a decimal or a number of thousands"),
        ("area_hectares", "12 years", "not understood"),
        ("area_hectares", "-4", "cannot be negative"),
        ("buffer_pool_percentage", "10 or 20", "not understood"),
        ("buffer_pool_percentage", "120%", "more than 100%"),
        ("buffer_pool_percentage", "NaN", "not understood"),
        ("owner_name", "\x1b[32mAda", "control character"),
        ("owner_name", " ", "Enter the owner"),
        ("owner_name", "x" * 201, "200 characters"),
    ],
)
def test_what_cannot_be_one_clear_value_is_refused_with_its_cause(field, typed, message):
    with pytest.raises(ValueError, match=message):
        parse_typed(BUILT_IN_FIELDS[field], typed)
