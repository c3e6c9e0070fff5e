"""An OpenAI-compatible server on loopback, so that tests can use real clients and fake only the model.

A reply function takes the request's JSON body and returns text, a `Call`, or a list of `Call`s.
"""

import base64
import json
import re
import struct
import threading
import zlib
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

TEXT = "This is the test server's answer."
DIMENSIONS = 1536
FORMATS = {
    "date": "2024-01-01",
    "date-time": "2024-01-01T00:00:00Z",
    "email": "someone@example.com",
    "uuid": "00000000-0000-4000-8000-000000000000",
}


@dataclass(frozen=True)
class Call:
    name: str
    args: dict


@dataclass(frozen=True)
class Request:
    path: str
    authorization: str | None
    body: dict


def default_reply(body):
    """Calls a forced tool or fills in a requested schema; otherwise answers with text."""
    choice = body.get("tool_choice")
    if choice == "required" or isinstance(choice, dict):
        tools = [tool["function"] for tool in body["tools"]]
        tool = next(
            tool for tool in tools if choice == "required" or tool["name"] == choice["function"]["name"]
        )
        return Call(tool["name"], minimal_value(tool.get("parameters", {"type": "object"})))
    match body.get("response_format"):
        case {"json_schema": {"schema": schema}}:
            return json.dumps(minimal_value(schema))
        case {"type": "json_object"}:
            return "{}"
    return TEXT


def minimal_value(schema, root=None, enclosing=()):
    """A small value that fits a JSON schema. Lists get one item, so that fan-outs have work to do."""
    root = root or schema
    if reference := schema.get("$ref"):
        target = root
        for name in reference.split("/")[1:]:
            target = target[name]
        return None if reference in enclosing else minimal_value(target, root, (*enclosing, reference))
    if "const" in schema:
        return schema["const"]
    if "enum" in schema:
        return schema["enum"][0]
    if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return minimal_value(options[0], root, enclosing)
    kind = schema.get("type", "object" if "properties" in schema else "string")
    match kind[0] if isinstance(kind, list) else kind:
        case "object":
            properties = schema.get("properties", {})
            return {
                name: minimal_value(properties[name], root, enclosing) for name in schema.get("required", [])
            }
        case "array":
            item = minimal_value(schema["items"], root, enclosing) if schema.get("items") else None
            return [] if item is None else [item] * max(1, schema.get("minItems", 1))
        case "integer" | "number":
            return min(
                schema.get("minimum", schema.get("exclusiveMinimum", 0) + 1), schema.get("maximum", 1e308)
            )
        case "boolean":
            return True
        case "string":
            text = "example".ljust(schema.get("minLength", 0), "x")[: schema.get("maxLength")]
            return FORMATS.get(schema.get("format"), text)
    return None


def embedding(text, dimensions=DIMENSIONS):
    """A unit vector of hashed words (or token ids), so that texts with words in common lie close."""
    vector = [0.0] * dimensions
    for word in (re.findall(r"\w+", text.lower()) if isinstance(text, str) else text) or [""]:
        vector[zlib.crc32(str(word).encode()) % dimensions] += 1
    length = sum(x * x for x in vector) ** 0.5
    return [x / length for x in vector]


class ModelServer(ThreadingHTTPServer):
    """Serves while its `with` block lasts. `url` is a client's base URL; `requests` holds what was sent."""

    def __init__(self, reply=default_reply, *, refuse_streaming=False):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply = reply
        self.refuse_streaming = refuse_streaming
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self._thread = threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01})

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self._thread.join()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(Request(self.path, self.headers["Authorization"], body))
        if self.path == "/v1/embeddings":
            self._send(200, _embeddings(body))
        elif self.path != "/v1/chat/completions":
            self._send(404, {"error": {"message": f"{self.path} is not served here."}})
        elif not body.get("stream"):
            self._send(200, _completion(body, self.server.reply(body)))
        elif self.server.refuse_streaming:
            self._send(400, {"error": {"message": "Streaming is not supported.", "param": "stream"}})
        else:
            completion = _completion(body, self.server.reply(body))
            self._begin(200, "text/event-stream")
            for chunk in _chunks(body, completion):
                self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
            self.wfile.write(b"data: [DONE]\n\n")

    def _send(self, status, document):
        self._begin(status, "application/json")
        self.wfile.write(json.dumps(document).encode())

    def _begin(self, status, content_type):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()

    def log_message(self, *_):
        """Keeps the access log out of the tests' output."""


def _completion(body, reply):
    if isinstance(reply, str):
        message, reason = {"content": reply}, "stop"
    else:
        calls = [
            {
                "id": f"call_{uuid4().hex}",
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.args)},
            }
            for call in ([reply] if isinstance(reply, Call) else reply)
        ]
        message, reason = {"content": None, "tool_calls": calls}, "tool_calls"
    read, written = len(str(body["messages"]).split()), len(str(reply).split())
    return {
        "id": f"chatcmpl-{uuid4().hex}",
        "object": "chat.completion",
        "created": 0,
        "model": body["model"],
        "choices": [{"index": 0, "message": {"role": "assistant", **message}, "finish_reason": reason}],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
    }


def _chunks(body, completion):
    [choice] = completion["choices"]
    deltas = [{"role": "assistant", "content": ""}]
    deltas += [{"content": word} for word in re.split(r"(?= )", choice["message"]["content"] or "") if word]
    for index, call in enumerate(choice["message"].get("tool_calls", [])):
        function = call["function"]
        deltas.append({"tool_calls": [{**call, "index": index, "function": {**function, "arguments": ""}}]})
        deltas.append({"tool_calls": [{"index": index, "function": {"arguments": function["arguments"]}}]})
    chunk = {**completion, "object": "chat.completion.chunk", "usage": None}
    for delta in [*deltas, {}]:
        reason = None if delta else choice["finish_reason"]
        yield {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}
    if body.get("stream_options", {}).get("include_usage"):
        yield {**chunk, "choices": [], "usage": completion["usage"]}


def _embeddings(body):
    texts = body["input"]
    if isinstance(texts, str) or isinstance(texts[0], int):
        texts = [texts]
    vectors = [embedding(text, body.get("dimensions") or DIMENSIONS) for text in texts]
    if body.get("encoding_format") == "base64":
        vectors = [base64.b64encode(struct.pack(f"<{len(vector)}f", *vector)).decode() for vector in vectors]
    return {
        "object": "list",
        "model": body["model"],
        "data": [
            {"object": "embedding", "index": i, "embedding": vector} for i, vector in enumerate(vectors)
        ],
        "usage": {"prompt_tokens": len(texts), "total_tokens": len(texts)},
    }
