"""Finds the graphs of a Python file without importing it, since some files do real work at import."""

import ast
import re
import warnings
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from inspector.model.errors import UserError
from inspector.project.inference import Binding, Function, Inference, assignments, statements

_USUAL_NAMES = ("graph", "app", "agent", "workflow")
_GRAPH_WORDS = re.compile(rb"langgraph|deepagents|create_\w*agent|(?<!\bre)\.compile\(")
_LARGEST_SEARCHED = 1_000_000
_SUPPLIED_TYPES = re.compile("RunnableConfig|Runtime")


@dataclass(frozen=True)
class Found:
    attribute: str
    # Another graph of the file is made from it or calls it.
    nested: bool = False


def may_define_graphs(file: Path) -> bool:
    """A quick test that spares parsing most files of a folder."""
    try:
        return file.stat().st_size <= _LARGEST_SEARCHED and bool(_GRAPH_WORDS.search(file.read_bytes()))
    except OSError:
        return False


def find_graphs(file: Path, guess: bool = False) -> list[Found]:
    """The likeliest main graph comes first. Failing all else, `guess` offers whatever is called `graph`."""
    try:
        module = _parse(file)
        found = _recognise(module)
    except RecursionError:
        raise UserError(f"{file} nests too deeply to search. Name its graph: {file.name}:graph.") from None
    return [Found("graph")] if guess and not found and _binds_graph(module) else found


def _parse(file: Path) -> ast.Module:
    try:
        # The user's invalid escapes are for their own interpreter to warn about.
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(file.read_bytes())
    except (SyntaxError, ValueError) as error:
        line = f" on line {error.lineno}" if isinstance(error, SyntaxError) and error.lineno else ""
        raise UserError(
            f"{file} has a syntax error{line}: {error.args[0]}. Correct it or, if the file is written for "
            f"a newer Python, name its graph: {file.name}:attribute."
        ) from None


def _recognise(module: ast.Module) -> list[Found]:
    bindings = {
        name: binding
        for name, binding in Inference(module).scope.items()
        if binding and (binding.factory is None or _can_be_called(binding.factory))
    }
    mentions = _mentions(module)
    parts = {name: _reachable(name, mentions) for name in bindings}
    called = _called_at_import(module)

    def is_nested(name: str) -> bool:
        return any(name in parts[other] and other not in parts[name] for other in bindings)

    def is_ingredient(name: str, binding: Binding) -> bool:
        return is_nested(name) and (binding.kind == "builder" or bool(binding.factory and name in called))

    def rank(found: Found) -> tuple[bool, bool, int]:
        name = found.attribute
        usual = _USUAL_NAMES.index(name) if name in _USUAL_NAMES else len(_USUAL_NAMES)
        return found.nested, bindings[name] != Binding("graph"), usual

    # Among equals the last comes first: a file builds up to its main graph.
    offered = [name for name in reversed(bindings) if not is_ingredient(name, bindings[name])]
    return sorted((Found(name, is_nested(name)) for name in offered), key=rank)


def _can_be_called(factory: Function) -> bool:
    """Whether every parameter without a default is the config or the runtime."""
    arguments = factory.args
    positional = [*arguments.posonlyargs, *arguments.args]
    required = positional[: len(positional) - len(arguments.defaults)]
    required += [
        each for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True) if not default
    ]
    return all(
        each.arg in ("config", "runtime")
        or (each.annotation and _SUPPLIED_TYPES.search(ast.unparse(each.annotation)))
        for each in required
    )


def _mentions(module: ast.Module) -> dict[str, set[str]]:
    """For each global, the globals that go into it, also through calls such as `builder.add_node(...)`."""
    mentions: dict[str, set[str]] = defaultdict(set)
    for statement in statements(module.body):
        if isinstance(statement, Function | ast.ClassDef):
            mentions[statement.name] |= _free_names(statement)
        elif isinstance(statement, ast.Expr):
            owner = statement.value
            while isinstance(owner, ast.Call) and isinstance(owner.func, ast.Attribute):
                owner = owner.func.value
            if isinstance(owner, ast.Name):
                mentions[owner.id] |= _free_names(statement)
        for name, value in assignments(statement):
            mentions[name] |= _free_names(value)
    return mentions


def _free_names(node: ast.AST) -> set[str]:
    read, local = set[str](), set[str]()
    for each in ast.walk(node):
        if isinstance(each, ast.Name):
            (read if isinstance(each.ctx, ast.Load) else local).add(each.id)
        elif isinstance(each, ast.arg):
            local.add(each.arg)
    return read - local


def _reachable(start: str, mentions: dict[str, set[str]]) -> set[str]:
    reached, waiting = {start}, [start]
    while waiting:
        new = mentions.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached


def _called_at_import(module: ast.Module) -> set[str]:
    return {
        node.func.id
        for statement in statements(module.body)
        if isinstance(statement, ast.Assign | ast.AnnAssign | ast.Expr)
        for node in ast.walk(statement)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    }


def _binds_graph(module: ast.Module) -> bool:
    for statement in statements(module.body):
        match statement:
            case ast.ImportFrom(names=names) if any((each.asname or each.name) == "graph" for each in names):
                return True
            case ast.FunctionDef(name="graph") | ast.AsyncFunctionDef(name="graph"):
                return True
            case _ if "graph" in dict(assignments(statement)):
                return True
    return False
