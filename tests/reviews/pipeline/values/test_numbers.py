import pytest

from checklists.spec.fields import BUILT_IN_FIELDS
from reviews.pipeline.values.mentions import Conventions
from reviews.pipeline.values.numbers import find_numbers
from reviews.pipeline.values.quantities import conventions_of, find_mentions


def shares_in(text, language):
    field = BUILT_IN_FIELDS["buffer_pool_percentage"]
    return find_mentions(field, text, conventions_of(text, language))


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
        ("12½", 12.5),
        ("12 1/2", 12.5),
        ("7-3/4", 7.75),
        ("3⁵⁄₁₆", 3.3125),
        ("1.2 × 10⁴", 12_000),
        ("5x10⁻²", 0.05),
        ("1.2E+04", 12_000),
        ("1.2 million", 1_200_000),
        ("twenty-five", 25),
        ("seven and a half", 7.5),
        ("one thousand two hundred and six", 1206),
        ("a dozen", 12),
        ("two dozen", 24),
        ("3 dozen", 36),
    ],
)
def test_numbers(text, expected):
    assert [found.value for found in find_numbers(text, Conventions())] == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("at 17, 5 % of it", [(17.5, True)]),
        ("at 17 .5% of it", [(17.5, True)]),
        ("10⁶ t", [(1e6, True)]),
        ("in 2021, 5% of it", [(2021, False), (5, False)]),
        ("under clause 8, 25% of it", [(8, False), (25, False)]),
        ("lot 12 1/2/2021", [(12, False)]),
    ],
)
def test_what_may_be_one_number_or_two_is_doubted(text, expected):
    numbers = find_numbers(text, Conventions())
    assert [(found.value, bool(found.doubt)) for found in numbers] == expected


@pytest.mark.parametrize(
    ("elsewhere", "expected", "settled"),
    [("12,5 %", 1234, True), ("12.5 %", 1.234, True), ("notes 23,24", 1.234, False)],
)
def test_the_decimal_mark_is_settled_from_the_document(elsewhere, expected, settled):
    (found,) = find_numbers("1.234", conventions_of(elsewhere))
    assert (found.value, not found.doubt) == (expected, settled)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "two hundred and forty-five"),
        ("es", "doscientos cuarenta y cinco"),
        ("pt", "duzentos e quarenta e cinco"),
        ("fr", "deux cent quarante-cinq"),
        ("cs", "dvě stě čtyřicet pět"),
        ("sk", "dvesto štyridsaťpäť"),
    ],
)
def test_a_number_in_the_words_of_each_language(language, text):
    assert [found.value for found in find_numbers(text, conventions_of(text, language))] == [245]


def test_words_and_digits_that_differ_are_in_doubt():
    same, differing = find_numbers("ten (10) and twenty (12)", Conventions(language="en"))
    assert (same.value, same.doubt) == (10, "")
    assert "differ" in differing.doubt


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "twenty per cent"),
        ("en", "a fifth"),
        ("en", "one credit in five"),
        ("en", "200 of every 1,000"),
        ("en", "1/5"),
        ("es", "veinte por ciento"),
        ("pt", "vinte por cento"),
        ("fr", "vingt pour cent"),
        ("cs", "dvacet procent"),
        ("sk", "dvadsať percent"),
    ],
)
def test_a_share_in_each_language(language, text):
    assert [found.value for found in shares_in(text, language)] == [20]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "8-14%"),
        ("en", "8% to 14%"),
        ("en", "between 8% and 14%"),
        ("en", "between 8 and 14 per cent"),
        ("es", "entre 8 y 14 %"),
        ("pt", "de 8 a 14%"),
        ("fr", "de 8 à 14 %"),
        ("cs", "8 až 14 %"),
        ("sk", "od 8 do 14 %"),
    ],
)
def test_a_range_in_each_language_is_one_value(language, text):
    assert [(found.other_end, found.value) for found in shares_in(text, language)] == [(8, 14)]


def test_a_change_from_one_figure_to_another_is_two_values():
    assert [found.value for found in shares_in("It rose from 8% to 14%.", "en")] == [8, 14]


@pytest.mark.parametrize(
    ("language", "text", "bound"),
    [
        ("en", "up to 20%", "at most"),
        ("en", "not less than 20%", "at least"),
        ("en", "20% or more", "at least"),
        ("es", "al menos el 20 %", "at least"),
        ("pt", "no máximo 20%", "at most"),
        ("fr", "au moins 20 %", "at least"),
        ("cs", "nejvýše 20 %", "at most"),
        ("sk", "najmenej 20 %", "at least"),
    ],
)
def test_a_bound_in_each_language(language, text, bound):
    assert [(found.bound, found.value) for found in shares_in(text, language)] == [(bound, 20)]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("sk", "dvetisíc", [2000]),
        ("sk", "dvestopäťdesiat", [250]),
        ("sk", "tisícpäťsto", [1500]),
        ("sk", "dvadsaťpäťtisíc", [25_000]),
        ("cs", "dvěstěpadesát", [250]),
        ("sk", "dvesto", [200]),
        ("sk", "stolica", []),
    ],
)
def test_a_number_can_be_one_long_word(language, text, expected):
    assert [each.value for each in find_numbers(text, Conventions(language=language))] == expected
