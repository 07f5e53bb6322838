from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.pipeline.values.dates import find_dates, find_periods
from reviews.pipeline.values.mentions import Conventions
from reviews.pipeline.values.quantities import conventions_of

SPELLINGS = ["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%Y", "%d %B %Y", "%B %d, %Y", "%d-%b-%Y", "%d%b%Y"]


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
    ("language", "text"),
    [
        ("en", "the first of August 2020"),
        ("en", "Aug. 1st, 2020"),
        ("es", "1 de agosto de 2020"),
        ("es", "primero de agosto de 2020"),
        ("es", "1.º de agosto de 2020"),
        ("pt", "1º de agosto de 2020"),
        ("fr", "1er août 2020"),
        ("cs", "1. srpna 2020"),
        ("cs", "1. 8. 2020"),
        ("sk", "1. augusta 2020"),
        *((language, "01/08/2020") for language in ("es", "pt", "fr", "cs", "sk")),
    ],
)
def test_a_date_in_each_language(language, text):
    (found,) = find_dates(text, conventions_of(text, language))
    assert (found.value, found.doubt) == ("2020-08-01", "")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "from 1 May 2020 to 30 April 2030"),
        ("es", "del 1 de mayo de 2020 al 30 de abril de 2030"),
        ("pt", "de 1 de maio de 2020 a 30 de abril de 2030"),
        ("fr", "du 1er mai 2020 au 30 avril 2030"),
        ("cs", "od 1. května 2020 do 30. dubna 2030"),
        ("sk", "od 1. mája 2020 do 30. apríla 2030"),
    ],
)
def test_a_period_in_each_language(language, text):
    (period,) = find_periods(text, conventions_of(text, language))
    assert (period.years.value, period.years.first_day) == (10, "2020-05-01")


def test_a_period_that_ends_before_it_starts_is_refused():
    (period,) = find_periods("1 May 2030 to 30 April 2020", Conventions())
    assert "ends before it starts" in period.years.refusal


@pytest.mark.parametrize("text", ["7 de marzo de 2023", "7 mars 2023", "7. března 2023"])
def test_a_date_in_another_language_than_its_text_is_read(text):
    (found,) = find_dates(f"Work began on {text}.", Conventions(language="en"))
    assert (found.value, found.doubt) == ("2023-03-07", "")


def test_a_word_is_not_taken_for_another_languages_short_month():
    assert not find_dates("Only 7 out of 2000 trees died.", Conventions(language="en"))


def test_several_days_are_not_taken_for_the_last_of_them():
    (found,) = find_dates("Sown 1-15 March 2022.", Conventions(language="en"))
    assert found.doubt == "1-15 March 2022 is several days"


@pytest.mark.parametrize(
    ("language", "text", "first_day", "years"),
    [
        ("en", "1 January to 31 December 2022", "2022-01-01", 1),
        ("en", "April 1 – March 31, 2022", "2021-04-01", 1),
        ("es", "del 1 de enero al 31 de diciembre de 2022", "2022-01-01", 1),
        ("fr", "du 1er janvier au 31 décembre 2022", "2022-01-01", 1),
        ("cs", "od 1. 1. do 31. 12. 2022", "2022-01-01", 1),
        ("en", "2022-01-01/2031-12-31", "2022-01-01", 10),
    ],
)
def test_a_period_can_be_written_short(language, text, first_day, years):
    (period,) = find_periods(text, conventions_of(text, language))
    assert (period.first_day.value, period.years.value) == (first_day, years)
