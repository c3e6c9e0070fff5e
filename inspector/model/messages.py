"""Chat messages, read from any of the shapes in which a graph's state may hold them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from inspector.model.json_text import JsonError, parse_json
from inspector.model.rendering import preview
from inspector.model.secrets import Mask
from inspector.model.values import Value

USER, ASSISTANT, SYSTEM, TOOL, REMOVE = "user", "assistant", "system", "tool", "remove"

_ROLES = {
    "human": USER,
    "user": USER,
    "ai": ASSISTANT,
    "assistant": ASSISTANT,
    "system": SYSTEM,
    "developer": SYSTEM,
    "tool": TOOL,
    "function": TOOL,
    "remove": REMOVE,
}
_TEXT_BLOCKS = {"text", "input_text", "output_text", "refusal"}
_REASONING_BLOCKS = {"reasoning", "thinking", "reasoning_content"}
_IMAGE_BLOCKS = {"image", "image_url", "input_image"}
_CALL_BLOCKS = {"tool_call", "tool_call_chunk", "invalid_tool_call", "tool_use", "function_call"}

_Fields = dict[Value, Value]


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    # A value, or the raw text of arguments that are still streaming or are not JSON.
    args: Value
    # Why the call is invalid, if it is.
    error: str = ""


@dataclass(frozen=True)
class Image:
    """Either data that the message holds or an address, which is never fetched."""

    base64: str = field(default="", repr=False)
    url: str = ""


@dataclass(frozen=True)
class Usage:
    input: int
    output: int
    total: int


@dataclass(frozen=True)
class ChatMessage:
    id: str = ""
    # One of the constants above, or a role of the graph's own.
    role: str = USER
    name: str = ""
    text: str = ""
    reasoning: str = ""
    images: tuple[Image, ...] = ()
    # A label for each content block that cannot be shown, such as a file or a sound.
    attachments: tuple[str, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""
    failed: bool = False
    model: str = ""
    tokens: Usage | None = None
    # The id of the node that produced it.
    node: str = ""
    streaming: bool = False


def is_message(value: Value) -> bool:
    if isinstance(value, dict):
        return ("content" in value or "tool_calls" in value) and bool(_role(value))
    return (
        isinstance(value, list | tuple)
        and len(value) == 2
        and _string(value[0]) in _ROLES
        and isinstance(value[1], str | list)
    )


def is_message_list(value: Value) -> bool:
    """Judges by the ends alone. Without a reducer, the user's bare text may be at one of them."""
    if not (isinstance(value, list | tuple) and value):
        return False
    ends = [end for end in (value[0], value[-1]) if not isinstance(end, str)]
    return bool(ends) and all(map(is_message, ends))


def as_list(value: Value) -> list[Value]:
    """Reducers of messages also take a single one."""
    return value if isinstance(value, list) and not is_message(value) else [value]


def parse_message(value: Value) -> ChatMessage:
    """Never raises: what is not a message comes back with the role "unknown" and a preview as its text."""
    if isinstance(value, str):
        return ChatMessage(text=str(value))
    if not is_message(value):
        return ChatMessage(role="unknown", text=preview(value, Mask(), width=500))
    fields = value if isinstance(value, dict) else {"role": value[0], "content": value[1]}
    extra, metadata = _fields(fields.get("additional_kwargs")), _fields(fields.get("response_metadata"))
    texts, thoughts, images, attachments, block_calls = [], [], [], [], []
    for block in _blocks(fields.get("content")):
        kind = _string(block.get("type"))
        if kind in _TEXT_BLOCKS or (not kind and "text" in block):
            texts.append(_first(block, "text", "refusal"))
        elif kind in _REASONING_BLOCKS:
            thoughts.append(_reasoning(block))
        elif kind in _IMAGE_BLOCKS and (image := _image(block)):
            images.append(image)
        elif kind in _CALL_BLOCKS:
            block_calls.append(block)
        else:
            attachments.append(_label(block))
    return ChatMessage(
        id=_first(fields, "id"),
        role=_role(fields),
        name=_first(fields, "name"),
        text="\n\n".join(filter(None, texts)) or _first(extra, "refusal") or _first(fields, "refusal"),
        reasoning="\n\n".join(filter(None, thoughts)) or _reasoning(extra) or _reasoning(fields),
        images=tuple(images),
        attachments=tuple(attachments),
        tool_calls=_tool_calls(fields, block_calls or _items(extra.get("tool_calls"))),
        tool_call_id=_first(fields, "tool_call_id"),
        failed=fields.get("status") == "error",
        model=_first(metadata, "model_name", "model"),
        tokens=_usage(_fields(fields.get("usage_metadata") or metadata.get("token_usage"))),
    )


def streamed_message(
    id: str, node: str, text: str, reasoning: str, tool_calls: Sequence[tuple[str, str]]
) -> ChatMessage:
    """A reply that is still arriving. Each tool call is a name and the text of its arguments so far."""
    calls = tuple(ToolCall("", name, args) for name, args in tool_calls)
    return ChatMessage(
        id=id, role=ASSISTANT, text=text, reasoning=reasoning, tool_calls=calls, node=node, streaming=True
    )


def _role(fields: _Fields) -> str:
    if role := _first(fields, "role"):
        return _ROLES.get(role, role)
    # The type of a chunk is its class's name.
    return _ROLES.get(_first(fields, "type").removesuffix("MessageChunk").lower(), "")


def _blocks(content: Value) -> Iterator[_Fields]:
    for block in content if isinstance(content, list | tuple) else [content]:
        if isinstance(block, dict):
            yield block
        elif block is not None:
            yield {"text": block if isinstance(block, str) else preview(block, Mask())}


def _reasoning(fields: _Fields) -> str:
    nested = _fields(fields.get("reasoning") or fields.get("reasoning_content"))
    summary = _items(fields.get("summary") or nested.get("summary"))
    return (
        _first(fields, "reasoning", "thinking", "reasoning_content")
        or _first(nested, "text")
        or "\n\n".join(_first(_fields(part), "text") for part in summary)
    )


def _image(block: _Fields) -> Image | None:
    source = _fields(block.get("source") or block.get("image_url")) or block
    if data := _first(source, "base64", "data"):
        return Image(base64=data)
    url = _first(source, "url", "image_url")
    if url.startswith("data:"):
        return Image(base64=url.partition(",")[2])
    return Image(url=url) if url else None


def _label(block: _Fields) -> str:
    if block.get("type") == "non_standard":
        block = _fields(block.get("value"))
    if not (kind := _first(block, "type")):
        return preview(block, Mask())
    details = block | _fields(block.get(kind)) | _fields(block.get("source"))
    detail = _first(details, "title", "filename", "name", "mime_type", "media_type", "file_id", "url")
    return f"{kind}: {detail}" if detail else kind


def _tool_calls(fields: _Fields, provider_calls: Sequence[Value]) -> tuple[ToolCall, ...]:
    """LangChain repeats a provider's own form of the calls in its fields, so those come first."""
    calls = [_tool_call(_fields(call)) for call in _items(fields.get("tool_calls"))]
    calls += [_tool_call(_fields(call), invalid=True) for call in _items(fields.get("invalid_tool_calls"))]
    return tuple(calls or (_tool_call(_fields(call)) for call in provider_calls))


def _tool_call(call: _Fields, *, invalid: bool = False) -> ToolCall:
    body = _fields(call.get("function")) or call
    args: Value = next((body[key] for key in ("args", "arguments", "input") if body.get(key) is not None), {})
    error = ""
    if invalid or call.get("type") == "invalid_tool_call":
        error = _first(call, "error") or "The arguments could not be parsed."
    elif isinstance(args, str):
        with suppress(JsonError):
            args = parse_json(args)
    return ToolCall(_first(call, "call_id", "id"), _first(body, "name"), args, error)


def _usage(usage: _Fields) -> Usage | None:
    def number(*keys: str) -> int:
        return next((usage[key] for key in keys if isinstance(usage.get(key), int)), 0)

    sent, received = number("input_tokens", "prompt_tokens"), number("output_tokens", "completion_tokens")
    total = number("total_tokens") or sent + received
    return Usage(sent, received, total) if total else None


def _first(fields: _Fields, *keys: str) -> str:
    """The first text that is held under one of `keys`."""
    for key in keys:
        if text := _string(fields.get(key)):
            return text
    return ""


def _string(value: Value) -> str:
    return value if isinstance(value, str) else ""


def _fields(value: Value) -> _Fields:
    return value if isinstance(value, dict) else {}


def _items(value: Value) -> Sequence[Value]:
    return value if isinstance(value, list | tuple) else ()
