"""What kind of channel holds a key, and what the source of its reducer does."""

import ast
import operator
from collections.abc import Iterator
from typing import Any

from .anatomy import reducer_of
from .definitions import Definition, called_name, callee_of
from .description import ChannelKind, ReducerHabit, StateKey
from .sources import span_of
from .value_flow import MUTATORS

_CHANNELS: dict[str, ChannelKind] = {
    "LastValue": "value",
    "BinaryOperatorAggregate": "reducer",
    "DeltaChannel": "delta",
    "EphemeralValue": "passing",
    "Topic": "topic",
}
_KNOWN: tuple[tuple[Any, ReducerHabit], ...] = (
    (max, "compares"),
    (min, "compares"),
    (operator.iadd, "mutates"),
    (operator.iconcat, "mutates"),
)


def state_key(name: str, owner: str, channel: Any, *, is_output: bool) -> StateKey:
    kind, reducer = _CHANNELS.get(type(channel).__name__, "other"), reducer_of(channel)
    if reducer is None:
        return StateKey(name, owner, None, kind, is_output=is_output)
    callee = callee_of(reducer)
    habits = [habit for known, habit in _KNOWN if reducer is known]
    if callee and len(callee.parameters) > 1:
        habits += _habits(callee.definition, callee.parameters[0])
    title = getattr(reducer, "__name__", type(reducer).__name__).lstrip("_")
    return StateKey(name, owner, title, kind, span_of(reducer) if callee else None, tuple(habits), is_output)


def _habits(definition: Definition, old: str) -> Iterator[ReducerHabit]:
    if all(_only_passes(definition, use) for use in definition.loads.get(old, ())) and not any(
        isinstance(node, ast.AugAssign) for node in definition.nodes
    ):
        yield "keeps"
    if any(isinstance(node, ast.BoolOp) for node in definition.nodes):
        yield "either"
    if any(map(_ranks, definition.nodes)):
        yield "compares"
    if any(map(_changes, definition.nodes)):
        yield "mutates"


def _only_passes(definition: Definition, node: ast.AST) -> bool:
    """The old value is returned as it is, or asked whether it is empty."""
    parent = definition.parents[node]
    if isinstance(parent, ast.Compare):
        return all(
            each is node or isinstance(each, ast.Constant) for each in (parent.left, *parent.comparators)
        )
    if isinstance(parent, ast.IfExp | ast.BoolOp | ast.UnaryOp):
        return _only_passes(definition, parent)
    return isinstance(parent, ast.Return | ast.Lambda | ast.If)


def _ranks(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return called_name(node) in ("max", "min", "sorted")
    return isinstance(node, ast.Lt | ast.LtE | ast.Gt | ast.GtE)


def _changes(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return called_name(node) in MUTATORS
    return isinstance(node, ast.AugAssign) or (
        isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
    )
