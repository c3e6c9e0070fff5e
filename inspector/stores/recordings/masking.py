"""Takes the secrets out of a recording, whose reader has no other mask to hide them with."""

import re
from functools import cache

from inspector.model.secrets import MASK, Mask, is_secret
from inspector.stores.recordings.records import Json, Word

# As in `api_key = "…"`, `api_key: str = "…"` and `"api_key": "…"`.
_NAMED_TEXT = re.compile(
    r"""\b(?P<name>[\w-]{1,80})["'\]]{0,2}\ ?(?::\ ?[\w.]{1,40}\ ?=|[=:])\ ?"""
    r"""(?:Secret\w+\()?b?(?P<quote>["'])(?P<text>[^"'\n]{1,500})(?P=quote)""",
    re.VERBOSE,
)


def secrets_in_source(source: str) -> set[str]:
    """Only those with a digit, since a word such as "password" would be hidden wherever it occurs."""
    named = (each["text"] for each in _NAMED_TEXT.finditer(source) if is_secret(each["name"], each["text"]))
    return {text for text in named if any(map(str.isdigit, text))}


def masked(stored: Json, mask: Mask) -> Json:
    """Every text but the names of fields. Tracebacks and tools' results quote code and JSON too."""
    hide = cache(lambda text: _NAMED_TEXT.sub(_hidden, mask.text(text)))

    def walk(item: Json) -> Json:
        if isinstance(item, str):
            return str(item) if isinstance(item, Word) else hide(item)
        if isinstance(item, dict):
            return {name: walk(each) for name, each in item.items()}
        return list(map(walk, item)) if isinstance(item, list | tuple) else item

    return walk(stored)


def _hidden(found: re.Match[str]) -> str:
    if not is_secret(found["name"], found["text"]):
        return found[0]
    return found.string[found.start() : found.start("text")] + MASK + found["quote"]
