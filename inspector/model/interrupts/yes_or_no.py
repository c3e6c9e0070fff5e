"""Whether a node takes yes or no as a text or as a flag. To Python "no" is true, so a guess could approve."""

import ast
from collections.abc import Mapping
from typing import Literal

from inspector.probe.description import JsonSchema

Form = Literal["text", "flag"]

_TEXT_METHODS = ("lower", "upper", "casefold", "strip", "startswith", "endswith", "split")
_TYPES: dict[object, Form] = {"str": "text", "string": "text", "bool": "flag", "boolean": "flag"}


def form_taken(module: ast.Module, lines: range, keys: Mapping[str, JsonSchema]) -> Form | None:
    """By what the code on these lines does with the result of `interrupt`. None if that does not tell."""
    nodes = [node for node in ast.walk(module) if getattr(node, "lineno", None) in lines]
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
    calls = [each for each in nodes if isinstance(each, ast.Call) and _is_interrupt(each.func)]
    # With several, it is not known which one waits.
    if len(calls) != 1:
        return None
    name = _name_given(parents.get(calls[0]))
    reads = (each for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load))
    uses = [*calls, *(each for each in reads if each.id == name)]
    forms = {_form(use, parents.get(use), keys) for use in uses} - {None}
    if not forms and any(_is_tested(use, parents.get(use)) for use in uses):
        return "flag"
    return forms.pop() if len(forms) == 1 else None


def _is_interrupt(function: ast.expr) -> bool:
    return ast.unparse(function).rpartition(".")[2] == "interrupt"


def _name_given(parent: ast.AST | None) -> str | None:
    match parent:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) | ast.NamedExpr(ast.Name(name)):
            return name
    return None


def _form(use: ast.expr, parent: ast.AST | None, keys: Mapping[str, JsonSchema]) -> Form | None:
    match parent:
        case ast.Attribute(attr=method) if method in _TEXT_METHODS:
            return "text"
        case ast.Call(ast.Name("str")):
            return "text"
        case ast.AnnAssign(annotation=annotation):
            return _TYPES.get(ast.unparse(annotation))
        case ast.Compare():
            constants = (each.value for each in ast.walk(parent) if isinstance(each, ast.Constant))
            asked = {each.value for each in ast.walk(use) if isinstance(each, ast.Constant)}
            forms = {_TYPES.get(type(each).__name__) for each in constants if each not in asked} - {None}
            return forms.pop() if len(forms) == 1 else None
        case ast.Dict(names, values) if use in values:
            key = names[values.index(use)]
            schema = keys.get(str(key.value), {}) if isinstance(key, ast.Constant) else {}
            return _TYPES.get(str(schema.get("type")))
    return None


def _is_tested(use: ast.expr, parent: ast.AST | None) -> bool:
    match parent:
        case ast.If(test) | ast.IfExp(test) | ast.While(test) | ast.UnaryOp(ast.Not(), test):
            return test is use
        case ast.Call(ast.Name("bool")):
            return True
    return False
