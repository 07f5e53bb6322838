from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checklists.spec.fields import BUILT_IN_FIELDS
from reviews.pipeline.extraction import parse_typed
from reviews.pipeline.values.dates import find_dates
from reviews.pipeline.values.declarations import declared
from reviews.pipeline.values.mentions import Conventions
from reviews.pipeline.values.numbers import find_numbers
from reviews.pipeline.values.quantities import conventions_of
from tests.reviews.pipeline.values.drafting import document, values_in

SPELLINGS = ["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%Y", "%d %B %Y", "%B %d, %Y", "%d-%b-%Y", "%d%b%Y"]
PIECES = (
    "project start date crediting period buffer pool leakage yields fell area owner is by to of "
    "and the not 10 20% 1,5 1.234,5 31/02/2021 01/01/2022 2031 ten years ha ( ) | : . , - ☐ ☒ "
    "Ada Finch Ltd & Mr version v1.2 from de minimis PROPRIETOR: İ ſ ２０ ٣ \n \n#"
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dates(date(1950, 1, 1), date(2099, 12, 31)), st.sampled_from(SPELLINGS))
def test_any_date_in_any_spelling_is_read_back(day, spelling):
    (found,) = find_dates(f"It was on {day:{spelling}}.", Conventions(day_first=True))
    assert (found.value, found.doubt) == (day.isoformat(), "")


@pytest.mark.parametrize(
    ("elsewhere", "expected", "settled"),
    [
        ("Signed 25/12/2020.", "2021-04-03", True),
        ("Signed 12/25/2020.", "2021-03-04", True),
        ("That is 4 March 2021.", "2021-03-04", True),
        ("Signed 25/12/2020 and 12/26/2020.", "2021-04-03", False),
        ("", "2021-04-03", False),
    ],
)
def test_the_order_of_day_and_month_is_settled_from_the_document(elsewhere, expected, settled):
    (found,) = find_dates("03/04/2021", conventions_of(f"03/04/2021 {elsewhere}"))
    assert (found.value, not found.doubt) == (expected, settled)


@pytest.mark.parametrize("text", ["31/02/2022", "29 February 2023", "2022-13-01", "14/14/2020"])
def test_an_impossible_date_is_refused(text):
    (found,) = find_dates(text, Conventions())
    assert found.refusal == f"{text} is not a day in the calendar"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,234", 1234),
        ("5,35,052", 535052),
        ("82,08", 82.08),
        ("1 234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("1.234.567", 1234567),
        ("0,125", 0.125),
        ("-3.5", -3.5),
        ("1.2 million", 1_200_000),
        ("twenty-five", 25),
        ("seven and a half", 7.5),
        ("two point five", 2.5),
        ("one thousand two hundred and six", 1206),
    ],
)
def test_numbers(text, expected):
    assert [found.value for found in find_numbers(text, Conventions())] == [expected]


@pytest.mark.parametrize(
    ("elsewhere", "expected", "settled"),
    [("12,5 %", 1234, True), ("12.5 %", 1.234, True), ("notes 23,24", 1.234, False)],
)
def test_the_decimal_mark_is_settled_from_the_document(elsewhere, expected, settled):
    (found,) = find_numbers("1.234", conventions_of(elsewhere))
    assert (found.value, not found.doubt) == (expected, settled)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Leakage is de minimis.", True),
        ("Yields have not changed, so leakage is De-Minimis.", True),
        ("Leakage is not de minimis.", False),
        ("Leakage can no longer be considered de minimis.", False),
        ("Leakage is above de minimis.", False),
        ("We will find out whether leakage is de minimis.", False),
        ("Leakage passes the de minimis threshold.", False),
    ],
)
def test_a_declaration_must_be_asserted(text, expected):
    assert bool(declared(text, ["de minimis"])) is expected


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


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=30).map(" ".join))
def test_any_jumble_of_words_gives_only_values_of_the_right_type(text):
    source = document(text)
    for field in BUILT_IN_FIELDS.values():
        numeric = field.type in ("percentage", "years", "area")
        assert all(isinstance(v, float if numeric else str) for v in values_in(source, field))
