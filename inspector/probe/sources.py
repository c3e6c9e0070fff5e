"""Finds the code behind nodes, routers and tools."""

import ast
import inspect
from functools import partial
from typing import Any

from .definitions import Definition, definition_of
from .description import SourceSpan

_HOLDERS = ("func", "afunc", "coroutine", "bound")


def function_of(runnable: Any) -> Any:
    """The user's function or class, out of LangGraph's wrappers."""
    for _ in range(10):
        if isinstance(runnable, partial):
            runnable = runnable.func
        elif inspect.isroutine(runnable):
            return inspect.unwrap(runnable)
        elif inner := next(filter(None, map(getattr(runnable, "__dict__", {}).get, _HOLDERS)), None):
            runnable = inner
        else:
            break
    call = inspect.getattr_static(type(runnable), "__call__", None)
    return call if inspect.isfunction(call) else type(runnable)


def span_of(runnable: Any) -> SourceSpan | None:
    function = function_of(runnable)
    if definition := _definition(function):
        code = function.__code__
        last = definition.tree.end_lineno or code.co_firstlineno
        return SourceSpan(code.co_filename, code.co_firstlineno, last)
    try:
        lines, first = inspect.getsourcelines(function)
        return SourceSpan(inspect.getfile(function), first, first + len(lines) - 1)
    except (OSError, TypeError, SyntaxError):
        return None


def uses_goto(runnable: Any) -> bool:
    keywords = ({keyword.arg for keyword in call.keywords} for call in _calls(runnable))
    return any("goto" in each and "graph" not in each for each in keywords)


def send_targets(runnable: Any) -> set[str | None]:
    """The nodes that its `Send` calls name. None stands for a name that is computed."""
    targets: set[str | None] = set()
    for call in _calls(runnable):
        if ast.unparse(call.func).rpartition(".")[2] == "Send":
            given = [*call.args, *(keyword.value for keyword in call.keywords if keyword.arg == "node")]
            targets.update(str(each.value) if isinstance(each, ast.Constant) else None for each in given[:1])
    return targets


def _calls(runnable: Any) -> list[ast.Call]:
    definition = _definition(function_of(runnable))
    return [each for each in definition.nodes if isinstance(each, ast.Call)] if definition else []


def _definition(function: Any) -> Definition | None:
    code = getattr(function, "__code__", None)
    return definition_of(code) if code else None
