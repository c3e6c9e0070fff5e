"""The syntax tree of one of the user's functions, and what its names stand for. Runs none of their code."""

import ast
import inspect
import linecache
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache, partial
from types import CodeType, FunctionType, MethodType
from typing import Any

from .failures import is_users_file

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


class Definition:
    def __init__(self, tree: Function) -> None:
        self.tree = tree
        self.nodes: list[ast.AST] = []
        self.parents: dict[ast.AST, ast.AST] = {}
        self.loads: defaultdict[str, list[ast.Name]] = defaultdict(list)
        # How often it binds each name.
        self.stores: Counter[str] = Counter()
        self.positional = [each.arg for each in (*tree.args.posonlyargs, *tree.args.args)]
        for statement in tree.body if isinstance(tree.body, list) else [tree.body]:
            self.parents[statement] = tree
            self.nodes += ast.walk(statement)
        for node in self.nodes:
            self.parents.update(dict.fromkeys(ast.iter_child_nodes(node), node))
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                self.loads[node.id].append(node)
            elif isinstance(node, ast.Name):
                self.stores[node.id] += 1


@dataclass(frozen=True)
class Callee:
    """A function, with the arguments that a method, a partial or a caller has bound."""

    function: FunctionType
    definition: Definition
    bound: dict[str, Any]

    @property
    def parameters(self) -> list[str]:
        return [name for name in self.definition.positional if name not in self.bound]

    def value_of(self, node: ast.AST) -> Any:
        """Of a constant, or of a dotted name from outside the function. None if it is not known."""
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Attribute):
            return _attribute(self.value_of(node.value), node.attr)
        if not isinstance(node, ast.Name) or node.id in self.definition.stores:
            return None
        function, code = self.function, self.function.__code__
        if node.id in self.bound or node.id in code.co_varnames:
            return self.bound.get(node.id)
        if node.id in code.co_freevars and function.__closure__:
            try:
                return function.__closure__[code.co_freevars.index(node.id)].cell_contents
            except ValueError:
                return None
        return function.__globals__.get(node.id)

    def text_of(self, node: ast.AST | None) -> str | None:
        value = node and self.value_of(node)
        return str.__str__(value) if isinstance(value, str) else None


def callee_of(value: Any, arguments: tuple[Any, ...] = (), keywords: Any = None) -> Callee | None:
    """None unless calling `value` runs a function whose source is the user's."""
    if isinstance(value, partial):
        return callee_of(value.func, (*value.args, *arguments), {**value.keywords, **(keywords or {})})
    if isinstance(value, MethodType):
        return callee_of(value.__func__, (value.__self__, *arguments), keywords)
    if not isinstance(value, FunctionType):
        call = inspect.getattr_static(type(value), "__call__", None)
        return callee_of(call, (value, *arguments), keywords) if isinstance(call, FunctionType) else None
    definition = definition_of(value.__code__)
    passes_on = definition is None or (definition.tree.args.vararg and not definition.positional)
    if passes_on and (wrapped := getattr(value, "__wrapped__", None)):
        return callee_of(wrapped, arguments, keywords)
    if definition is None:
        return None
    bound = dict(zip(definition.positional, arguments, strict=False))
    return Callee(value, definition, bound | (keywords or {}))


def called_name(call: ast.Call) -> str:
    function = call.func
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


@cache
def _definition(tree: Function) -> Definition:
    return Definition(tree)


def definition_of(code: CodeType) -> Definition | None:
    trees = _functions(code.co_filename).get(code.co_firstlineno, [])
    trees = [tree for tree in trees if getattr(tree, "name", "<lambda>") == code.co_name]
    if len(trees) > 1:
        # Lambdas can share a line. This one's body is the smallest that holds all of its instructions.
        places = [(line, start) for line, _, start, end in code.co_positions() if line and start and end]
        trees = [tree for tree in trees if places and all(_holds(tree, place) for place in places)][-1:]
    return _definition(trees[0]) if trees else None


def _holds(tree: Function, place: tuple[int, int]) -> bool:
    body = tree.body if isinstance(tree, ast.Lambda) else tree
    return (body.lineno, body.col_offset) <= place <= (body.end_lineno or 0, body.end_col_offset or 0)


@cache
def _functions(path: str) -> dict[int, list[Function]]:
    """A file's functions by their first line, which is that of the first decorator. Outer ones come first."""
    if not is_users_file(path):
        return {}
    try:
        module = ast.parse("".join(linecache.getlines(path)))
    except SyntaxError:
        return {}
    found: dict[int, list[Function]] = {}
    for node in ast.walk(module):
        if isinstance(node, Function):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            found.setdefault(first, []).append(node)
    return found


def _attribute(owner: Any, name: str) -> Any:
    """Properties are not evaluated."""
    found = None if owner is None else inspect.getattr_static(owner, name, None)
    if isinstance(found, staticmethod):
        return found.__func__
    if isinstance(found, classmethod):
        return MethodType(found.__func__, owner if isinstance(owner, type) else type(owner))
    if isinstance(found, FunctionType) and inspect.getattr_static(type(owner), name, None) is found:
        return MethodType(found, owner)
    return found
