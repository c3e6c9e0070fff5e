"""JSON makes every key a string. Both sides name keys alike, so that an edit finds its key again."""

from collections.abc import Container


def key_name(key: object, mapping: Container[object]) -> str:
    """Beside the key "1", the key 1 is "1 (int)"."""
    name = str(key)
    while not isinstance(key, str) and name in mapping:
        name += f" ({type(key).__name__})"
    return name
