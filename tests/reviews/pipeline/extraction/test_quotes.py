"""Citations, and the values in them."""

import pytest

from checklists.spec.fields import BUILT_IN_FIELDS
from documents.reading.model import Section
from reviews.pipeline.extraction import read_values
from reviews.pipeline.text.citations import cite, sentences
from tests.reviews.pipeline.drafting import document


def whole_page(source):
    return cite(source, 1, range(len(source.reading.pages[0].words)))


def test_sentences_do_not_end_at_initials_or_abbreviations():
    page = document(
        "1. Mr. J. Finch farms approx. 12.5 ha. It is clay. • Wheat • Oats"
    ).reading.pages[0]
    assert [page.quote(words) for words in sentences(page, page.blocks[0])] == [
        "1. Mr. J. Finch farms approx. 12.5 ha.",
        "It is clay.",
        "• Wheat",
        "• Oats",
    ]


@pytest.mark.parametrize(
    "expected",
    [
        ["The buffer is max. 20%."],
        ["La finca mide aprox. 30 ha.", "Es arcillosa."],
        ["It covers 5 ha.", "20 cores were taken."],
        ["It is clay.", "2. Wheat is grown."],
    ],
)
def test_a_short_word_and_its_stop_stay_with_the_figure_that_follows(expected):
    page = document(" ".join(expected)).reading.pages[0]
    assert [page.quote(words) for words in sentences(page, page.blocks[0])] == expected


def test_a_citation_names_its_numbered_section_and_its_columns():
    source = document("# Pools\n! Pool | Share\nTerm | 10%")
    source.reading.sections.append(Section("4.5", "Risk", 1))
    source.reading.sections[0].parent = 1
    citation = cite(source, 1, [3, 4])
    assert (citation.quote, citation.section) == ("Term 10%", "4.5 Risk: Pools")
    assert (citation.headers, len(citation.boxes)) == (["Pool", "Share"], 1)


@pytest.mark.parametrize(("page", "words"), [(0, [0]), (2, [0]), (1, []), (1, [-1]), (1, [9])])
def test_words_that_are_not_on_the_page_cannot_be_cited(page, words):
    with pytest.raises(ValueError, match="page"):
        cite(document("Two words"), page, words)


def test_every_value_in_a_quote_is_read():
    source = document("The class requires 20%, but our buffer is 15%.")
    values = read_values(source, BUILT_IN_FIELDS["buffer_pool_percentage"], whole_page(source))
    assert [(value.value, value.raw) for value in values] == [(20, "20%"), (15, "15%")]


def test_a_value_outside_the_quote_is_not_read_but_its_columns_unit_is():
    source = document("! Field | Area (acres)\nTop | 100\nThe project area is 7 ha.")
    values = read_values(source, BUILT_IN_FIELDS["area_hectares"], cite(source, 1, [3, 4]))
    assert [value.value for value in values] == [40.4686]
