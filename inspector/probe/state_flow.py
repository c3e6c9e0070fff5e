"""Follows the state through a function and its helpers. Whatever it cannot follow may read any key."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import replace

from .definitions import Callee, called_name, callee_of
from .description import StateUse
from .value_flow import Flow, ValueFlow, is_empty

_DEEPEST = 6
_COPYING_METHODS = {"copy", "model_copy", "model_dump", "dict", "_replace"}
_COPYING_FUNCTIONS = {"dict", "copy", "deepcopy", "replace", "asdict"}
_HARMLESS_FUNCTIONS = {"isinstance", "type", "id"}


def state_use(callee: Callee | None, keys: Collection[str], *, gets_copies: bool = False) -> StateUse:
    """`gets_copies` is for a Pydantic state, whose lists and dicts are made anew for each node."""
    if callee is None or not callee.parameters:
        return StateUse(escapes=True)
    found = _Found(keys)
    # In a node's own signature, a default is the value: `lambda state, key=key: state[key]`.
    defaults = zip(callee.parameters[:0:-1], reversed(callee.function.__defaults__ or ()), strict=False)
    callee = replace(callee, bound=dict(defaults) | (callee.function.__kwdefaults__ or {}) | callee.bound)
    echoes = _StateFlow(callee, found, (), is_own=True).run(callee.parameters[0])
    flow = found.flow
    changed = found.assigns | (flow.mutates if gets_copies else {})
    lines = found.gives | found.assigns | flow.mutates
    span = range(callee.definition.tree.lineno, (callee.definition.tree.end_lineno or 0) + 1)
    return StateUse(
        reads=tuple(sorted(found.reads)),
        escapes=found.escapes,
        echoes=echoes,
        tests=tuple(sorted(flow.tests)),
        hands_back=tuple(sorted(flow.hands_back | (found.carried() if echoes else set()))),
        narrows=tuple(sorted(flow.narrows | (flow.shrinks & flow.hands_back))),
        clears=tuple(sorted(found.emptied - found.filled)),
        mutates=tuple(sorted(flow.mutates)),
        strands=() if echoes or found.escapes else tuple(sorted(changed.keys() - found.gives.keys())),
        lines=tuple((key, line) for key, line in lines.items() if line in span),
    )


class _Found:
    def __init__(self, keys: Collection[str]) -> None:
        self.keys = keys
        self.reads: set[str] = set()
        self.escapes = False
        self.flow = Flow()
        # Set on the state itself, and named in what may be an update.
        self.assigns: dict[str, int] = {}
        self.gives: dict[str, int] = {}
        self.emptied: set[str] = set()
        self.filled: set[str] = set()
        self.added_to: set[str] = set()

    def carried(self) -> set[str]:
        """What a returned state still holds of what came in."""
        return (set(self.keys) - self.emptied - self.filled) | self.added_to

    def give(self, key: str | None, value: ast.expr, *, is_assigned: bool = False) -> None:
        if key is not None:
            (self.assigns if is_assigned else self.gives).setdefault(key, value.lineno)
            (self.emptied if is_empty(value) else self.filled).add(key)


class _StateFlow:
    def __init__(self, callee: Callee, found: _Found, callers: tuple[object, ...], *, is_own: bool) -> None:
        self._callee, self._found, self._is_own = callee, found, is_own
        self._callers = (*callers, callee.definition)
        self._definition = callee.definition
        self._seen: set[ast.AST] = set()
        self._assignments: set[ast.AST] = set()
        self._returns_state = False

    def run(self, parameter: str) -> bool:
        """Returns whether the function gives the state back."""
        self._found.escapes |= bool(self._definition.loads.keys() & {"locals", "eval", "exec"})
        self._name(parameter, self._is_own and parameter not in self._definition.stores)
        for key, value in self._named_values():
            self._found.give(key, value)
        return self._returns_state

    def _name(self, name: str, is_own: bool) -> None:
        for use in self._definition.loads.get(name, ()):
            self._follow(use, is_own)

    def _follow(self, node: ast.AST, is_own: bool) -> None:
        """`node` is the state itself, or else a copy."""
        if node in self._seen:
            return
        self._seen.add(node)
        match parent := self._definition.parents[node]:
            case ast.Subscript(value=owner, slice=key) if owner is node:
                self._access(parent, self._callee.text_of(key), is_own)
            case ast.Attribute(attr=name):
                call = self._definition.parents[parent]
                if isinstance(call, ast.Call) and call.func is parent:
                    self._method(call, name, is_own)
                else:
                    is_key = name in self._found.keys or not isinstance(parent.ctx, ast.Load)
                    self._access(parent, name if is_key else None, is_own)
            case ast.Compare(left=key, ops=[ast.In() | ast.NotIn()]) if key is not node:
                self._read(parent, self._callee.text_of(key))
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                self._name(name, is_own)
            case ast.Dict(keys=keys, values=values) if node in values and keys[values.index(node)] is None:
                self._follow(parent, False)
            case ast.BinOp(op=ast.BitOr()):
                self._follow(parent, False)
            case ast.Await() | ast.BoolOp():
                self._follow(parent, is_own)
            case ast.IfExp(test=test) if test is not node:
                self._follow(parent, is_own)
            case ast.Return() | ast.Lambda() if self._is_outermost(parent):
                self._returns_state = True
            case ast.Call():
                self._argument(parent, node, is_own)
            case ast.keyword():
                self._argument(self._definition.parents[parent], parent, is_own)
            case (
                ast.Expr()
                | ast.If()
                | ast.IfExp()
                | ast.UnaryOp()
                | ast.Compare(ops=[ast.Is() | ast.IsNot()])
            ):
                pass
            case _:
                self._found.escapes = True

    def _is_outermost(self, node: ast.AST) -> bool:
        while not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            node = self._definition.parents[node]
        return node is self._definition.tree

    def _access(self, node: ast.Subscript | ast.Attribute, key: str | None, is_own: bool) -> None:
        statement = self._definition.parents[node]
        if isinstance(node.ctx, ast.Load) or key is None:
            self._read(node, key)
        elif isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign) and statement.value:
            self._assignments.add(node)
            self._found.give(key, statement.value, is_assigned=is_own)
            if isinstance(statement, ast.AugAssign):
                self._found.reads.add(key)
                self._found.added_to.add(key)
                if is_own and isinstance(statement.value, ast.List):
                    self._found.flow.mutates.setdefault(key, node.lineno)

    def _read(self, node: ast.AST, key: str | None) -> None:
        if key is None:
            self._found.escapes = True
        else:
            self._found.reads.add(key)
            ValueFlow(self._callee, key, self._found.flow).follow(node)

    def _method(self, call: ast.Call, name: str, is_own: bool) -> None:
        if name in ("get", "pop", "setdefault") and call.args:
            self._read(call, self._callee.text_of(call.args[0]))
        elif name in _COPYING_METHODS:
            self._follow(call, False)
        elif name == "update":
            self._assignments.update((call, *call.args))
            for key, value in (pair for each in (call, *call.args) for pair in self._pairs(each)):
                self._found.give(key, value, is_assigned=is_own)
        else:
            self._found.escapes = True

    def _argument(self, call: ast.AST, given: ast.AST, is_own: bool) -> None:
        if not isinstance(call, ast.Call):
            self._found.escapes = True
            return
        name, keyword = called_name(call), getattr(given, "arg", None)
        if helper := callee_of(self._callee.value_of(call.func)):
            self._enter(helper, call, given, is_own)
        elif name == "cast":
            self._follow(call, is_own)
        elif (name in _COPYING_FUNCTIONS and not keyword) or (name, keyword) == ("Command", "update"):
            self._follow(call, False)
        elif name in ("getattr", "hasattr") and len(call.args) > 1:
            self._read(call, self._callee.text_of(call.args[1]))
        elif name not in _HARMLESS_FUNCTIONS:
            self._found.escapes = True

    def _enter(self, helper: Callee, call: ast.Call, given: ast.AST, is_own: bool) -> None:
        arguments: dict[str | None, ast.AST] = dict(zip(helper.parameters, call.args, strict=False))
        arguments.update((each.arg, each) for each in call.keywords)
        parameter = next((name for name, each in arguments.items() if each is given), None)
        declared = [*helper.parameters, *(each.arg for each in helper.definition.tree.args.kwonlyargs)]
        is_plain = parameter in declared and not any(isinstance(each, ast.Starred) for each in call.args)
        if (
            not (parameter and is_plain)
            or helper.definition in self._callers
            or len(self._callers) > _DEEPEST
        ):
            self._found.escapes = True
            return
        values = {
            name: self._callee.value_of(each.value if isinstance(each, ast.keyword) else each)
            for name, each in arguments.items()
            if name
        }
        helper = replace(helper, bound=helper.bound | values)
        if _StateFlow(helper, self._found, self._callers, is_own=is_own).run(parameter):
            self._follow(call, False)

    def _named_values(self) -> Iterator[tuple[str | None, ast.expr]]:
        for node in self._definition.nodes:
            if node not in self._assignments:
                yield from self._pairs(node)

    def _pairs(self, node: ast.AST) -> Iterator[tuple[str | None, ast.expr]]:
        match node:
            case ast.Dict(keys=keys, values=values):
                yield from zip(map(self._callee.text_of, keys), values, strict=True)
            case ast.Call(keywords=keywords):
                is_dict = called_name(node) in ("dict", "update")
                yield from (
                    (each.arg, each.value) for each in keywords if is_dict or each.arg in self._found.keys
                )
            case ast.Assign(targets=[ast.Subscript(slice=key) as target]) if target not in self._assignments:
                yield self._callee.text_of(key), node.value
