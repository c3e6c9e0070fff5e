"""Conditions on a state, such as `len(messages) < len(prev.messages)`. They run no code but their own."""

import ast
import json
import operator
import time
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import simpleeval  # type: ignore[import-untyped]

from inspector.model.diff import ABSENT
from inspector.model.errors import UserError
from inspector.model.rendering import to_json
from inspector.model.secrets import MASK, Mask
from inspector.model.selectors import select
from inspector.model.values import Secret, Unreadable, Value

PREVIOUS = "prev"

_LONGEST = 1000
_MOST_SECONDS = 0.2
_LARGEST_NUMBER = 1e100
_TEXT_METHODS = ("lower", "upper", "strip", "startswith", "endswith", "count", "split")
_FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{each.__name__: each for each in (len, any, all, min, max, abs, int, float, bool, sorted, set, list)},
    "sum": lambda numbers: sum(numbers),
}
_SYNTAX = (
    *(ast.Name, ast.Constant, ast.Attribute, ast.Subscript, ast.Slice, ast.Call, ast.Compare, ast.IfExp),
    *(ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.List, ast.Tuple, ast.Set, ast.Dict),
    *(ast.ListComp, ast.GeneratorExp, ast.comprehension, ast.expr_context, ast.boolop, ast.cmpop),
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Not, ast.USub, ast.UAdd),
)


class _Missing:
    """What is not in the state. It is false, equals nothing, and spreads through whatever is made of it."""

    def __bool__(self) -> bool:
        return False

    def __iter__(self) -> Any:
        return iter(())


class Condition:
    def __init__(self, text: str) -> None:
        if len(text) > _LONGEST:
            raise UserError(f"A condition may have at most {_LONGEST:,} characters.")
        try:
            with warnings.catch_warnings(action="ignore"):
                self._tree = ast.parse(text.strip(), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise UserError(f"Not a path or a condition: {getattr(error, 'msg', error)}.") from None
        nodes = list(ast.walk(self._tree))
        for node in nodes:
            _check(node)
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        names = [node for node in nodes if isinstance(node, ast.Name) and node not in called]
        local = {name.id for name in names if isinstance(name.ctx, ast.Store)} | {PREVIOUS}
        earlier = {
            node.attr
            for node in nodes
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) == PREVIOUS and node not in called
        }
        # The keys that it reads.
        self.keys = frozenset({name.id for name in names} - local | earlier)
        # Each lookup in it that has been tried, and whether that has ever found a value.
        self._found: dict[ast.expr, bool] = {}

    @property
    def never_found(self) -> str | None:
        """A part that has had no value in any state so far, and so may be misspelt."""
        return next((ast.unparse(node) for node, found in self._found.items() if not found), None)

    def holds(self, state: Mapping[str, Value], previous: Mapping[str, Value], mask: Mask) -> bool:
        """It says nothing of a state that has none of its keys, as a subgraph's may not."""
        if self.keys and not any(key in state or key in previous for key in self.keys):
            return False
        try:
            return bool(_Evaluator(state, previous, mask, self._found).eval("", self._tree))
        except UserError:
            raise
        except Exception as error:
            raise UserError(mask.text(f"{type(error).__name__}: {error}"[:300])) from None


def _check(node: ast.AST) -> None:
    if not isinstance(node, _SYNTAX):
        raise UserError(f"A condition cannot use {ast.unparse(node) or type(node).__name__}.")
    if isinstance(node, ast.Call):
        methods = (*_TEXT_METHODS, "get", "keys", "values", "items")
        is_method = isinstance(node.func, ast.Attribute) and node.func.attr in methods
        if node.keywords or not (is_method or ast.unparse(node.func) in (*_FUNCTIONS, "str")):
            known = ", ".join((*_FUNCTIONS, "str", *(f".{name}" for name in methods)))
            raise UserError(f"A condition cannot call {ast.unparse(node)}. It has: {known}.")


def _arithmetic(function: Callable[[Any, Any], Value], a: Value, b: Value) -> Value:
    if isinstance(a, _Missing) or isinstance(b, _Missing):
        return _Missing()
    if function is operator.add:
        return simpleeval.safe_add(a, b)
    if not all(isinstance(each, int | float) and not abs(each) > _LARGEST_NUMBER for each in (a, b)):
        raise UserError("Only numbers of ordinary size can be subtracted, multiplied or divided.")
    return function(a, b)


def _ordering(function: Callable[[Any, Any], Value], a: Value, b: Value) -> bool:
    """A key is often None until it is first written."""
    return not any(each is None or isinstance(each, _Missing) for each in (a, b)) and bool(function(a, b))


def _contains(item: Value, whole: Value) -> bool:
    return not (whole is None or isinstance(item, _Missing)) and item in whole


_OPERATORS: dict[type, Callable[..., Value]] = {
    **simpleeval.DEFAULT_OPERATORS,
    ast.Add: partial(_arithmetic, operator.add),
    ast.Sub: partial(_arithmetic, operator.sub),
    ast.Mult: partial(_arithmetic, operator.mul),
    ast.Div: partial(_arithmetic, operator.truediv),
    ast.FloorDiv: partial(_arithmetic, operator.floordiv),
    ast.Mod: partial(_arithmetic, operator.mod),
    ast.USub: partial(_arithmetic, operator.sub, 0),
    ast.Lt: partial(_ordering, operator.lt),
    ast.LtE: partial(_ordering, operator.le),
    ast.Gt: partial(_ordering, operator.gt),
    ast.GtE: partial(_ordering, operator.ge),
    ast.In: _contains,
    ast.NotIn: lambda item, whole: not _contains(item, whole),
}


class _Evaluator(simpleeval.EvalWithCompoundTypes):  # type: ignore[misc]
    """An attribute is always a field of an inert value, and never one of Python's."""

    def __init__(
        self,
        state: Mapping[str, Value],
        previous: Mapping[str, Value],
        mask: Mask,
        found: dict[ast.expr, bool],
    ) -> None:
        super().__init__(_OPERATORS, {})
        self._state, self._previous, self._mask, self._found = state, previous, mask, found
        self._deadline = time.thread_time() + _MOST_SECONDS

    def _eval(self, node: ast.expr) -> Value:
        """The library's own also walks every value in search of modules, which inert values cannot hold."""
        self._check_time()
        value = self.nodes[type(node)](node)
        # A call, or a comprehension's own name, can give an item that no lookup has seen.
        return self._shown(None, value) if isinstance(node, ast.Name | ast.Call) else value

    def _eval_name(self, node: ast.Name) -> Value:
        return self._previous if node.id == PREVIOUS else self._look_up(node, self._state, node.id)

    def _eval_attribute(self, node: ast.Attribute) -> Value:
        return self._look_up(node, self._eval(node.value), node.attr)

    def _eval_subscript(self, node: ast.Subscript) -> Value:
        whole, part = self._eval(node.value), self._eval(node.slice)
        if isinstance(whole, str | list) and (isinstance(part, slice) or isinstance(whole, str)):
            return whole[part]
        return self._look_up(node, whole, part)

    def _eval_call(self, node: ast.Call) -> Value:
        given = [self._eval(each) for each in node.args]
        if isinstance(node.func, ast.Attribute):
            return self._method(self._eval(node.func.value), node.func.attr, given)
        if any(isinstance(each, _Missing) for each in given) or given == [None]:
            return _Missing()
        name = ast.unparse(node.func)
        return self._as_text(*given) if name == "str" else _FUNCTIONS[name](*given)

    def _method(self, whole: Value, name: str, given: list[Value]) -> Value:
        if whole is None or isinstance(whole, _Missing):
            return _Missing()
        if name in _TEXT_METHODS and (
            isinstance(whole, str) or (isinstance(whole, list) and name == "count")
        ):
            return getattr(whole, name)(*given)
        if name in _TEXT_METHODS or not isinstance(whole, Mapping):
            raise UserError(f"A {type(whole).__name__} has no method {name}.")
        if name == "get":
            return self._shown(given[0], whole.get(*given))
        fields = {key: MASK if self._mask.hides(key, item) else item for key, item in whole.items()}
        return list(getattr(fields, name)())

    def _as_text(self, value: Value) -> str:
        pending = [value]
        # A comprehension can make a list that holds one large value very many times.
        while pending:
            self._check_time()
            if isinstance(item := pending.pop(), dict | list | tuple):
                pending += item.values() if isinstance(item, dict) else item
        plain = to_json(value, self._mask)
        return json.dumps(plain, ensure_ascii=False) if isinstance(plain, dict | list) else str(plain)

    def _look_up(self, node: ast.expr, whole: Value, part: Value) -> Value:
        if isinstance(whole, _Missing | Unreadable):
            return _Missing()
        value = whole.get(part, ABSENT) if isinstance(whole, Mapping) else select(whole, (part,))
        self._found[node] = self._found.get(node, False) or value is not ABSENT
        return _Missing() if value is ABSENT else self._shown(part, value)

    def _shown(self, name: Value, value: Value) -> Value:
        if self._mask.hides(name, value):
            raise UserError("It reads a secret. Reveal secrets to use that in a condition.")
        value = value.value if isinstance(value, Secret) else value
        return self._mask.text(value) if isinstance(value, str) else value

    def _check_time(self) -> None:
        if time.thread_time() > self._deadline:
            raise UserError("The condition takes too long to check.")
