"""Quotes and answers that are nearly right, or that disagree with themselves."""

import pytest

from documents.reading.model import Role
from tests.model_server import quote
from tests.reviews.pipeline.engines.llm.bench import BUFFER, MEETING, source_of

THREE = f"{MEETING} It rained. Nobody objected."
OVERLEAF = [
    ["Neighbours were consulted at", (Role.RUNNING, "Page 1")],
    [(Role.RUNNING, "The plan"), "a meeting in the village hall."],
]


@pytest.fixture
def found(server, bench):
    def extract(pages, proposed, **answer):
        server.answers = {"TALK": {"quotes": [proposed], **answer}}
        evidence = bench.extract("TALK", source=source_of(pages)).evidence
        return [(each.stance, each.citation and each.citation.quote) for each in evidence]

    return extract


@pytest.mark.parametrize("gap", [" ... ", " […] ", "\n"])
def test_a_quote_may_skip_whole_sentences(found, gap):
    proposed = quote(f"{MEETING}{gap}Nobody objected.")

    assert found([[THREE]], proposed) == [("supports", f"{MEETING} Nobody objected.")]


@pytest.mark.parametrize(
    "text",
    ["Neighbours ... objected.", f"{MEETING} ... All agreed.", f"Nobody objected. ... {MEETING}"],
)
def test_a_quote_may_not_splice_or_reorder_sentences(found, text):
    assert "supports" not in dict(found([[THREE]], quote(text)))


@pytest.mark.parametrize(("page", "cited"), [(1, OVERLEAF[0][0]), (2, OVERLEAF[1][1])])
def test_a_quote_may_run_over_the_edge_of_its_page(found, page, cited):
    assert found(OVERLEAF, quote(MEETING, page=page)) == [("supports", cited)]


@pytest.mark.parametrize(
    "proposed",
    [
        quote(MEETING, page=2),
        quote(MEETING, page=0),
        quote("Neighbours were consulted ... village hall."),
        quote(MEETING.replace("Neighbours", "Neighbors")),
    ],
)
def test_a_near_miss_shows_nothing_but_is_not_called_missing(found, proposed):
    assert found([[MEETING], [BUFFER]], proposed) == [("context", MEETING)]


@pytest.mark.parametrize("text", ["Consultation", "# Consultation"])
def test_a_heading_does_not_pass_as_a_sentence_that_repeats_it(found, text):
    page = [(Role.HEADING, "1 Consultation"), "The consultation fee is paid."]

    assert "supports" not in dict(found([page], quote(text)))


@pytest.mark.parametrize(
    ("text", "shows"),
    [("Consulted: ☒ Yes ☐ No", False), ("☒ Yes", False), ("☐ Yes ☑ No", True), ("No", True)],
)
def test_a_quote_cannot_move_a_tick(found, text, shows):
    assert ("supports" in dict(found([["Consulted: ☐ Yes ☒ No"]], quote(text)))) == shows


def test_the_only_part_need_not_be_named_by_its_quote(found):
    verdicts = [{"part": 1, "verdict": "shown"}]

    assert found([[MEETING]], quote(MEETING, parts=[]), verdicts=verdicts)[0][0] == "supports"


def test_a_document_said_to_have_no_bearing_shows_nothing(found):
    assert found([[MEETING]], quote(MEETING), relevance="none") == [("unclear", MEETING)]


def test_a_contradicted_part_is_not_lost_behind_a_milder_quote(server, bench):
    server.answers = {
        "TALK": {
            "relevance": "supplementary",
            "quotes": [quote(MEETING, stance="unclear")],
            "verdicts": [{"part": 1, "verdict": "contradicted"}],
        }
    }

    assert any(each.primary for each in bench.extract("TALK").evidence)


@pytest.mark.parametrize(
    ("stance", "values", "expected"),
    [
        ("supports", {"Buffer pool percentage": "15"}, ("supports", [15])),
        ("supports", {"buffer_pool_percentage": ""}, ("supports", [])),
        ("contradicts", {"buffer_pool_percentage": "5"}, ("unclear", [])),
    ],
)
def test_a_value_misnamed_left_empty_or_misread(server, bench, stance, values, expected):
    server.answers = {"POOL": {"quotes": [quote(BUFFER, page=2, stance=stance, **values)]}}

    [evidence] = bench.extract("POOL").evidence

    assert (evidence.stance, [each.value for each in evidence.values]) == expected
