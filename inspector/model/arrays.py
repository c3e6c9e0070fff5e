"""NumPy arrays as plain values, read without NumPy."""

import math
import struct
from collections.abc import Sequence

from inspector.model.values import Value, tagged

# An item takes many times more memory as a Python value.
MOST_ITEMS, MOST_DIMENSIONS = 1_000_000, 8
# By NumPy's code for a type: its name, and its format for `struct`.
_NUMBERS = {
    "b1": ("bool", "?"),
    "i1": ("int8", "b"),
    "i2": ("int16", "h"),
    "i4": ("int32", "i"),
    "i8": ("int64", "q"),
    "u1": ("uint8", "B"),
    "u2": ("uint16", "H"),
    "u4": ("uint32", "I"),
    "u8": ("uint64", "Q"),
    "f2": ("float16", "e"),
    "f4": ("float32", "f"),
    "f8": ("float64", "d"),
}


def array_of(dtype: str, shape: list[int], order: str, data: bytes) -> Value:
    """From what LangGraph stores. An array of another type, or a larger one, keeps its bytes as "data"."""
    code, is_big_endian = dtype[1:], dtype[0] == ">"
    name, number = _NUMBERS.get(code, (dtype, ""))
    fields: dict[str, Value] = {"dtype": name, "shape": shape}
    is_small = len(shape) <= MOST_DIMENSIONS and math.prod(max(each, 1) for each in shape) <= MOST_ITEMS
    items: Sequence[Value]
    if is_small and number:
        items = struct.unpack(f"{'>' if is_big_endian else '<'}{math.prod(shape)}{number}", data)
    elif is_small and code.startswith("U"):
        text, width = data.decode("utf-32-be" if is_big_endian else "utf-32-le", "replace"), int(code[1:])
        items = [text[at : at + width].rstrip("\0") for at in range(0, len(text), width)]
    else:
        return tagged(fields | {"data": data}, "ndarray")
    return tagged(fields | {"items": _nested(items, shape, order)}, "ndarray")


def _nested(items: Sequence[Value], shape: list[int], order: str) -> Value:
    if len(shape) < 2:
        return list(items) if shape else items[0]
    rows, size = shape[0], math.prod(shape[1:])
    parts = (items[at::rows] if order == "F" else items[at * size : (at + 1) * size] for at in range(rows))
    return [_nested(part, shape[1:], order) for part in parts]
