"""Describes what each node of one graph can do, from its source and its wiring."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from langchain_core.runnables import RunnableBinding, RunnableLambda
from langgraph._internal._runnable import RunnableCallable
from langgraph.graph import StateGraph
from pydantic import BaseModel

from .definitions import Callee, callee_of
from .description import END, START, Behaviour, Join, Router, StateUse
from .names import node_id
from .sources import span_of, uses_goto
from .state_flow import state_use

Builder = StateGraph[Any, Any, Any, Any]


def behaviours(builder: Builder, owner: str) -> Iterator[Behaviour]:
    successors: defaultdict[str, list[str]] = defaultdict(list)
    for source, target in sorted(builder.edges):
        if target != END:
            successors[source].append(node_id(owner, target))
    for name in (START, *builder.nodes):
        spec = builder.nodes.get(name)
        schema = spec.input_schema if spec else builder.state_schema
        yield Behaviour(
            node_id(owner, name),
            _use(builder, spec.runnable, schema) if spec else StateUse(),
            tuple(_router(builder, *each, schema) for each in builder.branches.get(name, {}).items()),
            tuple(successors[name]),
            spec is not None and bool(successors[name]) and _goes_to_end(spec.runnable),
        )


def joins(builder: Builder, owner: str) -> Iterator[Join]:
    for sources, target in sorted(builder.waiting_edges):
        if target != END:
            yield Join(tuple(node_id(owner, source) for source in sources), node_id(owner, target))


def _router(builder: Builder, name: str, branch: Any, inherited: Any) -> Router:
    return Router(
        name,
        _use(builder, branch.path, branch.input_schema or inherited),
        span_of(branch.path),
        tuple(str(getattr(answer, "value", answer)) for answer in branch.ends or ()),
        branch.input_schema is None,
    )


def _use(builder: Builder, runnable: Any, schema: Any) -> StateUse:
    if getattr(getattr(runnable, "func", None), "__qualname__", "") == "tools_condition":
        use = StateUse(reads=("messages",))
    elif hasattr(runnable, "tools_by_name"):
        use = StateUse(
            reads=(getattr(runnable, "_messages_key", "messages"),), escapes=_shows_state(runnable)
        )
    else:
        is_model = isinstance(schema, type) and issubclass(schema, BaseModel)
        use = state_use(_callee(runnable), builder.channels | builder.managed, gets_copies=is_model)
    seen = builder.schemas.get(schema, builder.channels)
    return replace(use, unseen=tuple(key for key in builder.channels if key not in seen))


def _shows_state(tool_node: Any) -> bool:
    injected = getattr(tool_node, "_injected_args", None)
    is_wrapped = any(getattr(tool_node, name, None) for name in ("_wrap_tool_call", "_awrap_tool_call"))
    return injected is None or is_wrapped or any(each.state or each.runtime for each in injected.values())


def _callee(runnable: Any) -> Callee | None:
    if isinstance(runnable, RunnableBinding):
        return _callee(runnable.bound)
    if not isinstance(runnable, RunnableCallable | RunnableLambda):
        return None
    return callee_of(getattr(runnable, "func", None) or getattr(runnable, "afunc", None))


def _goes_to_end(runnable: Any) -> bool:
    callee = _callee(runnable)
    if callee is None or not uses_goto(runnable):
        return False
    names = (each for each in callee.definition.nodes if isinstance(each, ast.Name | ast.Constant))
    return any(callee.text_of(each) == END for each in names)
