"""What is sent, what is paid for, and what is never paid for twice."""

import re
from dataclasses import replace
from decimal import Decimal

import pytest
from PIL import Image

from checklists.spec.kinds import DocumentKind
from documents.reading.model import Form, Method, Role
from reviews.pipeline.engines.llm import answers, budget, excerpts
from reviews.pipeline.engines.llm.cost import ASSUMED_PRICE, Price, Usage
from reviews.pipeline.engines.llm.estimate import estimate
from reviews.pipeline.engines.registry import MODEL_ENGINES
from tests.model_server import quote
from tests.reviews.pipeline.engines.llm.bench import (
    CHECKLIST,
    CODES,
    MEETING,
    PLAN,
    Bench,
    checklist_of,
    requirement,
    source_of,
)

FILLER = "The hedges are trimmed in alternate years. " * 200


def test_mapping_writes_the_document_to_the_cache_and_extraction_reads_it(server, bench):
    source = source_of([*PLAN, [FILLER]])

    bench.engine().map(source, CHECKLIST)
    bench.extract(source=source)

    first, second = (request.usage for request in server.requests)
    assert first["cache_creation_input_tokens"] > len(FILLER) / 4
    assert second["cache_read_input_tokens"] == first["cache_creation_input_tokens"]
    assert bench.ledger[1].closed["usage"] == Usage(
        input_tokens=second["input_tokens"],
        cache_read_tokens=second["cache_read_input_tokens"],
        output_tokens=second["output_tokens"],
    )
    assert all(entry.closed["cost"] < entry.most_it_can_cost for entry in bench.ledger)


def test_another_document_reads_the_standing_instructions_from_the_cache(server, bench):
    bench.extract(source=source_of([*PLAN, [FILLER]]))
    bench.extract(source=source_of(PLAN))

    first, second = server.requests
    assert len(second.system) / 4 < second.usage["cache_read_input_tokens"]
    assert second.usage["cache_read_input_tokens"] < first.usage["cache_creation_input_tokens"]


def test_a_rerun_makes_no_call_and_gives_the_same_evidence(server, bench):
    server.answers = {"TALK": {"quotes": [quote(MEETING)]}}

    first = bench.extract()

    assert bench.extract() == first
    assert bench.extract(source=source_of(document="b" * 64)).evidence
    assert len(server.requests) == 1


def test_only_an_edited_requirement_is_asked_again(server, bench):
    bench.extract()
    edited = requirement("TALK", "document_presence", "Neighbours were consulted twice.")

    bench.extract(checklist=checklist_of(edited, *CHECKLIST.requirements[1:]))

    assert server.requests[1].ids == ["TALK"]


def test_other_content_or_another_prompt_is_asked_again(server, bench, monkeypatch):
    bench.extract()
    bench.extract(source=source_of(PLAN[:2]))
    monkeypatch.setattr(answers, "PROMPT_VERSION", "next")
    bench.extract()

    assert len(server.requests) == 3


def test_another_model_is_asked_again(server, bench):
    bench.extract()
    server.model_id = "claude-opus-5-5"

    bench.extract(model=server.model_id)

    assert len(server.requests) == 2
    assert bench.engine(model=server.model_id).version != bench.engine().version


def test_each_kind_of_token_has_its_price():
    usage = Usage(1_000_000, 1_000_000, 1_000_000, 1_000_000)

    assert Price(Decimal(2), Decimal(10)).of(usage) == Decimal("14.70")


def test_a_model_without_a_price_still_counts_toward_the_cap(bench):
    bench.extract(price=None)

    closed = bench.ledger[0].closed
    assert closed["cost"] == ASSUMED_PRICE.of(closed["usage"])
    assert estimate([1000], CHECKLIST, None).cost is None


def test_the_estimate_foresees_the_calls_and_is_not_below_the_bill(server, bench):
    source = source_of([*PLAN, [FILLER]])
    expected = estimate([excerpts.split(source)[0].tokens], CHECKLIST, bench.options.price)

    bench.engine().map(source, CHECKLIST)
    bench.extract(source=source)

    assert expected.calls == len(server.requests) + 1  # And the last call, across documents.
    assert expected.cost >= sum(entry.closed["cost"] for entry in bench.ledger)


@pytest.fixture
def long_plan(monkeypatch):
    """Sections of one, two and nine paragraphs, and an endless one, where a part holds three."""
    monkeypatch.setattr(budget, "EXCERPT_TOKENS", 200)
    words = (f"w{number:04}" for number in range(9999))
    pages = []
    for number, (paragraphs, length) in enumerate(
        [(2, 30), (2, 30), (1, 30), (9, 30), (1, 500)], 1
    ):
        body = [" ".join(next(words) for _ in range(length)) for _ in range(paragraphs)]
        pages.append([(Role.HEADING, f"{number} Part"), *body])
    return source_of(pages)


def test_a_long_document_is_split_by_section_with_nothing_left_out(server, bench, long_plan):
    bench.extract("TALK", source=long_plan)

    sent = [request.document for request in server.requests]
    printed = " ".join(page.text for page in long_plan.reading.pages)
    assert re.findall(r"w\d+", " ".join(sent)) == re.findall(r"w\d+", printed)
    assert all(text.startswith("<document>\n<page ") and len(text) < 700 for text in sent)
    assert [sum(f"<page {n}>" in text for text in sent) for n in (1, 2, 3)] == [1, 1, 1]


def test_one_failed_part_leaves_the_requirement_unchecked_until_it_is_retried(
    server, bench, long_plan
):
    server.answers = {"TALK": {"quotes": [quote("w0001")]}}
    server.faults = [None, "refusal"]

    result = bench.extract("TALK", source=long_plan)
    asked = len(server.requests)

    assert (result.evidence, list(result.unchecked)) == ([], ["TALK"])
    assert len(bench.extract("TALK", source=long_plan).evidence) == 1
    assert len(server.requests) == asked + 1


@pytest.mark.parametrize("engine", MODEL_ENGINES)
def test_a_small_context_window_gets_every_word_and_every_requirement(server, engine):
    server.context, bench = 4096, Bench(server, engine)
    words = [f"w{number:04}" for number in range(900)]
    source = source_of([*PLAN, [" ".join(words)]])
    server.answers = {"TALK": {"quotes": [quote(MEETING)]}}
    server.quotes_only_what_it_sees = True

    mapping = bench.engine(context=4096).map(source, CHECKLIST)
    result = bench.extract(source=source, context=4096)

    assert (mapping.unchecked, result.unchecked, len(result.evidence)) == ({}, {}, 1)
    for code in CODES:
        sent = [r.document for r in server.requests if r.task == "extract" and code in r.ids]
        assert len(sent) > 1 and re.findall(r"w\d+", " ".join(sent)) == words


def test_the_cap_allows_for_text_of_one_token_a_byte(bench):
    bench.extract("TALK", source=source_of([["7 " * 20_000]]))

    densest = Usage(cache_write_tokens=40_000, output_tokens=bench.options.reply_tokens)
    assert bench.ledger[0].most_it_can_cost > bench.options.price.of(densest)


@pytest.mark.parametrize("sees_images", [True, False])
def test_a_chat_server_is_sent_images_only_if_it_sees_them(server, tmp_path, sees_images):
    Image.new("RGB", (90, 140), "green").save(tmp_path / "page", "PNG")
    source = replace(source_of([["North field"]]), kind=DocumentKind.MAP, path=tmp_path / "page")
    source.reading.pages[0].form = Form.PRINT

    result = Bench(server, "openai").extract("TALK", source=source, sees_images=sees_images)

    assert (len(server.requests[0].images), result.unchecked) == (sees_images, {})


@pytest.mark.parametrize(
    ("kind", "method", "confidence", "images"),
    [
        (DocumentKind.MAP, Method.TEXT, 1.0, 1),
        (DocumentKind.PROJECT_PLAN, Method.OCR, 0.6, 1),
        (DocumentKind.PROJECT_PLAN, Method.OCR, 0.95, 0),
        (DocumentKind.PROJECT_PLAN, Method.TEXT, 1.0, 0),
    ],
)
def test_a_map_or_a_page_that_reads_badly_is_sent_as_an_image_too(
    server, bench, tmp_path, kind, method, confidence, images
):
    Image.new("RGB", (900, 1400), "green").save(tmp_path / "page", "PNG")
    source = replace(source_of([["North field"]]), kind=kind, path=tmp_path / "page")
    page = source.reading.pages[0]
    page.form, page.method = Form.PRINT, method
    page.words = [word._replace(confidence=confidence) for word in page.words]

    result = bench.extract("TALK", source=source)

    assert (len(server.requests[0].images), result.notes, result.unchecked) == (images, [], {})


def test_an_image_that_cannot_be_drawn_is_noted(server, bench, tmp_path):
    (tmp_path / "page").write_bytes(b"%PDF-1.7 and no more")
    source = replace(source_of([["North field"]]), kind=DocumentKind.MAP, path=tmp_path / "page")
    source.reading.pages[0].form = Form.PRINT

    [note] = bench.extract("TALK", source=source).notes

    assert note.startswith("The model was not shown the image of page 1.")
