import pytest

from reviews.pipeline.validation.names import Likeness, compare


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Nick Finch", "NICHOLAS JOHN FINCH", Likeness.SAME),
        ("Bill Finch", "William Finch", Likeness.SAME),
        ("Liz Finch", "Elizabeth Mary Finch", Likeness.SAME),
        ("T. J. Finch", "Thomas John Finch", Likeness.SAME),
        ("TJ Finch", "Thomas John Finch", Likeness.SAME),
        ("Sir Thomas Finch OBE", "Thomas Finch", Likeness.SAME),
        ("Finch, Thomas", "Tom Finch", Likeness.SAME),
        ("NOVÁK Jiří", "Jiri Novak", Likeness.SAME),
        ("Søren O'Neill", "Soren ONeill", Likeness.SAME),
        ("Hill Farms Ltd.", "HILL FARMS LIMITED", Likeness.SAME),
        ("Hill Farms", "The Hill Farms L.L.P.", Likeness.SAME),
        ("J Finch & Sons", "J. Finch and Sons Limited", Likeness.SAME),
        ("Mr & Mrs T Finch", "Thomas John Finch", Likeness.SAME),
        ("A & T J Finch", "Thomas John Finch", Likeness.SAME),
        ("A & B Finch", "Thomas John Finch", Likeness.NEAR),
        ("John Smith", "Joan Smith", Likeness.NEAR),
        ("Nick Finch", "Nicola Finch", Likeness.NEAR),
        ("Julia Finch", "Julie Finch", Likeness.NEAR),
        ("Francis Finch", "Frances Finch", Likeness.NEAR),
        ("John Finch", "Ian Finch", Likeness.NEAR),
        ("Finch", "Thomas Finch", Likeness.NEAR),
        ("Mr Finch", "Thomas Finch", Likeness.NEAR),
        ("Mr T Finch", "Mrs T Finch", Likeness.NEAR),
        ("Tom Finch Jr", "Thomas Finch", Likeness.NEAR),
        ("Tom Paul Finch", "Tom Peter Finch", Likeness.NEAR),
        ("Tom Finch", "Tom Fynch", Likeness.NEAR),
        ("Tom Finch", "Tom Finch Ltd", Likeness.NEAR),
        ("Tom Finch", "Finch Farms Ltd", Likeness.NEAR),
        ("Hill Farms Ltd", "Hill Farms LLP", Likeness.NEAR),
        ("Hill Farms No 1 Ltd", "Hill Farms No 2 Ltd", Likeness.NEAR),
        ("Acme Capital II Ltd", "ACME CAPITAL II LIMITED", Likeness.SAME),
        ("Acme Capital II Ltd", "Acme Capital III Ltd", Likeness.NEAR),
        ("Acme Capital II Ltd", "Acme Capital Ltd", Likeness.NEAR),
        ("WHO", "World Health Organization", Likeness.NEAR),
        ("RSPB", "The Royal Society for the Protection of Birds", Likeness.NEAR),
        ("WHO", "World Food Programme", Likeness.DIFFERENT),
        ("Henry James", "James Henry", Likeness.NEAR),
        ("Tom Finch", "Tom Marlow", Likeness.DIFFERENT),
        ("Tom James", "James Marlow", Likeness.DIFFERENT),
        ("Christopher Hall", "Christopher Webb", Likeness.DIFFERENT),
        ("Hill Farms Ltd", "Marsh Farms Ltd", Likeness.DIFFERENT),
        ("", "Tom Finch", Likeness.DIFFERENT),
    ],
)
def test_names_are_compared_by_their_parts(one, other, expected):
    assert compare(one, other) is compare(other, one) is expected
