import pytest

from reviews.pipeline.values.parties import parties_in


@pytest.mark.parametrize(
    ("language", "text", "count"),
    [
        ("pt", "João Costa e Silva", 1),
        ("es", "Agrícola del Sur, S.A. de C.V.", 1),
        ("en", "John Smith, Jr.", 1),
        ("cs", "Jan A Novák", 1),
        ("es", "Juan Pérez y María López", 2),
        ("es", "Juan Pérez Y María López", 2),
    ],
)
def test_the_end_of_a_name_is_no_party_of_its_own(language, text, count):
    assert len(parties_in(text, 0, len(text), language)) == count
