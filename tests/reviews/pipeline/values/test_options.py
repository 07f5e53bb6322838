import pytest

from checklists.spec.fields import FieldSpec
from tests.reviews.pipeline.drafting import values_in

FIELD = FieldSpec(name="status", type="text", options=["organic", "organic in part", "leased"])


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("organic", ["organic"]),
        ("organic in part", ["organic in part"]),
        ("not organic", []),
        ("non-organic", []),
        ("not yet organic", []),
        ("not organic but leased", ["leased"]),
    ],
)
def test_an_option_that_is_denied_or_part_of_another_is_not_the_answer(words, expected):
    assert values_in(f"The status of the farm is [[{words}]].", FIELD) == expected
