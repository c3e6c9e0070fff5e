"""Which values are secrets, and how they are hidden."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from inspector.model.values import Secret, Value

MASK = "••••••••"

_SECRET_NAME = re.compile(
    r"(api|access|private|secret|signing|encryption|licen[cs]e|subscription)[_-]?key$"
    r"|(access|auth|api|bearer|refresh|session|bot)[_-]?token$"
    r"|(secret|password|passwd|passphrase|authorization|credentials?)$",
    re.IGNORECASE,
)
# In a graph's state "token" and "key" are as often a word or an index, so the value must look the part.
_AMBIGUOUS_NAME = re.compile(r"(token|[_-]key|[_-]pat)$", re.IGNORECASE)
_OPAQUE = re.compile(r"(?=.*\d)[\w.+/=~-]{20,}$", re.ASCII)
_URL_PASSWORD = re.compile(r"(://[^\s:/@]{0,200}:)[^\s/@]{1,200}(?=@)")
_PROVIDER_KEY = re.compile(r"\b(?:sk-|lsv2_|tvly-|gh[ps]_|xox[bp]-)(?=[\w-]{0,60}\d)[\w-]{16,}", re.ASCII)
# Hiding every occurrence of a shorter secret would garble ordinary text.
_SHORTEST_SEARCHED = 8


def is_secret(name: object, value: Value) -> bool:
    """Whether a value that a graph holds under this name is a secret."""
    if isinstance(value, Secret):
        return True
    if not (isinstance(name, str) and isinstance(value, str) and value):
        return False
    is_certain, is_doubtful = _judged(name)
    return is_certain or (is_doubtful and bool(_OPAQUE.match(value)))


@lru_cache(maxsize=1024)
def _judged(name: str) -> tuple[bool, bool]:
    """The records of a long list all have the same names."""
    return bool(_SECRET_NAME.search(name)), bool(_AMBIGUOUS_NAME.search(name))


def is_secret_setting(name: str, value: Value = "?") -> bool:
    """The same for a variable or context value, where a doubtful name counts. A name alone can be judged."""
    if not (isinstance(value, str) and value):
        return False
    return bool(
        _SECRET_NAME.search(name)
        or name.lower().endswith("token")
        or name.endswith("_KEY")
        or is_secret(name, value)
        or _URL_PASSWORD.search(value)
        or _PROVIDER_KEY.search(value)
    )


def secret_settings(
    settings: Value, path: tuple[str | int, ...] = ()
) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """The path and text of each secret in nested settings."""
    if isinstance(settings, dict | list):
        for name, value in settings.items() if isinstance(settings, dict) else enumerate(settings):
            if is_secret_setting(str(name), value):
                yield (*path, name), value
            else:
                yield from secret_settings(value, (*path, name))


@dataclass(frozen=True)
class Mask:
    """Hides secrets by their name, type or shape, and `known` ones wherever they occur."""

    known: frozenset[str] = frozenset()
    reveal: bool = False

    def knowing(self, secrets: Iterable[str]) -> "Mask":
        return Mask(self.known.union(s for s in secrets if len(s) >= _SHORTEST_SEARCHED), self.reveal)

    def hides(self, name: object, value: Value) -> bool:
        return not self.reveal and is_secret(name, value)

    def text(self, text: str) -> str:
        if self.reveal or len(text) < _SHORTEST_SEARCHED:
            return text
        for secret in self._longest_first:
            text = text.replace(secret, MASK)
        if "://" in text:
            text = _URL_PASSWORD.sub(rf"\1{MASK}", text)
        return _PROVIDER_KEY.sub(MASK, text) if "-" in text or "_" in text else text

    @cached_property
    def _longest_first(self) -> list[str]:
        return sorted(self.known, key=len, reverse=True)
