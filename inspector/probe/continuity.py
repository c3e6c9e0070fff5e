"""Makes a pause of ours invisible to the graph.

To LangGraph, going on is a new call: it gets a new budget of steps, which `RemainingSteps` shows, and starts
with its `UntrackedValue` keys empty.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from weakref import WeakValueDictionary

from langgraph.channels import UntrackedValue
from langgraph.pregel._loop import PregelLoop

from . import names
from .saving_inline import save_inline

# By namespace and key.
Untracked = dict[str, dict[str, Any]]

_applied: ContextVar["Continuity"] = ContextVar("continuity")


class Continuity:
    def __init__(self, untracked: Untracked, *, keeps_budget: bool) -> None:
        """`untracked` is what the branch's last run in this process left, and is updated in place."""
        self._untracked = untracked
        self._keeps_budget = keeps_budget
        self._with_untracked: dict[str, PregelLoop] = {}
        # By namespace, each for as long as LangGraph holds it.
        self.loops: WeakValueDictionary[str, PregelLoop] = WeakValueDictionary()

    @contextmanager
    def applied(self) -> Iterator[None]:
        """To the graphs that this context runs, and to no others of the process."""
        token = _applied.set(self)
        try:
            yield
        finally:
            _applied.reset(token)
            self._untracked.clear()
            for namespace, loop in self._with_untracked.items():
                channels = ((key, loop.channels[key]) for key in _untracked_keys(loop))
                self._untracked[namespace] = {
                    key: each.get() for key, each in channels if each.is_available()
                }

    def _on_start(self, loop: PregelLoop) -> None:
        namespace, configurable = "|".join(loop.checkpoint_ns), loop.config["configurable"]
        if names.STREAM_KEY not in configurable:
            return
        save_inline(loop)
        goes_on = bool(loop.checkpoint["channel_versions"]) and configurable.get(
            names.RESUMING_KEY, loop.input is None
        )
        if goes_on and self._keeps_budget:
            loop.stop = loop.checkpoint_metadata.get(names.LAST_STEP, loop.stop)  # type: ignore[assignment]
        self.loops[namespace] = loop
        for key in _untracked_keys(loop):
            self._with_untracked[namespace] = loop
            if goes_on and self._keeps_budget and key in self._untracked.get(namespace, {}):
                loop.channels[key].update([self._untracked[namespace][key]])
            elif goes_on and key in loop.checkpoint["channel_versions"]:
                print(
                    f"Graph Inspector: {key!r} is an UntrackedValue, so it is empty from here on.",
                    file=sys.stderr,
                )


def _untracked_keys(loop: PregelLoop) -> list[str]:
    return [key for key, spec in loop.specs.items() if isinstance(spec, UntrackedValue)]


_original = PregelLoop._first


def _first(loop: PregelLoop, **options: Any) -> Any:
    if continuity := _applied.get(None):
        continuity._on_start(loop)
    return _original(loop, **options)


PregelLoop._first = _first  # type: ignore[method-assign, assignment]
