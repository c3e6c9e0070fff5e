"""Inputs: those that a chat message stands for, examples, and short names."""

from inspector.model.messages import is_message, parse_message
from inspector.model.rendering import preview
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.probe.description import GraphDescription

_LONGEST = 80


def chat_input(key: str, text: str) -> Value:
    return {key: [{"role": "user", "content": text}]}


def chat_text(given: Value, key: str | None) -> str | None:
    """The message, if that is all there is to an input."""
    match given:
        case dict() if len(given) == 1 and key in given:
            match given[key]:
                case [{"role": "user", "content": str(text), **others}] if not others:
                    return text
    return None


def example_inputs(description: GraphDescription) -> list[Value]:
    """From the `examples` of the input schema's fields."""
    properties = description.input_schema.get("properties", {})
    examples = {
        key: each["examples"] for key, each in properties.items() if isinstance(each.get("examples"), list)
    }
    inputs: list[Value] = []
    for index in range(max(map(len, examples.values()), default=0)):
        inputs.append({})
        for key, values in examples.items():
            value = values[index % len(values)] if values else None
            inputs[-1] |= (
                chat_input(key, value)
                if key == description.chat_key and isinstance(value, str)
                else {key: value}
            )
    return inputs


def input_title(given: Value, mask: Mask) -> str:
    """The words of an input's last message, or else its values."""
    values = given if isinstance(given, dict) else {}
    for key, value in values.items():
        last = value[-1] if isinstance(value, list) and value else value
        if is_message(last) or (key == "messages" and isinstance(last, str)):
            text = last if isinstance(last, str) else parse_message(last).text
            if words := mask.text(text[:1000]).split():
                return " ".join(words)[:_LONGEST]
    title = ", ".join(
        f"{key}: {preview(value, mask, key, _LONGEST)}" for key, value in list(values.items())[:8]
    )
    title = title or ("No input" if given == {} else preview(given, mask, width=_LONGEST))
    return title[:_LONGEST].encode(errors="replace").decode()
