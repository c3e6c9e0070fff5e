"""The state at a step, as every store hands it out."""

from collections.abc import Callable, Iterator, Mapping
from typing import Generic, TypeVar

from inspector.model.history import Step
from inspector.model.values import Value
from inspector.probe.description import START

Reference = TypeVar("Reference")


class LazyState(Mapping[str, Value], Generic[Reference]):
    """It keeps no value, so that holding many states takes little memory. `load` has the cache."""

    def __init__(
        self, step: Step, references: Mapping[str, Reference], load: Callable[[Reference], Value]
    ) -> None:
        self._references, self._load = dict(references), load
        # An input that has yet to be applied is no key.
        if any(node.endswith(START) for node in step.next):
            self._references.pop(START, None)

    def __getitem__(self, key: str) -> Value:
        return self._load(self._references[key])

    def __contains__(self, key: object) -> bool:
        return key in self._references

    def __iter__(self) -> Iterator[str]:
        return iter(self._references)

    def __len__(self) -> int:
        return len(self._references)
