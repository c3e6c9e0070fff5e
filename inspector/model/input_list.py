"""A JSON Lines file of inputs, each of which may say what the final state should hold."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from io import StringIO
from itertools import islice
from pathlib import Path

from inspector.model.diff import ABSENT, ValuePath, format_path
from inspector.model.errors import UserError
from inspector.model.json_text import JsonError, parse_json, read_limited
from inspector.model.rendering import count, preview, to_json
from inspector.model.schemas import check
from inspector.model.secrets import Mask
from inspector.model.selectors import parse_path, select
from inspector.model.values import Value
from inspector.probe.description import END, GraphDescription

_MOST_NAMED = 5
_MOST_INPUTS = 10_000


@dataclass(frozen=True)
class Case:
    line: int
    input: Value
    expected: tuple[tuple[ValuePath, Value], ...] = ()


@dataclass(frozen=True)
class Miss:
    """An expectation that did not hold."""

    path: ValuePath
    expected: Value
    # ABSENT where the state has nothing.
    actual: Value

    def describe(self, mask: Mask) -> str:
        expected, actual = (
            "nothing" if each is ABSENT else preview(each, mask, self.path[-1])
            for each in (self.expected, self.actual)
        )
        return f"{mask.text(format_path(self.path))}: expected {expected}, got {actual}"


def read_cases(path: Path, graph: GraphDescription) -> tuple[Case, ...]:
    """All of them, or else an error that names the bad lines."""
    try:
        text = read_limited(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise UserError(f"Line {line} of {path.name} is not UTF-8. Save the file as UTF-8.") from None
    # JSON text may hold other line separators, at which `splitlines` would cut.
    lines = ((number, each) for number, each in enumerate(StringIO(text, newline=None), 1) if each.strip())
    numbered, cases, problems = list(islice(lines, _MOST_INPUTS + 1)), [], []
    if len(numbered) > _MOST_INPUTS:
        raise UserError(f"{path.name} has more than {_MOST_INPUTS:,} inputs. Split it into several files.")
    for number, each in numbered:
        try:
            cases.append(_case(number, parse_json(each.rstrip("\n")), graph))
        except JsonError as error:
            problems.append(f"Line {number} is not JSON: {str(error).removeprefix('Line 1, ')}")
        except UserError as error:
            problems.append(f"Line {number}: {error}")
    if problems:
        heading = f"Nothing was run, since {path.name} has {count(len(problems), 'bad line')}."
        advice = " Give each input one line, with no list around them." if text.lstrip()[:1] == "[" else ""
        raise UserError("\n".join([heading + advice, *problems[:_MOST_NAMED]]))
    if not cases:
        raise UserError(f"{path.name} holds no inputs. Give each a line of JSON.")
    return tuple(cases)


def misses_of(case: Case, state: Mapping[str, Value]) -> tuple[Miss, ...]:
    plain = Mask(reveal=True)
    found = ((path, wanted, select(state, path)) for path, wanted in case.expected)
    return tuple(
        miss for path, wanted, value in found for miss in _misses(path, wanted, to_json(value, plain))
    )


def _misses(path: ValuePath, wanted: Value, actual: Value) -> Iterator[Miss]:
    """As in JSON, 1 equals 1.0 but not true."""
    if isinstance(wanted, dict) and isinstance(actual, dict):
        for key in wanted | actual:
            yield from _misses((*path, key), wanted.get(key, ABSENT), actual.get(key, ABSENT))
    elif isinstance(wanted, list) and isinstance(actual, list) and len(wanted) == len(actual):
        for index, pair in enumerate(zip(wanted, actual, strict=True)):
            yield from _misses((*path, index), *pair)
    elif wanted != actual or isinstance(wanted, bool) != isinstance(actual, bool):
        yield Miss(path, wanted, actual)


def _case(number: int, line: Value, graph: GraphDescription) -> Case:
    own = graph.input_schema.get("properties", {})
    given, expected = _unwrap(line, own) if isinstance(line, dict) else (line, None)
    check(given, graph.input_schema, enforce_required=False)
    if own and given and isinstance(given, dict) and not given.keys() & own:
        raise UserError(f"The graph's input has no key {next(iter(given))!r}. It has: {', '.join(own)}.")
    if not isinstance(expected, dict | None):
        raise UserError('"expected" must be an object, such as {"answer": 42}.')
    keys = [key.name for key in graph.keys if not key.owner]
    return Case(number, given, tuple((_path(text, keys), value) for text, value in (expected or {}).items()))


def _unwrap(line: dict[str, Value], own: Collection[str]) -> tuple[Value, Value]:
    """The input and what is expected of it. `own` are the graph's input keys, which may have these names."""
    inner = line.get("input")
    holds_whole_input = isinstance(inner, dict) and bool(inner) and all(key in own for key in inner)
    is_wrapped = "input" in line and ("input" not in own or holds_whole_input)
    others = [key for key in line if key != "expected" and key not in own]
    if misspelt := get_close_matches("expected", others, n=1, cutoff=0.65):
        raise UserError(f'{misspelt[0]!r} is not known. What the state should hold goes under "expected".')
    if is_wrapped:
        return inner, line.get("expected")
    if "expected" in own:
        return line, None
    return {key: value for key, value in line.items() if key != "expected"}, line.get("expected")


def _path(text: str, keys: list[str]) -> ValuePath:
    path = (text,) if text in keys else parse_path(text)
    # What an entrypoint returns has no declared keys.
    if keys and END not in keys and path[0] not in keys:
        raise UserError(f"The state has no key {path[0]!r} to expect a value of. It has: {', '.join(keys)}.")
    return path
