"""What rules ask about values."""

import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeGuard

from inspector.model.equality import fingerprint, same, strangers
from inspector.model.messages import REMOVE, as_list, is_message, parse_message
from inspector.model.values import Record, Text, Value

_SENTENCE_WORDS = 4
_SENTENCE_WIDTH = 18
_SENTENCE_ENDS = tuple(".!?。！？")
# Scripts that put no spaces between words, with the letters that a word has on average.
_UNSPACED = {
    "CJK": 2,
    "HIRAGANA": 3,
    "KATAKANA": 3,
    "THAI": 4,
    "LAO": 4,
    "KHMER": 4,
    "MYANMAR": 3,
    "TIBETAN": 3,
}


def is_number(value: Value) -> TypeGuard[int | float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_map(value: Value) -> TypeGuard[dict[Value, Value]]:
    """A plain dictionary, whose keys come and go, rather than an object's fields."""
    return isinstance(value, dict) and (not isinstance(value, Record) or "dict" in value.type_name.lower())


def is_sentence(value: Value) -> bool:
    """Rather than a label, in any script."""
    if not isinstance(value, str) or isinstance(value, Text):
        return False
    text = value[:200].strip()
    letters = [_UNSPACED.get(unicodedata.name(each, " ").split(" ")[0], 0) for each in text]
    spaced = "".join(" " if per_word else each for each, per_word in zip(text, letters, strict=True))
    words = sum(1 / per_word for per_word in letters if per_word)
    words += sum(any(map(str.isalnum, word)) for word in spaced.split())
    width = sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)
    is_closed = text.endswith(_SENTENCE_ENDS) and not text.endswith("...")
    if is_closed:
        return words >= _SENTENCE_WORDS - 1 and width >= _SENTENCE_WIDTH * 2 // 3
    return words >= _SENTENCE_WORDS and width >= _SENTENCE_WIDTH


def missing_items(old: Value, new: Value) -> Value:
    """What a list or a dictionary held that `new` lacks, in the same form. None for any other value."""
    if isinstance(old, list):
        others = new if isinstance(new, list) else [new]
        return [old[index] for index in strangers(old, others, True)]
    if is_map(old):
        return {key: item for key, item in old.items() if not (isinstance(new, dict) and key in new)}
    return None


def tally(items: Iterable[Value]) -> Counter[Hashable]:
    return Counter(map(likeness, items))


def likeness(item: Value) -> Hashable:
    """A message is the same one whether it is a pair, a dictionary or an object."""
    if not is_message(item):
        return fingerprint(item)
    message = parse_message(item)
    return message.role, message.text, message.tool_call_id, tuple(call.id for call in message.tool_calls)


def alike(one: Value, other: Value) -> bool:
    return same(one, other, ignore_volatile=True)


def holds_removal(value: Value) -> bool:
    return any(isinstance(each, dict) and each.get("type") == REMOVE for each in as_list(value))
