"""Whether a graph must run with `astream`, or may run with the faster `stream`."""

import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from langchain_core.runnables.config import run_in_executor
from langgraph.pregel import Pregel

from .anatomy import routers, runnables, subgraph_of
from .description import START

_WRAPPERS = ("wrap_model_call", "wrap_tool_call")


def needs_async(graph: Pregel[Any]) -> bool:
    """Async serves nearly every graph, so sync is chosen only where it is proven safe, or required."""
    modes = set(_modes(graph))
    return "async" in modes or ("either" in modes and "sync" not in modes)


def _modes(graph: Pregel[Any]) -> Iterator[str]:
    for name, runnable in {START: None, **runnables(graph)}.items():
        if inner := subgraph_of(graph, name):
            yield from _modes(inner)
        for each in (runnable, *(router.path for router in routers(graph, name).values())):
            if not isinstance(each, Pregel | None):
                yield from _runnable_modes(each)


def _runnable_modes(runnable: Any) -> Iterator[str]:
    function, coroutine = getattr(runnable, "func", None), getattr(runnable, "afunc", None)
    if isinstance(coroutine, partial) and coroutine.func is run_in_executor:
        return
    yield "async" if coroutine and not function else "either"
    for tool in getattr(runnable, "tools_by_name", {}).values():
        if getattr(tool, "coroutine", None) and not getattr(tool, "func", None):
            yield "async"
    # An agent's middleware raises in the mode for which it defines no wrapper.
    for middleware in _middleware([function, getattr(runnable, "_wrap_tool_call", None)]):
        own = {
            name
            for cls in type(middleware).__mro__
            if cls.__name__ != "AgentMiddleware"
            for name in vars(cls)
        }
        for wrapper in _WRAPPERS:
            if (wrapper in own) != (f"a{wrapper}" in own):
                yield "sync" if wrapper in own else "async"


def _middleware(pending: list[Any]) -> Iterator[Any]:
    """Agents keep wrapping middleware only in the closures of their nodes."""
    seen: set[int] = set()
    while pending:
        value = pending.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if any(cls.__name__ == "AgentMiddleware" for cls in type(value).__mro__):
            yield value
        elif inspect.ismethod(value):
            pending.append(value.__self__)
        elif isinstance(value, list | tuple):
            pending.extend(value[:100])
        elif inspect.isfunction(value):
            pending.append(getattr(value, "__wrapped__", None))
            for cell in value.__closure__ or ():
                with suppress(ValueError):
                    pending.append(cell.cell_contents)
