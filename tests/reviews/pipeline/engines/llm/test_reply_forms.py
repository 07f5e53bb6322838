"""The wrappings and nulls with which real servers return a right reply."""

import json
from types import SimpleNamespace

import pytest

from tests import model_server
from tests.model_server import quote
from tests.reviews.pipeline.engines.llm.bench import BUFFER, MEETING, Bench


@pytest.fixture
def bench(server):
    return Bench(server, "openai")


@pytest.mark.parametrize(
    ("form", "is_read"),
    [
        ("```json\nREPLY\n```", True),
        ('<think>It wants {"answers": []}.</think>\n\nREPLY', True),
        ("The template opened this {block}.</think>Here it is: REPLY Anything else?", True),
        ("<think>A draft: REPLY", False),
        ("REPLY Or rather: REPLY", False),
    ],
)
def test_one_reply_is_read_out_of_its_wrapping(server, bench, monkeypatch, form, is_read):
    def dumps(data):
        return form.replace("REPLY", json.dumps(data)) if "answers" in data else json.dumps(data)

    monkeypatch.setattr(model_server, "json", SimpleNamespace(dumps=dumps, loads=json.loads))
    server.answers = {"TALK": {"quotes": [quote(MEETING)]}}

    result = bench.extract("TALK")

    assert (bool(result.evidence), not result.unchecked) == (is_read, is_read)


def test_null_is_empty_and_a_number_is_its_digits(server, bench):
    values = [{"field": "buffer_pool_percentage", "printed": "15%", "value": 15}]
    server.document = None
    server.answers = {
        "TALK": {"quotes": [quote(MEETING) | {"values": None}], "question": None, "pages": None},
        "POOL": {"quotes": [quote(BUFFER, page=2) | {"values": values}], "verdicts": None},
        "LAND": {"verdicts": [{"part": 1, "verdict": "Put off"}]},
    }

    talk, pool, land = bench.extract().evidence

    assert (talk.stance, pool.values[0].value, land.stance) == ("supports", 15, "unclear")


@pytest.mark.parametrize(
    "answer", [{"relevance": None}, {"quotes": [quote(MEETING) | {"complete": None}]}]
)
def test_a_judgement_is_never_supplied_for_the_model(server, bench, answer):
    server.answers = {"TALK": answer}

    assert list(bench.extract("TALK").unchecked) == ["TALK"]
