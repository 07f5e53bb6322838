"""A loopback server that streams, caches, bills and refuses as the Messages API does.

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
PARAMETERS = {"model", "max_tokens", "messages", "system", "stream", "output_config", "metadata"}
UNSUPPORTED_KEYWORDS = {
    *("oneOf", "not", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("multipleOf", "minLength", "maxLength", "maxItems"),
}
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


@dataclass
class Request:
    body: dict
    usage: dict = field(default_factory=dict)

    @property
    def blocks(self):
        return self.body["messages"][0]["content"]

    @property
    def document(self):
        return "\n".join(block.get("text", "") for block in self.blocks[:-1])

    @property
    def images(self):
        return [block for block in self.blocks if block["type"] == "image"]

    @property
    def instructions(self):
        return self.blocks[-1]["text"]

    @property
    def task(self):
        return re.match(r'<task name="(\w+)">', self.instructions)[1]

    @property
    def requirements(self):
        listed = re.search(r"<requirements>\n(.*)\n</requirements>", self.instructions, re.DOTALL)
        return [json.loads(line) for line in listed[1].split("\n")]

    @property
    def ids(self):
        return [requirement["id"] for requirement in self.requirements]


def quote(text, *, page=1, stance="supports", complete=True, **values):
    """A proposed quote. Each value is given as field=value."""
    return {
        "page": page,
        "text": text,
        "stance": stance,
        "complete": complete,
        "explanation": "The plan says so.",
        "values": [{"field": name, "value": value} for name, value in values.items()],
    }


def tokens(block):
    if block["type"] == "image":
        width, height = _opened(block).size
        return width * height // 750
    return len(block["text"]) // CHARACTERS_PER_TOKEN + 1


class ClaudeServer(ThreadingHTTPServer):
    """Faults are a `Refuse`, a stop reason, or one of the names in `_Handler.stream`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers = {}  # Requirement id to the parts of its answer that matter to the test.
        self.quotes_only_what_it_sees = False  # So that one answer can serve several documents.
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
            answers.append(answer | {"quotes": quotes})
        return {"answers": answers}

    def bill(self, body):
        """The prefix up to the last marker is read from the cache if it was sent before."""
        blocks = [
            {"type": "text", "text": json.dumps(body.get("output_config"))},
            {"type": "text", "text": body.get("system", "")},
            *body["messages"][0]["content"],
        ]
        end = max((n + 1 for n, block in enumerate(blocks) if "cache_control" in block), default=0)
        total, prefix = sum(map(tokens, blocks)), sum(map(tokens, blocks[:end]))
        if prefix < SHORTEST_CACHED_PREFIX:
            prefix = 0
        digest = hashlib.sha256(json.dumps([body["model"], blocks[:end]]).encode()).digest()
        hit = digest in self._cache
        self._cache.add(digest)
        return {
            "input_tokens": total - prefix,
            "cache_creation_input_tokens": 0 if hit else prefix,
            "cache_read_input_tokens": prefix if hit else 0,
            "output_tokens": 1,
        }


@contextmanager
def serving(settings):
    """A running server, with Django's settings pointed at it."""
    with ClaudeServer() as server:
        settings.ANTHROPIC_BASE_URL, settings.ANTHROPIC_API_KEY = server.url, SecretStr(KEY)
        settings.ASSAY_CLAUDE_MODEL, settings.ASSAY_CLAUDE_CAP = MODEL, Decimal(10)
        settings.ASSAY_CLAUDE_PRICES = Decimal(2), Decimal(10)
        yield server


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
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
            if self.path != "/v1/messages":
                raise Refuse(404)
            if len(raw) > 32_000_000:
                raise Refuse(413)
            self.admit(request.body.get("model"))
            _check(request.body)
            if isinstance(fault, Refuse):
                raise fault
        except Refuse as refusal:
            return self.send_json(refusal.status, refusal.body, refusal.headers)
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
        if not self.headers["anthropic-version"]:
            raise Refuse(400, "anthropic-version: header is required")
        if model != self.server.model_id:
            raise Refuse(404, f"model: {model}")

    def stream(self, request, fault):
        usage = request.usage = self.server.bill(request.body)
        reply = self.server.reply(request)
        text = {
            "bad_json": "Here is what I found.",
            "wrong_shape": '{"answers": [{"requirement_id": 1}]}',
            "omission": json.dumps({"answers": reply["answers"][1:]}),
            "repetition": json.dumps({"answers": reply["answers"][:1] + reply["answers"]}),
            "max_tokens": json.dumps(reply)[:40],
            "refusal": "",
        }.get(fault, json.dumps(reply))
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        if fault == "empty":
            return self.chunk("")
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


def _check(body):
    _require(set(body) <= PARAMETERS, "Extra inputs are not permitted")
    _require(0 < body.get("max_tokens", 0) <= 128_000, "max_tokens is out of range")
    _require(body["messages"][-1]["role"] == "user", "This model does not support prefill")
    blocks = [block for message in body["messages"] for block in message["content"]]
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
    _require(sum(map(tokens, blocks)) <= 200_000, "prompt is too long")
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
    return Image.open(io.BytesIO(base64.b64decode(block["source"]["data"])))
