"""Whether a node takes yes or no as a text or as a flag. To Python "no" is true, so a guess could approve."""

import ast
from collections.abc import Iterator, Mapping
from typing import Literal

from inspector.probe.description import JsonSchema

Form = Literal["text", "flag"]
# An answer is compared with a word, taken as a flag, tested for truth, or used in some other way.
# It is "lost" where its name also holds something else.
_Use = Literal["yes", "no", "flag", "tested", "other", "lost"]

# Assignments and calls that an answer is followed through. It also ends a circle of them.
_MOST_HOPS = 4
_WORDS: tuple[_Use, ...] = ("yes", "no")


def form_taken(module: ast.Module, lines: range, keys: Mapping[str, JsonSchema]) -> Form | None:
    """By what the code on these lines does with the result of `interrupt`. None if that does not tell."""
    reader = _Reader(module, keys)
    # It is not known which of several waits.
    forms = {_form(set(reader.uses(call, around, _MOST_HOPS))) for call, around in reader.asking(lines)}
    return forms.pop() if len(forms) == 1 else None


def _form(uses: set[_Use]) -> Form | None:
    if "lost" in uses:
        return None
    # With one word and some other use, the other word might be taken for a comment or an edit.
    if uses.issuperset(_WORDS) or (uses.intersection(_WORDS) and "other" not in uses):
        return "text"
    return "flag" if uses and uses <= {"flag", "tested"} else None


class _Reader:
    def __init__(self, module: ast.Module, keys: Mapping[str, JsonSchema]) -> None:
        self._keys = keys
        self._parents = {child: node for node in ast.walk(module) for child in ast.iter_child_nodes(node)}
        self._functions = {each.name: each for each in module.body if isinstance(each, ast.FunctionDef)}

    def asking(self, lines: range, hops: int = _MOST_HOPS) -> Iterator[tuple[ast.Call, range]]:
        """The interrupts there and in the functions that are called, each with the lines around it."""
        for node in self._parents:
            if isinstance(node, ast.Call) and node.lineno in lines:
                if _is_interrupt(node):
                    yield node, lines
                elif hops and (function := self._functions.get(ast.unparse(node.func))):
                    yield from self.asking(_lines_of(function), hops - 1)

    def uses(self, value: ast.expr, lines: range, hops: int) -> Iterator[_Use]:
        match parent := self._parents[value]:
            case ast.AnnAssign(annotation=ast.Name("bool")):
                yield "flag"
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) | ast.NamedExpr(ast.Name(name)):
                yield from self._uses_of(name, lines, hops)
            case ast.If(test) | ast.IfExp(test) | ast.While(test) | ast.UnaryOp(ast.Not(), test):
                yield "tested" if test is value else "other"
            case ast.Call(ast.Name("bool")) | ast.BoolOp(ast.And()):
                yield "tested"
            case ast.FormattedValue() | ast.Call(ast.Name("print")):
                pass
            case ast.Call(ast.Name("str")) | ast.Attribute(attr="lower" | "casefold" | "strip"):
                yield from (
                    "other" if each in ("flag", "tested") else each for each in self.uses(parent, lines, hops)
                )
            case ast.Call(method) if method is value:
                yield from self.uses(parent, lines, hops)
            case ast.Call(ast.Name(name), given) if name in self._functions:
                function = self._functions[name]
                for parameter in function.args.args[given.index(value) :][:1]:
                    yield from self._uses_of(parameter.arg, _lines_of(function), hops)
            case ast.Compare(left, _, others):
                yield from _compared_with([each for each in (left, *others) if each is not value])
            case ast.Dict(names, values) if value in values:
                key = names[values.index(value)]
                schema = self._keys.get(str(key.value), {}) if isinstance(key, ast.Constant) else {}
                yield "flag" if schema.get("type") == "boolean" else "other"
            case _:
                yield "other"

    def _uses_of(self, name: str, lines: range, hops: int) -> Iterator[_Use]:
        for node in self._parents if hops else ():
            if isinstance(node, ast.Name) and node.id == name and node.lineno in lines:
                if isinstance(node.ctx, ast.Load):
                    yield from self.uses(node, lines, hops - 1)
                elif not _is_made_from_answer(getattr(self._parents[node], "value", None), name):
                    yield "lost"


def _is_interrupt(call: ast.Call) -> bool:
    return ast.unparse(call.func).rpartition(".")[2] == "interrupt"


def _is_made_from_answer(value: ast.expr | None, name: str) -> bool:
    match value:
        case ast.Call() if _is_interrupt(value):
            return True
        case ast.Call(ast.Attribute(inner)) | ast.Call(ast.Name("str"), [inner]):
            return _is_made_from_answer(inner, name)
    return isinstance(value, ast.Name) and value.id == name


def _lines_of(function: ast.FunctionDef) -> range:
    return range(function.lineno, (function.end_lineno or 0) + 1)


def _compared_with(others: list[ast.expr]) -> list[_Use]:
    constants = [each.value for other in others for each in ast.walk(other) if isinstance(each, ast.Constant)]
    words = [word for word in _WORDS if word in constants]
    return words or ["flag" if any(isinstance(each, bool) for each in constants) else "other"]
