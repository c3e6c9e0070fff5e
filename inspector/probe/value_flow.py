"""Follows the value of one key through a function: is it changed in place, tested, or handed back?"""

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

from .definitions import Callee, called_name

_SHRINKERS = {"pop", "popleft", "popitem", "remove", "discard", "clear"}
MUTATORS = _SHRINKERS | {"append", "extend", "insert", "add", "update", "sort", "reverse", "setdefault"}
_COPIERS = {"list", "dict", "set", "tuple", "sorted", "reversed", "copy", "deepcopy", "cast"}
_NARROWERS = {"filter", "trim_messages", "filter_messages"}
_PARTS_LISTED = {"enumerate", "zip"}


@dataclass
class Flow:
    """Each of these holds keys, some with the line at which it happens."""

    tests: set[str] = field(default_factory=set)
    hands_back: set[str] = field(default_factory=set)
    narrows: set[str] = field(default_factory=set)
    # Items are taken out of the value, or out of a copy of it.
    shrinks: set[str] = field(default_factory=set)
    mutates: dict[str, int] = field(default_factory=dict)


class _Held(NamedTuple):
    """How an expression relates to the key's value."""

    # It is the state's own object, or a part of that.
    live: bool = True
    # It has the value's items as its own.
    whole: bool = True
    narrowed: bool = False


class ValueFlow:
    def __init__(self, callee: Callee, key: str, flow: Flow) -> None:
        self._callee, self._key, self._flow = callee, key, flow
        self._parents = callee.definition.parents
        self._seen: set[tuple[ast.AST, _Held]] = set()

    def follow(self, node: ast.AST, held: _Held = _Held()) -> None:  # noqa: B008
        if (node, held) in self._seen or not (held.live or held.whole):
            return
        self._seen.add((node, held))
        parent, copy = self._parents.get(node), held._replace(live=False)
        if held.whole and not held.narrowed and self._is_tested(node):
            self._flow.tests.add(self._key)
        match parent:
            case ast.Subscript(value=owner) | ast.Attribute(value=owner) if owner is node:
                self._member(parent, held)
            case ast.BoolOp() | ast.Starred():
                self.follow(parent, held if isinstance(parent, ast.BoolOp) else copy)
            case ast.IfExp(test=test) if test is not node:
                self.follow(parent, held)
            case ast.BinOp(op=ast.Add() | ast.BitOr() | ast.Sub() as operator):
                self.follow(parent, copy._replace(narrowed=held.narrowed or isinstance(operator, ast.Sub)))
            case ast.List() | ast.Set() | ast.Tuple() if isinstance(node, ast.Starred):
                self.follow(parent, copy)
            case ast.Call(args=arguments) if node in arguments:
                self._argument(parent, held)
            case ast.For(iter=source, target=target) | ast.comprehension(iter=source, target=target):
                if source is node:
                    self._loop(parent, target, held)
            case ast.Dict(keys=keys, values=values) if node in values:
                key = keys[values.index(node)]
                self._give(self._callee.text_of(key), held) if key else self.follow(parent, copy)
            case ast.keyword(arg=name):
                self._give(name, held)
            case (
                ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target) | ast.NamedExpr(target=target)
            ):
                self._bind(target, held)

    def _member(self, member: ast.Subscript | ast.Attribute, held: _Held) -> None:
        call = self._parents.get(member)
        if not isinstance(member.ctx, ast.Load):
            self._change(member, held, shrinks=isinstance(member.ctx, ast.Del))
        elif isinstance(member, ast.Subscript) and isinstance(member.slice, ast.Slice):
            is_part = bool(member.slice.lower or member.slice.upper)
            self.follow(member, _Held(False, held.whole, held.narrowed or is_part))
        elif not (isinstance(member, ast.Attribute) and isinstance(call, ast.Call) and call.func is member):
            self.follow(member, held._replace(whole=False))
        elif member.attr in MUTATORS:
            self._change(member, held, shrinks=member.attr in _SHRINKERS)
        elif member.attr in ("copy", "items"):
            self.follow(call, held._replace(live=held.live and member.attr == "items"))
        elif member.attr in ("get", "values"):
            self.follow(call, held._replace(whole=False))

    def _argument(self, call: ast.Call, held: _Held) -> None:
        name = called_name(call)
        if name in _COPIERS | _NARROWERS:
            self.follow(call, _Held(False, held.whole, held.narrowed or name in _NARROWERS))
        elif name in _PARTS_LISTED:
            self.follow(call, held._replace(whole=False))

    def _loop(self, loop: ast.For | ast.comprehension, target: ast.expr, held: _Held) -> None:
        names = {each.id for each in ast.walk(target) if isinstance(each, ast.Name)}
        for name in names:
            self._name(name, held._replace(whole=False))
        made = self._parents[loop]
        item = getattr(made, "elt", None) or getattr(made, "value", None)
        if isinstance(loop, ast.comprehension) and getattr(item, "id", None) in names:
            self.follow(made, _Held(False, held.whole, held.narrowed or bool(loop.ifs)))

    def _bind(self, target: ast.expr, held: _Held) -> None:
        if isinstance(target, ast.Name):
            self._name(target.id, held)
        elif isinstance(target, ast.Subscript):
            self._give(self._callee.text_of(target.slice), held)
        elif isinstance(target, ast.Attribute):
            self._give(target.attr, held)

    def _name(self, name: str, held: _Held) -> None:
        definition = self._callee.definition
        # A name that is bound twice may hold a copy by the time that it is changed.
        held = held._replace(live=held.live and definition.stores[name] == 1)
        for use in definition.loads.get(name, ()):
            self.follow(use, held)

    def _give(self, key: str | None, held: _Held) -> None:
        if key == self._key and held.whole:
            (self._flow.narrows if held.narrowed else self._flow.hands_back).add(key)

    def _change(self, node: ast.expr, held: _Held, *, shrinks: bool) -> None:
        if held.live:
            self._flow.mutates.setdefault(self._key, node.lineno)
        if shrinks and held.whole:
            self._flow.shrinks.add(self._key)

    def _is_tested(self, node: ast.AST) -> bool:
        match parent := self._parents.get(node):
            case ast.If(test=test) | ast.IfExp(test=test) | ast.While(test=test):
                return test is node
            case ast.UnaryOp(op=ast.Not()) | ast.Call(func=ast.Name(id="bool" | "any")):
                return True
            case ast.Call(func=ast.Name(id="len")):
                return self._is_tested(parent)
            case ast.Compare(comparators=[other]):
                return is_empty(other)
        return False


def is_empty(node: ast.AST) -> bool:
    match node:
        case ast.List(elts=[]) | ast.Tuple(elts=[]) | ast.Dict(keys=[]):
            return True
        case ast.Call(func=ast.Name(id="list" | "dict" | "set"), args=[], keywords=[]):
            return True
    return isinstance(node, ast.Constant) and not node.value
