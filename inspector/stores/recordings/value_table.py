"""Values as a table in which each is stored once. An entry refers to earlier ones by their places."""

import math
from collections.abc import Hashable
from functools import lru_cache
from itertools import chain, takewhile
from operator import is_

from inspector.model.decoding import MOST_BYTES, MOST_LEVELS
from inspector.model.secrets import MASK, is_secret
from inspector.model.values import Secret, Unreadable, Value, tagged
from inspector.stores.recordings.records import Json

# A longer list is stored as pieces of this length, which the same list at other steps shares.
_PIECE = 32
# JavaScript rounds larger ones.
_LARGEST_EXACT = 2**53
_MOST_REMEMBERED_ITEMS = 500_000
_ITEM_BYTES = 8
_CONTAINERS = ("list", "tuple", "dict", "pieces")
_LEAVES = {
    "text": str,
    "bytes": lambda text: text.encode("latin-1", errors="replace"),
    "int": int,
    "float": float,
    "secret": lambda number: Secret(f"{MASK} {number}"),
    "unreadable": Unreadable,
}


class TableWriter:
    """A value that is a secret by its name or type is left out, and only its number is stored."""

    def __init__(self) -> None:
        self.entries: list[Json] = []
        # The texts that were left out. They may also occur inside other values.
        self.secrets: set[str] = set()
        self._places: dict[Hashable, int] = {}
        self._numbers: dict[str, int] = {}
        # By the identity of the value, which is held so that its identity stays its own.
        self._recent: dict[int, tuple[int, Value]] = {}
        self._recent_items = 0
        # By name, the latest long list and its pieces.
        self._lists: dict[object, tuple[list[Value], list[int]]] = {}

    def add(self, value: Value, name: object = None) -> int:
        if known := self._recent.get(id(value)):
            return known[0]
        if not isinstance(value, dict | list | tuple):
            return self._secret(value) if is_secret(name, value) else self._leaf(value)
        places: list[int] = []
        if isinstance(value, dict):
            kind = "dict"
            for key, item in value.items():
                # A schema's default, or an `Overwrite`'s value, goes by the name that it is under.
                places += self.add(key), self.add(item, name if key in ("default", "value") else key)
        elif isinstance(value, list) and len(value) > _PIECE:
            kind, places = "pieces", self._pieces(value, name)
        else:
            kind, places = "tuple" if isinstance(value, tuple) else "list", list(map(self.add, value))
        place = self._entry(kind, tuple(places), getattr(value, "type_name", None))
        self._recent_items += len(value) + 1
        if self._recent_items > _MOST_REMEMBERED_ITEMS:
            self._recent, self._recent_items = {}, 0
        self._recent[id(value)] = place, value
        return place

    def _pieces(self, items: list[Value], name: object) -> list[int]:
        """A list mostly starts with the very items that it had at the step before."""
        before, places = self._lists.get(name, ([], []))
        kept = sum(takewhile(bool, map(is_, before, items))) // _PIECE
        places = places[:kept] + [
            self._entry("list", tuple(map(self.add, items[at : at + _PIECE])))
            for at in range(kept * _PIECE, len(items), _PIECE)
        ]
        self._lists[name] = items, places
        return places

    def _secret(self, value: Value) -> int:
        """Numbered, so that a secret that changes is still seen to change."""
        content = value.value if isinstance(value, Secret) else value
        text = content.decode("latin-1") if isinstance(content, bytes) else str(content)
        self.secrets.add(text)
        return self._entry("secret", self._numbers.setdefault(text, len(self._numbers) + 1))

    def _leaf(self, value: Value) -> int:
        if isinstance(value, Unreadable):
            return self._entry("unreadable", value.reason)
        if isinstance(value, bytes):
            # As text, so that secrets are found in it like anywhere else.
            return self._entry("bytes", value.decode("latin-1"))
        if hasattr(value, "type_name"):
            return self._entry("text", str(value), value.type_name)
        if isinstance(value, float) and not math.isfinite(value):
            return self._entry("float", str(value))
        if isinstance(value, int) and abs(value) > _LARGEST_EXACT:
            return self._entry("int", str(value))
        # 1, 1.0 and True are equal, and so are 0.0 and -0.0.
        return self._place(value if isinstance(value, str) else (repr(value),), value)

    def _entry(self, kind: str, content: Hashable, type_name: str | None = None) -> int:
        entry = {kind: content} if type_name is None else {kind: content, "type": type_name}
        return self._place((kind, content, type_name), entry)

    def _place(self, key: Hashable, entry: Json) -> int:
        place = self._places.setdefault(key, len(self.entries))
        if place == len(self.entries):
            self.entries.append(entry)
        return place


class TableReader:
    """Raises `ValueError`, `TypeError` or `LookupError` for a table that is not well formed."""

    def __init__(self, entries: Json) -> None:
        self._entries = entries
        self._values: dict[int, Value] = {}
        # Each step of a long chat has a long list of its own.
        self._joined = lru_cache(64)(self._build)
        sizes: list[int] = []
        levels: list[int] = []
        for place, entry in enumerate(entries):
            kind, content = _opened(entry)
            parts = content if kind in _CONTAINERS else ()
            if kind in _CONTAINERS:
                self._check(kind, parts)
            else:
                self._values[place] = self._build(place)
            # Sharing lets a few entries stand for a value that no memory could show.
            own = _ITEM_BYTES + (len(content) if isinstance(content, str) else 0)
            sizes.append(min(own + sum(map(sizes.__getitem__, parts)), 2 * MOST_BYTES))
            levels.append(1 + max(map(levels.__getitem__, parts), default=0))
            if sizes[-1] >= 2 * MOST_BYTES or levels[-1] > MOST_LEVELS:
                self._values[place] = Unreadable("too large, or nested too deeply")

    def get(self, place: Json) -> Value:
        if place not in self._values:
            if not (type(place) is int and 0 <= place < len(self._entries)):
                return Unreadable("missing from the recording")
            if "pieces" in self._entries[place]:
                return self._joined(place)
            self._values[place] = self._build(place)
        return self._values[place]

    def _check(self, kind: str, parts: Json) -> None:
        fits = isinstance(parts, list) and min(parts, default=0) >= 0
        if kind == "pieces":
            fits = fits and all(_opened(self._entries[part])[0] == "list" for part in parts)
        if not fits or (kind == "dict" and len(parts) % 2):
            raise ValueError(kind)

    def _build(self, place: int) -> Value:
        entry = self._entries[place]
        kind, content = _opened(entry)
        if not kind:
            return content
        if kind in _LEAVES:
            value = _LEAVES[kind](str(content))
        elif kind == "dict":
            items = list(map(self.get, content))
            value = dict(zip(map(_as_key, items[::2]), items[1::2], strict=True))
        elif kind == "pieces":
            value = list(chain.from_iterable(map(self.get, content)))
        else:
            value = (tuple if kind == "tuple" else list)(map(self.get, content))
        return tagged(value, str(entry["type"])) if "type" in entry else value


def _opened(entry: Json) -> tuple[str, Json]:
    """Its kind, which is "" for a plain value, and its content."""
    if isinstance(entry, list):
        raise TypeError(entry)
    if not isinstance(entry, dict):
        return "", entry
    for kind, content in entry.items():
        if kind in _CONTAINERS or kind in _LEAVES:
            return kind, content
    return "unreadable", "in a form that this release does not know"


def _as_key(value: Value) -> Hashable:
    if isinstance(value, list | tuple):
        return tuple(map(_as_key, value))
    return str(value) if isinstance(value, dict) else value
