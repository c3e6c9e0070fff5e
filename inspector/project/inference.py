"""Judges from syntax alone which names of a module hold a graph, a builder or a function that makes one."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

Kind = Literal["graph", "builder"]
Function = ast.FunctionDef | ast.AsyncFunctionDef

_MAKERS: dict[str, Kind] = {
    "StateGraph": "builder",
    "MessageGraph": "builder",
    "create_supervisor": "builder",
    "create_swarm": "builder",
    "create_codeact": "builder",
    "create_reflection_graph": "builder",
    "create_agent": "graph",
    "create_react_agent": "graph",
    "create_deep_agent": "graph",
    "async_create_deep_agent": "graph",
    "CompiledStateGraph": "graph",
    "Pregel": "graph",
}
# LangChain's older function of this name makes a chain.
_NOT_MAKERS = {"langchain.agents.create_react_agent", "langchain_classic.agents.create_react_agent"}
_COMPILE_OPTIONS = {"checkpointer", "store", "cache", "interrupt_before", "interrupt_after", "debug", "name"}
_BUILDER_NAME = re.compile("builder|graph|workflow", re.IGNORECASE)


@dataclass(frozen=True)
class Binding:
    """A name holds a value of this kind or, if `factory` is set, a function that returns one."""

    kind: Kind
    factory: Function | None = None


Scope = dict[str, Binding | None]


def statements(body: Iterable[ast.AST]) -> Iterator[ast.stmt]:
    """The statements of one scope in order, without those that run only when the file is a script."""
    for node in body:
        if isinstance(node, ast.If) and _is_script_guard(node.test):
            yield from statements(node.orelse)
        elif isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case):
            if isinstance(node, ast.stmt):
                yield node
            if not isinstance(node, Function | ast.ClassDef):
                yield from statements(ast.iter_child_nodes(node))


def assignments(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(statement, ast.Assign):
        for target in statement.targets:
            yield from _unpack(target, statement.value)
    elif isinstance(statement, ast.AnnAssign) and statement.value:
        yield from _unpack(statement.target, statement.value)


def _unpack(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        for pair in zip(target.elts, value.elts, strict=False):
            yield from _unpack(*pair)


def _is_script_guard(test: ast.expr) -> bool:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return any(map(_is_script_guard, test.values))
    return ast.unparse(test) in ("__name__ == '__main__'", "'__main__' == __name__")


class Inference:
    def __init__(self, module: ast.Module) -> None:
        self._imports: dict[str, str] = {}
        for node in ast.walk(module):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                self._imports |= {each.asname or each.name: prefix + each.name for each in node.names}
        self._uses_langgraph = any(name.startswith("langgraph") for name in self._imports.values())
        self._functions = {each.name: each for each in statements(module.body) if isinstance(each, Function)}
        self._returns: dict[Function, Kind | None] = {}
        self.scope: Scope = {}
        # A function may use a global that is bound below it, so the first pass only learns the names.
        for _ in range(2):
            self._returns.clear()
            self._bind(module.body, self.scope)

    def _bind(self, body: list[ast.stmt], scope: Scope) -> None:
        for statement in statements(body):
            if isinstance(statement, Function):
                scope[statement.name] = self._function(statement, scope)
            for name, value in assignments(statement):
                kind = self._kind(value, scope)
                # A fallback such as `except ImportError: graph = None` does not unmake a graph.
                if kind or statement in body:
                    scope[name] = Binding(kind) if kind else None

    def _function(self, function: Function, scope: Scope) -> Binding | None:
        if any(map(self._is_entrypoint, function.decorator_list)):
            return Binding("graph")
        kind = self._returned(function, scope)
        return Binding(kind, function) if kind else None

    def _returned(self, function: Function, outer: Scope) -> Kind | None:
        if function not in self._returns:
            # Set first, for functions that call themselves.
            self._returns[function] = None
            parameters = (node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg))
            scope = outer | dict.fromkeys(parameters)
            self._bind(function.body, scope)
            kinds = [self._made_by(function.returns)] if function.returns else []
            for statement in statements(function.body):
                match statement:
                    case ast.Return(value) | ast.Expr(ast.Yield(value)) if value:
                        kinds.append(self._kind(value, scope))
            self._returns[function] = next(filter(None, kinds), None)
        return self._returns[function]

    def _kind(self, node: ast.expr, scope: Scope) -> Kind | None:
        match node:
            case ast.Name(name):
                binding = scope.get(name)
                return binding.kind if binding and not binding.factory else None
            case ast.Await(value):
                return self._kind(value, scope)
            case ast.IfExp(_, first, second):
                return self._kind(first, scope) or self._kind(second, scope)
            case ast.Call(ast.Attribute(owner, "compile")):
                return "graph" if self._kind(owner, scope) or self._may_compile_graph(owner, node) else None
            case ast.Call(ast.Attribute(owner, "with_config")):
                return self._kind(owner, scope)
            case ast.Call(ast.Attribute(owner, method)) if method.startswith(("add_", "set_")):
                return self._kind(owner, scope)
            case ast.Call(ast.Name(name)) if name in self._functions:
                return self._returned(self._functions[name], self.scope)
            case ast.Call(callee, [*_, last]) if self._origin(callee) in ("asyncio.run", "typing.cast"):
                return self._kind(last, scope)
            case ast.Call(callee):
                return "graph" if self._is_entrypoint(callee) else self._made_by(callee)
        return None

    def _may_compile_graph(self, owner: ast.expr, call: ast.Call) -> bool:
        """For a builder made elsewhere. Patterns, models and queries are compiled with other arguments."""
        if call.args or any(each.arg and each.arg not in _COMPILE_OPTIONS for each in call.keywords):
            return False
        return bool(self._uses_langgraph or call.keywords or _BUILDER_NAME.search(ast.unparse(owner)))

    def _is_entrypoint(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Call) and self._origin(node.func) == "langgraph.func.entrypoint"

    def _made_by(self, callee: ast.expr) -> Kind | None:
        origin = self._origin(callee)
        return None if origin in _NOT_MAKERS else _MAKERS.get(origin.rpartition(".")[2])

    def _origin(self, node: ast.expr) -> str:
        """The dotted name behind any import alias."""
        match node:
            case ast.Name(name):
                return self._imports.get(name, name)
            case ast.Attribute(owner, name):
                return f"{self._origin(owner)}.{name}"
            case ast.Subscript(generic):
                return self._origin(generic)
        return ""
