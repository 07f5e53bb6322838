"""Footnote marks, ordinals, powers and fractions."""

import pytest

from documents.reading import codec
from documents.reading.model import Annotation, AnnotationKind, Box, Page, Word
from documents.reading.raised import as_fraction, as_raised, with_marks_apart

BOX = Box(0, 0, 0.5, 0.5)


def settled(text):
    lines = enumerate(text.splitlines())
    words = [Word(word, BOX, number) for number, line in lines for word in line.split()]
    return with_marks_apart(words) or words


@pytest.mark.parametrize(
    ("printed", "text", "marks"),
    [
        ("is 17² per cent", "is 17 per cent", ["²"]),
        ("is 35%⁴.", "is 35%.", ["⁴"]),
        ("is 35⁴%", "is 35%", ["⁴"]),
        ("for 12 years.¹˒³", "for 12 years.", ["¹˒³"]),
        ("for 10² years", "for 10 years", ["²"]),
        ("for 10³ years\n³ As agreed", "for 10 years ³ As agreed", ["³"]),
        ("of 40 ha² and 9ᵃ tCO2e³", "of 40 ha and 9 tCO2e", ["²", "ᵃ", "³"]),
        ("on 2ⁿᵈ May or 1ᵉʳ mai", "on 2nd May or 1er mai", []),
        ("12¹⁄₂% or 3⁵/₁₆", "12½% or 3⁵⁄₁₆", []),
    ],
)
def test_marks_are_kept_out_of_the_words(printed, text, marks):
    words = settled(printed)
    assert " ".join(word.text for word in words) == text
    assert [word.mark for word in words if word.mark] == marks


@pytest.mark.parametrize(
    "text", ["400 m²", "3km².", "g/cm³", "t ha⁻¹", "1.2 × 10⁴", "10⁶ t", "R² of", "¹³C", "Ca²⁺"]
)
def test_powers_stay(text):
    assert " ".join(word.text for word in settled(text)) == text


def test_what_is_raised_is_written_so():
    assert [as_raised(text) for text in ("12", "[3]", "-1", "th")] == ["¹²", "⁽³⁾", "⁻¹", "th"]
    assert (as_fraction("3", "4"), as_fraction("5", "16")) == ("¾", "⁵⁄₁₆")


def test_marks_stored_values_and_annotations_are_stored_and_may_be_absent():
    note = Annotation(AnnotationKind.NOTE, "Check this", [0], BOX, "A. Finch")
    page = Page(1, [Word("10%", BOX, mark="²", stored="10.4%")], annotations=[note])
    data = codec.dump_page(page)
    assert codec.load_page(data) == page
    assert (page.annotations_on([0]), page.annotations_on([1])) == ([note], [])
    del data["annotations"], data["words"]["mark"], data["words"]["stored"]
    assert codec.load_page(data) == Page(1, [Word("10%", BOX)])
