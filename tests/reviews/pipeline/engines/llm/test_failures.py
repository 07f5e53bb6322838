"""Each way in which a call can fail, over HTTP through the real SDKs."""

import logging
import traceback
from types import SimpleNamespace

import anthropic
import pytest
from pydantic import SecretStr

from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.llm import calls, transport
from reviews.pipeline.engines.llm import options as options_module
from reviews.pipeline.engines.llm.cost import Usage
from reviews.pipeline.engines.registry import MODEL_ENGINES
from tests.model_server import KEY, MODEL, THINKING_SECONDS, ModelServer, Refuse, quote
from tests.reviews.pipeline.engines.llm.bench import CHECKLIST, CODES, MEETING, Bench, source_of

PASSING_TROUBLE = [
    *(Refuse(429), Refuse(529), Refuse(500), Refuse(408)),
    *("overloaded", "ended_early", "dropped", "empty", "garbled"),
]


@pytest.fixture(params=MODEL_ENGINES)
def bench(request, server):
    return Bench(server, request.param)


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(calls, "time", SimpleNamespace(sleep=slept.append))
    return slept


@pytest.mark.parametrize("fault", PASSING_TROUBLE, ids=repr)
def test_passing_trouble_is_retried(server, bench, fault):
    server.answers = {"TALK": {"quotes": [quote(MEETING)]}}
    server.faults = [fault, fault]

    result = bench.extract("TALK")

    assert (len(result.evidence), result.unchecked) == (1, {})
    assert len(server.requests) == 3
    assert [entry.closed["outage"] for entry in bench.ledger] == [True, True, False]


@pytest.mark.parametrize("fault", ["silence", "stalled", "endless"])
def test_a_call_that_hangs_times_out_and_is_retried(server, bench, monkeypatch, fault):
    monkeypatch.setattr(transport, "LONGEST_CALL_SECONDS", 0.5)
    monkeypatch.setattr(transport, "LONGEST_CALL_TIMEOUTS", 1)
    monkeypatch.setattr(options_module, "STREAM_SILENCE_SECONDS", 0.5)
    server.faults = [fault]

    assert bench.extract("TALK", timeout=0.5).unchecked == {}
    assert bench.ledger[0].closed["failure"] == "127.0.0.1 did not answer in time."
    assert bool(bench.ledger[0].signs_of_life) == (fault != "silence")
    unseen_thinking = bench.options.price.of(Usage(output_tokens=bench.options.reply_tokens))
    assert unseen_thinking < bench.ledger[0].closed["cost"] <= bench.ledger[0].most_it_can_cost


def test_an_open_stream_may_be_silent_for_longer_than_the_timeout(server, bench):
    server.faults = ["thinking"]

    assert bench.extract("TALK", timeout=THINKING_SECONDS / 2).unchecked == {}
    assert not any(entry.signs_of_life and entry.closed["failure"] for entry in bench.ledger)
    assert bench.options.stream_silence >= 120


def test_a_call_that_the_server_turned_away_costs_nothing(server, bench):
    server.faults = [Refuse(500)]

    bench.extract("TALK")

    assert bench.ledger[0].closed["cost"] == 0


def test_a_context_window_that_is_set_too_large_is_named(server, bench):
    server.context = 4096

    cause = bench.extract("TALK").unchecked["TALK"]

    assert bench.options.provider.variable("CONTEXT") in cause


def test_waits_grow_and_retries_are_bounded(server, bench, waits):
    server.always = Refuse(529)

    result = bench.extract("TALK", first_wait=2)

    assert result.unchecked == {"TALK": "The model is overloaded. The call was tried 4 times."}
    assert len(server.requests) == 4
    assert 1.5 <= waits[0] < waits[1] < waits[2] <= 8


@pytest.mark.parametrize(("header", "wait"), [("7", 7), ("86400", 20), ("soon", 0)])
def test_retry_after_is_obeyed_up_to_a_limit(server, bench, waits, header, wait):
    server.faults = [Refuse(429, headers={"retry-after": header})]

    bench.extract("TALK")

    assert waits == [pytest.approx(wait, abs=0.01)]


def test_a_second_request_that_fails_throughout_stops_the_run(server, bench):
    server.always = Refuse(500)
    bench.extract("TALK")

    with pytest.raises(EngineStopped, match="keep failing"):
        bench.extract("POOL")
    assert len(server.requests) == 8


def test_a_long_outage_stops_the_run(server, bench):
    server.always = Refuse(500)
    bench.ledger.outage_seconds = calls.OUTAGE_SECONDS

    with pytest.raises(EngineStopped, match="keep failing"):
        bench.extract("TALK")
    assert len(server.requests) == 2


def test_a_server_that_is_down_is_named(bench):
    with ModelServer() as stopped:
        pass

    result = bench.extract("TALK", base_url=stopped.url)

    assert result.unchecked["TALK"].startswith("The connection to 127.0.0.1 failed.")
    assert not any(entry.closed["cost"] for entry in bench.ledger)


@pytest.mark.parametrize(
    ("options", "fault", "advice"),
    [
        ({"key": SecretStr("sk-ant-wrong")}, None, "Set (ANTHROPIC|OPENAI)_API_KEY"),
        ({"model": "claude-unheard-of"}, None, "Correct ASSAY_(CLAUDE|OPENAI)_MODEL"),
        ({}, Refuse(402), "billing"),
        ({}, Refuse(400, "Your credit balance is too low."), "billing"),
        ({}, Refuse(429, code="enforced_spend_limit_reached"), "billing"),
        ({}, Refuse(400, "You have reached your specified API usage limits."), "billing"),
        ({}, Refuse(429, code="insufficient_quota"), "billing"),
        ({}, Refuse(403), "permissions"),
        ({}, Refuse(307, headers={"location": "/elsewhere"}), "redirects"),
    ],
)
def test_key_billing_and_model_errors_stop_at_once(server, bench, options, fault, advice):
    server.always = fault

    with pytest.raises(EngineStopped, match=advice):
        bench.extract(**options)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"key": SecretStr(""), "model": ""}, "No (API key|model) is set"),
        ({"base_url": ""}, "is not set"),
        ({"key": SecretStr("sk-ant\nsplit")}, "Copy the key again"),
        ({"key": SecretStr("“sk-ant”")}, "Copy the key again"),
        ({"base_url": "127.0.0.1:80"}, "not a web address"),
        ({"base_url": "http://127.0.0.1:port"}, "not a web address"),
    ],
)
def test_wrong_settings_stop_before_any_call(bench, options, advice):
    with pytest.raises(EngineStopped, match=advice):
        bench.extract(**options)
    assert bench.ledger == []


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("refusal", "declined"),
        ("max_tokens", "truncated"),
        ("bad_json", "not the JSON"),
        ("wrong_shape", "not the JSON"),
        ("schema_enforcement_failed", "did not finish"),
        ("omission", "left this requirement out"),
        ("repetition", "twice"),
    ],
)
def test_an_unusable_reply_is_billed_unchecked_and_not_stored(server, bench, fault, cause):
    server.faults = [fault]

    assert cause in bench.extract("TALK").unchecked["TALK"]
    assert len(server.requests) == 1
    assert bench.ledger[0].closed["cost"] > 0
    assert bench.extract("TALK").unchecked == {}
    assert len(server.requests) == 2


def test_a_failed_mapping_is_unchecked_and_not_unmapped(server, bench):
    server.always = "refusal"

    result = bench.engine().map(source_of(), CHECKLIST)

    assert (result.mappings, list(result.unchecked)) == ([], CODES)


def test_a_truncated_reply_is_asked_for_again_in_halves(server, bench):
    server.faults = ["max_tokens", None, "max_tokens"]

    result = bench.extract()

    assert [request.ids for request in server.requests] == [CODES, CODES[:2], CODES[2:]]
    assert list(result.unchecked) == CODES[2:]


def test_a_retry_asks_only_what_is_unanswered(server, bench):
    server.faults = ["omission"]

    assert list(bench.extract().unchecked) == ["TALK"]
    assert bench.extract().unchecked == {}
    assert server.requests[1].ids == ["TALK"]


def test_the_key_is_in_no_log_error_or_record(server, bench, caplog):
    caplog.set_level(logging.DEBUG)
    server.faults = [Refuse(400, f"A proxy says: bad header {KEY}"), Refuse(401, KEY)]

    result = bench.extract("TALK")
    with pytest.raises(EngineStopped) as stopped:
        bench.extract("TALK")

    assert "bad header [key]" in result.unchecked["TALK"]
    trace = traceback.TracebackException.from_exception(stopped.value, capture_locals=True)
    own_frames = [frame.locals for frame in trace.stack if frame.filename != __file__]
    assert stopped.value.__context__ is None
    assert KEY not in repr([result, bench.ledger, bench.options, own_frames, caplog.text])


OPEN_OBJECT = {"type": "object", "properties": {}}
CLOSED_OBJECT = OPEN_OBJECT | {"additionalProperties": False}


@pytest.mark.parametrize(
    ("schema", "role", "text", "extra"),
    [
        (OPEN_OBJECT, "user", "Hello", {}),
        ({"type": "integer", "minimum": 1}, "user", "Hello", {}),
        (CLOSED_OBJECT, "assistant", "{", {}),
        (CLOSED_OBJECT, "user", " ", {}),
        (CLOSED_OBJECT, "user", "Hello", {"temperature": 0}),
    ],
)
def test_the_loopback_server_rejects_what_the_api_rejects(server, schema, role, text, extra):
    with (
        anthropic.Anthropic(api_key=KEY, base_url=server.url) as sdk,
        pytest.raises(anthropic.BadRequestError),
    ):
        sdk.messages.create(
            model=MODEL,
            max_tokens=100,
            messages=[{"role": role, "content": [{"type": "text", "text": text}]}],
            output_config={"format": {"type": "json_schema", "schema": schema}},
            extra_body=extra,
        )
