"""A loopback server that streams, caches, bills and refuses as the two APIs do.

It is no model. A test says what to answer (`answers`) and what should go wrong (`faults`).
"""

import base64
import hashlib
import io
import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image
from pydantic import SecretStr

KEY = "sk-ant-invented-key-for-tests"
MODEL = "claude-sonnet-5-5"
CHARACTERS_PER_TOKEN = 4
SHORTEST_CACHED_PREFIX = 1024
THINKING_SECONDS = 1.0
PARAMETERS = {"model", "max_tokens", "messages", "system", "stream", "output_config", "metadata"}
UNSUPPORTED_KEYWORDS = {
    *("oneOf", "not", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("multipleOf", "minLength", "maxLength", "maxItems"),
}
CHAT_PARAMETERS = {"model", "max_tokens", "messages", "stream", "stream_options", "response_format"}
VERDICTS = {
    "supports": "shown",
    "contradicts": "contradicted",
    "unanswered": "put_off",
    "unclear": "absent",
    "context": "absent",
}
FINISH_REASONS = {"max_tokens": "length", "schema_enforcement_failed": "tool_calls"}
ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass
class Refuse(Exception):
    """An HTTP error, raised by the server's own checks or queued by a test as a fault."""

    status: int
    message: str = "Refused."
    headers: dict = field(default_factory=dict)
    code: str = ""

    @property
    def body(self):
        error = {"type": ERROR_TYPES.get(self.status, "api_error"), "message": self.message}
        details = {"details": {"error_code": self.code}} if self.code else {}
        return {"type": "error", "error": error | details}

    @property
    def chat_body(self):
        return {"error": {"message": self.message, "type": "error", "code": self.code or None}}


@dataclass
class Request:
    body: dict
    usage: dict = field(default_factory=dict)

    @property
    def blocks(self):
        """The material, and last the instructions."""
        content = self.body["messages"][-1]["content"]
        if isinstance(content, str):
            pieces = re.split(r"(?<=</document>)\n", content, maxsplit=1)
            return [{"type": "text", "text": piece} for piece in pieces]
        return content

    @property
    def system(self):
        if "system" in self.body:
            return "\n".join(block["text"] for block in self.body["system"])
        return self.body["messages"][0]["content"]

    @property
    def format(self):
        return self.body.get("output_config") or self.body["response_format"]

    @property
    def document(self):
        return "\n".join(block.get("text", "") for block in self.blocks[:-1])

    @property
    def images(self):
        return [block for block in self.blocks if block["type"] != "text"]

    @property
    def instructions(self):
        return self.blocks[-1]["text"]

    @property
    def task(self):
        return re.search(r'(?m)^<task name="(\w+)">', self.instructions)[1]

    @property
    def requirements(self):
        listed = re.search(
            r"(?s)<(?:requirements|evidence|passages)>\n(.*?)\n</", self.instructions
        )
        return [json.loads(line) for line in listed[1].split("\n")]

    @property
    def ids(self):
        return [requirement["id"] for requirement in self.requirements]


def quote(text, *, page=1, stance="supports", parts=(1,), complete=True, **values):
    """A proposed quote. Each value is given as field=value, or as field=(printed, value)."""
    pairs = {name: (v, v) if isinstance(v, str) else v for name, v in values.items()}
    return {
        "page": page,
        "text": text,
        "stance": stance,
        "parts": list(parts),
        "complete": complete,
        "explanation": "The plan says so.",
        "values": [{"field": name, "printed": p, "value": v} for name, (p, v) in pairs.items()],
    }


def tokens(block):
    if block["type"] != "text":
        width, height = _opened(block).size
        return width * height // 750
    return len(block["text"]) // CHARACTERS_PER_TOKEN + 1


class ModelServer(ThreadingHTTPServer):
    """Faults are a `Refuse`, a stop reason, or one of the names in `_Handler.stream`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers = {}  # Requirement id to the parts of its answer that matter to the test.
        self.quotes_only_what_it_sees = False  # So that one answer can serve several documents.
        self.document = {"kind": "", "language": "", "page": 1, "quote": ""}
        self.conflicts = {}  # Requirement id to pairs of numbers of passages.
        self.short_answer = {"quotes": [], "answer": ""}  # Quotes: (a passage's words, the text).
        self.context = 200_000
        self.faults = []  # One for each coming request; None lets a request through.
        self.always = None  # The fault once those are used up.
        self.model_id = MODEL
        self.model_facts = {"lifecycle": "active"}
        self.requests = []
        self.on_request = lambda request: None
        self.closing = threading.Event()
        self._cache = set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def reply(self, request):
        if request.task == "question":
            return self._short_answer(request.requirements)
        if request.task == "compare":
            return {"comparisons": [self._comparison(asked) for asked in request.ids]}
        answers = []
        for asked in request.ids:
            answer = {
                "requirement_id": asked,
                "relevance": "primary",
                "explanation": "The plan has a section on it.",
                "pages": [1],
                "quotes": [],
                "question": "",
                "suggested_answer": "",
            } | self.answers.get(asked, {})
            quotes = [] if request.task == "map" else answer["quotes"]
            if self.quotes_only_what_it_sees:
                quotes = [each for each in quotes if each["text"] in request.document]
            verdicts = {part: VERDICTS[q["stance"].lower()] for q in quotes for part in q["parts"]}
            listed = [{"part": part, "verdict": verdict} for part, verdict in verdicts.items()]
            answers.append({"verdicts": listed} | answer | {"quotes": quotes})
        return {"document": self.document, "answers": answers}

    def _short_answer(self, passages):
        quotes = [
            {"passage": next((p["passage"] for p in passages if words in p["text"]), -1), "text": t}
            for words, t in self.short_answer["quotes"]
        ]
        return self.short_answer | {"quotes": quotes}

    def _comparison(self, asked):
        conflicts = [
            {"passage": one, "other_passage": other, "explanation": "They differ."}
            for one, other in self.conflicts.get(asked, ())
        ]
        return {"requirement_id": asked, "conflicts": conflicts}

    def bill(self, body):
        """The longest marked prefix that was sent before is read, and the rest is written."""
        blocks = [
            {"type": "text", "text": json.dumps(body.get("output_config"))},
            *body.get("system", ()),
            *body["messages"][0]["content"],
        ]
        read = marked = 0
        for end in (n + 1 for n, block in enumerate(blocks) if "cache_control" in block):
            if (length := sum(map(tokens, blocks[:end]))) >= SHORTEST_CACHED_PREFIX:
                digest = hashlib.sha256(json.dumps([body["model"], blocks[:end]]).encode()).digest()
                read, marked = length if digest in self._cache else read, length
                self._cache.add(digest)
        return {
            "input_tokens": sum(map(tokens, blocks)) - marked,
            "cache_creation_input_tokens": marked - read,
            "cache_read_input_tokens": read,
            "output_tokens": 1,
        }


@contextmanager
def serving(settings, engine="claude"):
    """A running server, with Django's settings pointed at it."""
    with ModelServer() as server:
        if engine == "openai":
            settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY = f"{server.url}/v1", SecretStr(KEY)
            settings.ASSAY_OPENAI_MODEL, settings.ASSAY_OPENAI_CAP = MODEL, Decimal(10)
            settings.ASSAY_OPENAI_PRICES = Decimal(2), Decimal(10)
            yield server
            return
        settings.ANTHROPIC_BASE_URL, settings.ANTHROPIC_API_KEY = server.url, SecretStr(KEY)
        settings.ASSAY_CLAUDE_MODEL, settings.ASSAY_CLAUDE_CAP = MODEL, Decimal(10)
        settings.ASSAY_CLAUDE_PRICES = Decimal(2), Decimal(10)
        yield server


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    @property
    def is_chat(self):
        return self.path in ("/v1/chat/completions", "/v1/models")

    def do_GET(self):
        if self.is_chat:
            return self.send_json(200, {"object": "list", "data": [{"id": MODEL}]})
        try:
            self.admit(self.path.removeprefix("/v1/models/"))
        except Refuse as refusal:
            return self.send_json(refusal.status, refusal.body)
        described = {"type": "model", "id": MODEL, "display_name": "Claude"}
        return self.send_json(200, described | self.server.model_facts)

    def do_POST(self):
        server = self.server
        raw = self.rfile.read(int(self.headers["content-length"]))
        request = Request(json.loads(raw))
        server.requests.append(request)
        fault = server.faults.pop(0) if server.faults else server.always
        try:
            if self.path not in ("/v1/messages", "/v1/chat/completions"):
                raise Refuse(404)
            if len(raw) > 32_000_000:
                raise Refuse(413)
            self.admit(request.body.get("model"))
            (_check_chat if self.is_chat else _check)(request.body)
            _check_length(request, server.context)
            if isinstance(fault, Refuse):
                raise fault
        except Refuse as refusal:
            body = refusal.chat_body if self.is_chat else refusal.body
            return self.send_json(refusal.status, body, refusal.headers)
        server.on_request(request)
        self.close_connection = True
        try:
            return server.closing.wait() if fault == "silence" else self.stream(request, fault)
        except ConnectionError:
            return None  # The client gave up.

    def admit(self, model):
        bearer = self.headers.get("authorization", "").removeprefix("Bearer ")
        if self.headers.get("x-api-key", bearer) != KEY:
            raise Refuse(401, "invalid API key")
        if not self.is_chat and not self.headers["anthropic-version"]:
            raise Refuse(400, "anthropic-version: header is required")
        if model != self.server.model_id:
            raise Refuse(404, f"model: {model}")

    def stream(self, request, fault):
        reply = self.server.reply(request)
        listed = {"compare": "comparisons", "question": "quotes"}.get(request.task, "answers")
        text = {
            "bad_json": "Here is what I found.",
            "wrong_shape": '{"answers": [{"requirement_id": 1}]}',
            "omission": json.dumps(reply | {listed: reply[listed][1:]}),
            "repetition": json.dumps(reply | {listed: reply[listed][:1] + reply[listed]}),
            "max_tokens": json.dumps(reply)[:40],
            "refusal": "",
        }.get(fault, json.dumps(reply))
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        if fault == "empty":
            return self.chunk("")
        if fault == "thinking":
            self.server.closing.wait(THINKING_SECONDS)
        return (self.stream_chat if self.is_chat else self.stream_message)(request, text, fault)

    def stream_chat(self, request, text, fault):
        def send(delta, finish_reason=None):
            self.data({"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]})

        send({"role": "assistant", "content": None})
        while fault == "endless" and not self.server.closing.wait(0.02):
            self.chunk(": ping\n\n")
        for piece in (text[: len(text) // 2], text[len(text) // 2 :]):
            send({"refusal": "No."} if fault == "refusal" else {"content": piece})
        if fault == "dropped":
            return None
        if fault == "stalled":
            return self.server.closing.wait()
        if fault == "overloaded":
            self.data(Refuse(503).chat_body)
        elif fault == "garbled":
            self.chunk("data: {not json\n\n")
        elif fault != "ended_early":
            send({}, FINISH_REASONS.get(fault, "stop"))
            written = tokens({"type": "text", "text": text})
            request.usage = {"prompt_tokens": _length(request), "completion_tokens": written}
            self.data({"choices": [], "usage": request.usage})
            self.chunk("data: [DONE]\n\n")
        return self.chunk("")

    def data(self, chunk):
        self.chunk(f"data: {json.dumps({'object': 'chat.completion.chunk', **chunk})}\n\n")

    def stream_message(self, request, text, fault):
        usage = request.usage = self.server.bill(request.body)
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": MODEL}
        self.event("message_start", message=message | {"content": [], "usage": usage})
        self.event("ping")
        while fault == "endless" and not self.server.closing.wait(0.02):
            self.event("ping")
        thinking = {"type": "thinking", "thinking": "", "signature": ""}
        self.event("content_block_start", index=0, content_block=thinking)
        self.event("content_block_stop", index=0)
        self.event("content_block_start", index=1, content_block={"type": "text", "text": ""})
        for piece in (text[: len(text) // 2], text[len(text) // 2 :]):
            self.event("content_block_delta", index=1, delta={"type": "text_delta", "text": piece})
        if fault == "dropped":
            return None
        if fault == "stalled":
            return self.server.closing.wait()
        if fault == "overloaded":
            self.event("error", error=Refuse(529).body["error"])
        elif fault == "garbled":
            self.chunk("event: content_block_stop\ndata: {not json\n\n")
        elif fault != "ended_early":
            stops = ("refusal", "max_tokens", "schema_enforcement_failed")
            usage["output_tokens"] = tokens({"type": "text", "text": text})
            self.event("content_block_stop", index=1)
            self.event(
                "message_delta",
                delta={"stop_reason": fault if fault in stops else "end_turn"},
                usage={"output_tokens": usage["output_tokens"]},
            )
            self.event("message_stop")
        return self.chunk("")

    def event(self, name, **data):
        self.chunk(f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n")

    def chunk(self, text):
        data = text.encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def send_json(self, status, body, headers=None):
        data = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


def _require(holds, message):
    if not holds:
        raise Refuse(400, message)


def _length(request):
    return sum(map(tokens, [{"type": "text", "text": request.system}, *request.blocks]))


def _check_length(request, context):
    fits = _length(request) + request.body["max_tokens"] <= context
    _require(fits, "the request exceeds the available context size")


def _check_chat(body):
    _require(set(body) <= CHAT_PARAMETERS, "Unrecognized request argument")
    schema = body["response_format"]["json_schema"]["schema"]
    for node in _nodes(schema, schema.get("$defs", {}), ()):
        if node.get("type") == "object":
            _require(node.get("additionalProperties") is False, "Objects must be closed")
            _require(set(node["required"]) == set(node["properties"]), "All keys are required")


def _check(body):
    _require(set(body) <= PARAMETERS, "Extra inputs are not permitted")
    _require(0 < body.get("max_tokens", 0) <= 128_000, "max_tokens is out of range")
    _require(body["messages"][-1]["role"] == "user", "This model does not support prefill")
    blocks = [block for message in body["messages"] for block in message["content"]]
    blocks += body.get("system", ())
    _require(sum("cache_control" in block for block in blocks) <= 4, "Too many cache markers")
    images = [block for block in blocks if block["type"] == "image"]
    _require(len(images) <= 100, "Too many images")
    for block in images:
        image = _opened(block)
        _require(image.get_format_mimetype() == block["source"]["media_type"], "Wrong media type")
        _require(max(image.size) <= (2000 if len(images) > 20 else 8000), "Image is too large")
    for block in blocks:
        _require(block["type"] != "text" or block["text"].strip(), "Text must not be empty")
        _require("citations" not in block, "Citations cannot be used with an output format")
    schema = body["output_config"]["format"]["schema"]
    nodes = list(_nodes(schema, schema.get("$defs", {}), ()))
    optional = sum(len(n.get("properties", ())) - len(n.get("required", ())) for n in nodes)
    _require(optional <= 24, "Too many optional parameters")
    _require(sum("anyOf" in node for node in nodes) <= 16, "Too many union types")
    for node in nodes:
        _require(not UNSUPPORTED_KEYWORDS & set(node), "Unsupported schema keyword")
        _require(node.get("minItems", 0) <= 1, "minItems must be 0 or 1")
        closed = node.get("type") != "object" or node.get("additionalProperties") is False
        _require(closed, "additionalProperties must be false")


def _nodes(node, definitions, inside):
    yield node
    if reference := node.get("$ref"):
        name = reference.removeprefix("#/$defs/")
        _require(name in definitions and name not in inside, "External or recursive reference")
        yield from _nodes(definitions[name], definitions, (*inside, name))
    children = [*node.get("properties", {}).values(), *node.get("anyOf", ()), node.get("items")]
    for child in filter(None, children):
        yield from _nodes(child, definitions, inside)


def _opened(block):
    data = block["source"]["data"] if "source" in block else block["image_url"]["url"].split(",")[1]
    return Image.open(io.BytesIO(base64.b64decode(data)))
