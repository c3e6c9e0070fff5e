"""Writes a plan as Python. Users' text appears only in literals, never in a name, comment or docstring."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from inspector.debugger.keeping.forms import PLACEHOLDER
from inspector.debugger.keeping.plan import Plan
from inspector.debugger.keeping.support import PACKAGE
from inspector.model.errors import UserError
from inspector.model.values import Value

_WIDTH = 100
_INDENT = "    "
_TEMPLATE = '''"""Replays a run that was kept with Graph Inspector, and checks its path and its state.

Chat models answer from the recording beside this file, so they need no key and no network.
Tools and all other code run for real.
"""

import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE))

from {package} import {imports}  # noqa: E402


def {name}():
{body}
'''


class _Code(str):
    """An expression, where a value would otherwise be quoted."""


def source_of(plan: Plan, keys: Sequence[str], long: Mapping[str, Value], file: Path, recording: Path) -> str:
    """The `long` values are in the recording, to keep the test short."""
    lines = [_call("with Replay", (), _opening(plan, file, recording), 1, " as replay:")]
    lines += (_call(f"replay.{each.method}", each.arguments, each.options, 2) for each in plan.actions)
    lines += ["", f"{_INDENT}# Nodes that ran side by side are in alphabetical order."]
    checks: dict[str, Value] = {"replay.path": list(plan.path), "replay.waiting": list(plan.waiting)}
    for key in keys:
        recorded = _Code(f"replay.expected[{_text(key)}]")
        checks[f"replay.state[{_text(key)}]"] = recorded if key in long else plan.state[key]
    for subject, value in checks.items():
        comparison = "is" if value is None or isinstance(value, bool) else "=="
        lines.append(_entry(f"assert {subject} {comparison} ", value, 1, ""))
    body = "\n".join(lines)
    return _TEMPLATE.format(
        package=PACKAGE,
        imports="PLACEHOLDER, Replay" if re.search(r"\bPLACEHOLDER\b", body) else "Replay",
        name=f"test_{identifier(file.stem.removeprefix('test_'))}",
        body=body,
    )


def identifier(text: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", text.lower())[:8])[:60] or "run"


def _opening(plan: Plan, file: Path, recording: Path) -> dict[str, Value]:
    project, graph = plan.project, plan.graph
    place = _relative(Path(graph.path), project.root) if graph.path else graph.module
    needs_file = project.env_file and None in plan.variables.values()
    options = {
        "project": _Code(f"HERE / {_text(_relative(project.root, file.parent))}"),
        "graph": f"{place}:{graph.attribute}",
        "import_paths": [_relative(each, project.root) for each in project.import_paths],
        "recording": _Code(f"HERE / {_text(recording.name)}"),
        "thread": plan.thread,
        "environment": dict(plan.variables),
        "env_file": needs_file and project.env_file and _relative(project.env_file, project.root),
        "store": dict(plan.store),
        "serde": dict(project.serde),
    }
    return {name: value for name, value in options.items() if value}


def _relative(path: Path, start: Path) -> str:
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:
        raise UserError(f"The test must be on the same drive as {path}.") from None


def _call(
    name: str, arguments: Sequence[Value], options: Mapping[str, Value], depth: int, end: str = ""
) -> str:
    entries = [*(("", each) for each in arguments), *((f"{key}=", each) for key, each in options.items())]
    return _bracketed(f"{name}(", entries, f"){end}", depth)


def _entry(start: str, value: Value, depth: int, end: str) -> str:
    if isinstance(value, dict | list):
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        return _bracketed(start + opening, _entries(value), closing + end, depth)
    return _INDENT * depth + start + _flat(value) + end


def _bracketed(start: str, entries: list[tuple[str, Value]], end: str, depth: int) -> str:
    margin = _INDENT * depth
    line = margin + start + _joined(entries) + end
    if len(line) <= _WIDTH or not entries:
        return line
    return "\n".join([margin + start, *(_entry(*each, depth + 1, ",") for each in entries), margin + end])


def _entries(value: dict[str, Value] | list[Value]) -> list[tuple[str, Value]]:
    if isinstance(value, dict):
        return [(f"{_text(key)}: ", item) for key, item in value.items()]
    return [("", item) for item in value]


def _joined(entries: list[tuple[str, Value]]) -> str:
    return ", ".join(start + _flat(value) for start, value in entries)


def _flat(value: Value) -> str:
    if isinstance(value, dict | list):
        return ("{%s}" if isinstance(value, dict) else "[%s]") % _joined(_entries(value))
    if isinstance(value, _Code):
        return value
    if isinstance(value, str):
        return "PLACEHOLDER" if value == PLACEHOLDER else _text(value)
    return repr(value)


def _text(text: str) -> str:
    literal = repr(str(text))
    return literal if '"' in text else f'"{literal[1:-1]}"'
