"""Graph Inspector: a desktop debugger for LangGraph."""

import sys
from typing import TypeVar

__all__ = ["watch"]

_Graph = TypeVar("_Graph")


def watch(graph: _Graph, name: str | None = None, *, window: bool = True) -> _Graph:
    """A copy of a compiled graph that behaves the same, and whose runs are recorded and shown live.

    With `window=False`, or GRAPH_INSPECTOR_WINDOW=0 in the environment, they are only recorded.
    """
    # The window has loaded this script as a project, and records its runs already.
    if "_graph_inspector_probe" in sys.modules:
        return graph

    from inspector.watching.program import watch_from

    watched: _Graph = watch_from(sys._getframe(1), graph, name, window=window)
    return watched
