"""Whether a node takes yes or no as a text or as a flag. To Python "no" is true, so a guess could approve."""

import ast
from collections.abc import Iterator, Mapping
from typing import Literal

from inspector.probe.description import JsonSchema

Form = Literal["text", "flag"]
# Beside those: it is tested for truth, or used in a way that says nothing of yes and no.
_Use = Form | Literal["tested", "other"]

# Assignments and calls that an answer is followed through. It also ends a circle of them.
_MOST_HOPS = 4


def form_taken(module: ast.Module, lines: range, keys: Mapping[str, JsonSchema]) -> Form | None:
    """By what the code on these lines does with the result of `interrupt`. None if that does not tell."""
    reader, calls = _Reader(module, keys), (each for each in ast.walk(module) if isinstance(each, ast.Call))
    asking = (each for each in calls if each.lineno in lines and _is_interrupt(each.func))
    # It is not known which of several waits.
    forms = {_form(set(reader.uses(call, lines, _MOST_HOPS))) for call in asking}
    return forms.pop() if len(forms) == 1 else None


def _form(uses: set[_Use]) -> Form | None:
    if "text" in uses:
        return "text"
    return "flag" if "flag" in uses or uses == {"tested"} else None


class _Reader:
    def __init__(self, module: ast.Module, keys: Mapping[str, JsonSchema]) -> None:
        self._keys = keys
        self._parents = {child: node for node in ast.walk(module) for child in ast.iter_child_nodes(node)}
        self._functions = {each.name: each for each in module.body if isinstance(each, ast.FunctionDef)}

    def uses(self, value: ast.expr, lines: range, hops: int) -> Iterator[_Use]:
        match parent := self._parents[value]:
            case ast.AnnAssign(annotation=ast.Name("bool")):
                yield "flag"
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) | ast.NamedExpr(ast.Name(name)):
                yield from self._uses_of(name, lines, hops)
            case ast.If(test) | ast.IfExp(test) | ast.While(test) | ast.UnaryOp(ast.Not(), test):
                yield "tested" if test is value else "other"
            case ast.Call(ast.Name("bool")):
                yield "tested"
            case ast.Call(ast.Name("str")) | ast.Attribute(attr="lower" | "casefold" | "strip"):
                yield "text" if "text" in self.uses(parent, lines, hops) else "other"
            case ast.Call(method) if method is value:
                yield from self.uses(parent, lines, hops)
            case ast.Call(ast.Name(name), given) if name in self._functions:
                function = self._functions[name]
                inside = range(function.lineno, (function.end_lineno or 0) + 1)
                for parameter in function.args.args[given.index(value) :][:1]:
                    yield from self._uses_of(parameter.arg, inside, hops)
            case ast.Compare(left, _, others):
                yield _compared_with([each for each in (left, *others) if each is not value])
            case ast.Dict(names, values) if value in values:
                key = names[values.index(value)]
                schema = self._keys.get(str(key.value), {}) if isinstance(key, ast.Constant) else {}
                yield "flag" if schema.get("type") == "boolean" else "other"
            case _:
                yield "other"

    def _uses_of(self, name: str, lines: range, hops: int) -> Iterator[_Use]:
        for node in self._parents if hops else ():
            match node:
                case ast.Name(read, ast.Load()) if read == name and node.lineno in lines:
                    yield from self.uses(node, lines, hops - 1)


def _is_interrupt(function: ast.expr) -> bool:
    return ast.unparse(function).rpartition(".")[2] == "interrupt"


def _compared_with(others: list[ast.expr]) -> _Use:
    constants = [each.value for other in others for each in ast.walk(other) if isinstance(each, ast.Constant)]
    if "yes" in constants or "no" in constants:
        return "text"
    return "flag" if any(isinstance(each, bool) for each in constants) else "other"
