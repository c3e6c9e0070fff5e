"""Answers model calls with recorded replies, with no change to the code that makes them.

This file needs only langchain-core, so that an exported test can carry a copy of it. LangChain's own cache
would not do: `stream` bypasses it, and a hit alters the reply, so that the next call misses.
"""

import hashlib
import json
import re
import threading
import uuid
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import ensure_config

from .message_memo import MessageMemo

# Told of each call before it is made: its run's id, its key, and whether a recorded reply answers it.
Listener = Callable[[uuid.UUID | None, str, bool], None]

_DELIVERY_SETTINGS = ("stream", "streaming", "stream_options", "stream_usage")
_TRACING_ARGUMENTS = ("ls_structured_output_format", "structured_output_format")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class Replies:
    """A request that was recorded several times gets its replies in turn, and then the last again."""

    def __init__(self, recorded: Mapping[str, Sequence[AIMessage]], listener: Listener) -> None:
        self._recorded = recorded
        self._listener = listener
        self._served: dict[str, int] = {}
        self._digest_of = MessageMemo(_message_digest)
        self._lock = threading.Lock()

    def model_for(
        self,
        model: BaseChatModel,
        messages: list[BaseMessage],
        run: uuid.UUID | None,
        stop: Any,
        options: dict[str, Any],
    ) -> BaseChatModel:
        """The model itself, or a copy of it whose provider is the recording."""
        key = self._key(model, messages, stop, options)
        with self._lock:
            replies, turn = self._recorded.get(key), self._served.get(key, 0)
            self._served[key] = turn + 1
        self._listener(run, key, bool(replies))
        return _answering(model, replies[min(turn, len(replies) - 1)]) if replies else model

    def _key(
        self, model: BaseChatModel, messages: list[BaseMessage], stop: Any, options: dict[str, Any]
    ) -> str:
        given = {name: value for name, value in options.items() if name not in _TRACING_ARGUMENTS}
        settings = model._get_invocation_params(stop=stop, **given)
        if not model._identifying_params:
            settings |= {name: value for name, value in vars(model).items() if _is_words(value)}
        kept = {
            name: value
            for name, value in settings.items()
            if name not in _DELIVERY_SETTINGS and value is not None
        }
        return hashlib.sha256(
            _digest([type(model).__name__, kept]) + b"".join(map(self._digest_of, messages))
        ).hexdigest()


def _message_digest(message: BaseMessage) -> bytes:
    """Of what the model is sent, which leaves out ids and usage figures."""
    calls = [(call["name"], call["args"], call["id"]) for call in getattr(message, "tool_calls", ())]
    role = getattr(message, "role", None) or message.type.removesuffix("MessageChunk").lower()
    return _digest([role, message.content, message.name, calls, getattr(message, "tool_call_id", None)])


_sources: list[Callable[[], Replies | None]] = []


@contextmanager
def replying(replies: Replies) -> Iterator[None]:
    """Every chat model of this process passes through `replies` meanwhile, on whatever thread."""

    def source() -> Replies:
        return replies

    consult(source)
    try:
        yield
    finally:
        _sources.remove(source)


def consult(source: Callable[[], Replies | None]) -> None:
    """Where runs overlap, `source` tells from the caller's context which replies serve a call, if any."""
    _install()
    _sources.append(source)


def _current() -> Replies | None:
    return next(filter(None, (source() for source in _sources[::-1])), None)


@cache
def _install() -> None:
    names = ("_generate_with_cache", "_agenerate_with_cache", "stream", "astream")
    originals = {name: getattr(BaseChatModel, name) for name in names}

    def generating(name: str) -> Callable[..., Any]:
        def generate(
            model: BaseChatModel, messages: Any, stop: Any = None, run_manager: Any = None, **options: Any
        ) -> Any:
            if replies := _current():
                model = replies.model_for(model, messages, run_manager and run_manager.run_id, stop, options)
            return originals[name](model, messages, stop=stop, run_manager=run_manager, **options)

        return generate

    def streaming(name: str) -> Callable[..., Any]:
        def stream(
            model: BaseChatModel, input: Any, config: Any = None, *, stop: Any = None, **options: Any
        ) -> Any:
            # A model that cannot stream goes on to `invoke`, and is met there.
            replies = _current()
            if replies and model._should_stream(async_api=name == "astream", **{**options, "stream": True}):
                config = ensure_config(config)
                config["run_id"] = config.get("run_id") or uuid.uuid4()
                model = replies.model_for(
                    model, model._convert_input(input).to_messages(), config["run_id"], stop, options
                )
            return originals[name](model, input, config, stop=stop, **options)

        return stream

    for name in names:
        setattr(BaseChatModel, name, (generating if name.startswith("_") else streaming)(name))


def _answering(model: BaseChatModel, reply: AIMessage) -> BaseChatModel:
    # Under its old id, the reply would replace a message that the state may already hold.
    fields = reply.model_dump(exclude={"id", "type", "tool_call_chunks", "chunk_position"})

    def generate(*_: Any, **__: Any) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=AIMessage(**fields))])

    def stream(*_: Any, **__: Any) -> Iterator[ChatGenerationChunk]:
        yield ChatGenerationChunk(message=AIMessageChunk(**fields, chunk_position="last"))

    async def agenerate(*_: Any, **__: Any) -> ChatResult:
        return generate()

    async def astream(*_: Any, **__: Any) -> AsyncIterator[ChatGenerationChunk]:
        yield next(stream())

    stand_in = model.model_copy(update={"rate_limiter": None, "cache": False})
    vars(stand_in).update(_generate=generate, _agenerate=agenerate, _stream=stream, _astream=astream)
    vars(stand_in)["_raise_if_stream_incomplete"] = lambda chunks: None
    return stand_in


def _is_words(value: Any) -> bool:
    return isinstance(value, str) or (
        isinstance(value, list) and all(isinstance(each, str) for each in value)
    )


def _digest(value: Any) -> bytes:
    def plain(each: Any) -> Any:
        is_schema = isinstance(each, type) and hasattr(each, "model_json_schema")
        return each.model_json_schema() if is_schema else _ADDRESS.sub("", repr(each))

    try:
        text = json.dumps(value, sort_keys=True, default=plain)
    except (TypeError, ValueError):
        text = plain(value)
    return hashlib.sha256(text.encode(errors="backslashreplace")).digest()
