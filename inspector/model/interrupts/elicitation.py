"""An MCP server's requests for input: forms to fill in and addresses to visit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from inspector.model import schemas
from inspector.model.errors import UserError
from inspector.model.history import Interrupt
from inspector.model.interrupts.examples import example_of
from inspector.model.interrupts.free_form import FreeForm
from inspector.model.rendering import preview, to_json
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.probe.description import JsonSchema

_PAST = {"accept": "accepted", "decline": "declined", "cancel": "cancelled"}
# All that the protocol can carry, whatever the server's schema says.
_CONTENT: JsonSchema = {
    "type": ["object", "null"],
    "additionalProperties": {
        "type": ["string", "number", "boolean", "array", "null"],
        "items": {"type": "string"},
    },
}


@dataclass(frozen=True)
class Request:
    key: str
    message: str
    # A request has one of these.
    schema: JsonSchema | None = None
    url: str = ""


@dataclass(frozen=True)
class Elicitation(FreeForm):
    requests: tuple[Request, ...]

    def answer(self, responses: Sequence[Value]) -> Value:
        return {"responses": dict(zip((each.key for each in self.requests), responses, strict=True))}

    def check(self, answer: Value) -> None:
        for request, action, content in self._responses(answer):
            if action == "accept":
                try:
                    schemas.check(content, _CONTENT)
                    schemas.check(content or {}, request.schema)
                except UserError as error:
                    raise UserError(f'In the "content" for "{request.key}": {error}') from None

    def example(self, attempt: Value) -> Value:
        return self.answer(
            [
                {"action": "accept"} | ({"content": example_of(each.schema)} if each.schema else {})
                for each in self.requests
            ]
        )

    def question(self, mask: Mask) -> str:
        if len(self.requests) == 1:
            return self.requests[0].message or self.requests[0].key
        return f"{len(self.requests)} requests from {self.payload.get('tool_name') or 'an MCP tool'}"

    def describe(self, answer: Value, mask: Mask) -> str:
        return "; ".join(
            (f"{request.key} " if len(self.requests) > 1 else "")
            + _PAST[action]
            + (f": {preview(content, mask)}" if content and action == "accept" else "")
            for request, action, content in self._responses(answer)
        )

    def _responses(self, answer: Value) -> Iterator[tuple[Request, str, Value]]:
        if not (isinstance(answer, dict) and isinstance(responses := answer.get("responses"), dict)):
            raise UserError('The answer must be an object that holds "responses" by their keys.')
        for request in self.requests:
            match responses.get(request.key):
                case {"action": str(action), **rest} if action in _PAST:
                    yield request, action, rest.get("content")
                case _:
                    raise UserError(
                        f'"{request.key}" needs a response whose "action" is "accept", "decline" or "cancel".'
                    )


def read(interrupt: Interrupt) -> Elicitation | None:
    match interrupt.value:
        case {"type": "mcp_elicitation", "requests": list(given)} if given:
            requests = tuple(filter(None, map(_request, given)))
            if len({request.key for request in requests}) == len(given):
                return Elicitation(interrupt.value, requests)
    return None


def _request(given: Value) -> Request | None:
    match given:
        case {"key": str(key), "message": str(message), "mode": "url", "url": str(url)}:
            return Request(key, message, url=url)
        case {"key": str(key), "message": str(message), "requested_schema": dict(schema)}:
            return Request(key, message, to_json(schema, Mask(reveal=True)))
    return None
