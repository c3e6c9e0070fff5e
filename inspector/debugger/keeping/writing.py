"""Puts a test, its recording and their support into a folder."""

import json
import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from inspector.debugger.keeping.plan import Plan
from inspector.debugger.keeping.source import identifier, source_of
from inspector.debugger.keeping.support import PACKAGE, support_files
from inspector.model.errors import UserError
from inspector.project.bundled import SAMPLES
from inspector.stores.whole_file import write_whole

_LONGEST_IN_TEST = 1500


class WouldReplace(UserError):
    """Nothing was written, because other files have these names."""


@dataclass(frozen=True)
class KeptTest:
    file: Path
    recording: Path
    support: Path
    # Runs it from any folder.
    command: str


def suggested_file(plan: Plan) -> Path:
    root = plan.project.root
    # The bundled samples lie among our own installed files.
    folder = (Path.home() if root.is_relative_to(SAMPLES) else root) / "tests"
    return folder / f"test_{identifier(plan.title or plan.graph.name)}.py"


def write_test(plan: Plan, keys: Sequence[str], file: Path, *, replace: bool = False) -> KeptTest:
    if unknown := [key for key in keys if key not in plan.state]:
        raise UserError(f"The state has no key {unknown[0]!r}. Its keys are: {', '.join(plan.state)}.")
    if file.suffix != ".py" or "." in file.stem or "\0" in str(file):
        raise UserError("The file needs a name such as test_refund.py, with .py after its only dot.")
    file = Path(os.path.realpath(os.path.expanduser(file)))
    recording = file.with_suffix(".replies.json")
    long = {key: plan.state[key] for key in keys if len(repr(plan.state[key])) > _LONGEST_IN_TEST}
    document = {"calls": plan.calls, "store": plan.items, "expected": long, "nodes": len(plan.path)}
    texts = {file.parent / place: text for place, text in support_files().items()}
    texts[recording] = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
    texts[file] = source_of(plan, keys, long, file, recording)
    try:
        _write({path: text.encode(errors="backslashreplace") for path, text in texts.items()}, file, replace)
    except OSError as error:
        raise UserError(f"Cannot write {error.filename}: {error.strerror}.") from None
    words = [str(plan.python), "-m", "pytest", str(file)]
    command = subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
    return KeptTest(file, recording, file.parent / PACKAGE, command)


def _write(files: dict[Path, bytes], test: Path, replace: bool) -> None:
    existing = {path: path.read_bytes() for path in files if path.exists()}
    # Git may have changed the line endings of a checkout.
    changed = [path for path in files if existing.get(path, b"\0").replace(b"\r\n", b"\n") != files[path]]
    in_the_way = sorted({path.relative_to(test.parent).parts[0] for path in changed if path in existing})
    if in_the_way and not replace:
        raise WouldReplace(f"{test.parent} already has a different {' and '.join(in_the_way)}.")
    for path in changed:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, files[path])
