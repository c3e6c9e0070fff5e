"""Opens a file in the user's own editor."""

import os
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QProcess

from inspector.model.errors import UserError

VARIABLE = "GRAPH_INSPECTOR_EDITOR"
_ADVICE = f'Set {VARIABLE} to a command such as "code --goto {{file}}:{{line}}".'

# Graphical editors, in the order in which they are looked for, with their ways of going to a line.
_EDITORS = {
    name: arguments
    for names, arguments in (
        (("code", "cursor", "windsurf", "codium", "code-insiders"), ("--goto", "{file}:{line}")),
        (("zed", "zeditor"), ("{file}:{line}",)),
        (("pycharm", "pycharm64", "charm", "idea"), ("--line", "{line}", "{file}")),
        (("subl", "sublime_text"), ("{file}:{line}",)),
        (("kate", "mate"), ("--line", "{line}", "{file}")),
        (("notepad++",), ("-n{line}", "{file}")),
        (("gvim", "mvim", "gedit", "gnome-text-editor", "geany", "xed"), ("+{line}", "{file}")),
    )
    for name in names
}
_BATCH_SYNTAX = frozenset('&|<>^%!"')


def open_in_editor(path: str | Path, line: int) -> str:
    """Says where the file went, since a program that has started cannot report that it showed nothing."""
    # An absolute path cannot be taken for an option.
    file = os.path.abspath(path)
    if not os.path.isfile(file):
        raise UserError(f"There is no file {file}.")
    preferred = _chosen_editor() or _known_editor()
    name, *arguments = preferred or _system_editor()
    if not (program := shutil.which(os.path.expanduser(name))):
        raise UserError(f"Cannot find the editor {name}. {_ADVICE}")
    # Windows runs a batch file, such as code.cmd, through its shell whatever we ask.
    if program.lower().endswith((".cmd", ".bat")) and _BATCH_SYNTAX.intersection(file):
        raise UserError(f"{name} is a batch file, which would misread the path {file}. {_ADVICE}")
    process = QProcess()
    process.setProgram(program)
    process.setArguments([each.replace("{line}", str(line)).replace("{file}", file) for each in arguments])
    process.setStandardInputFile(QProcess.nullDevice())
    if not process.startDetached():
        raise UserError(f"Cannot start the editor {program}. {_ADVICE}")
    if preferred:
        return f"Sent to {Path(program).stem}."
    return f"Sent to the system's default text editor. If nothing opened, choose one. {_ADVICE}"


def _chosen_editor() -> list[str]:
    try:
        command = _command_in(VARIABLE)
    except ValueError as error:
        raise UserError(f"{VARIABLE} is not a command: {error}. {_ADVICE}") from None
    return command if not command or any("{file}" in word for word in command) else [*command, "{file}"]


def _known_editor() -> list[str]:
    named = []
    for variable in ("VISUAL", "EDITOR"):
        # Their options, such as --wait, are meant for programs that wait for the edit.
        with suppress(ValueError):
            named += _command_in(variable)[:1]
    for program in (*named, *_EDITORS):
        if (arguments := _EDITORS.get(Path(program).stem.lower())) and shutil.which(program):
            return [program, *arguments]
    return []


def _system_editor() -> list[str]:
    """The editor for plain text. The default action for a .py file may be to run it."""
    if command := {"darwin": ["open", "-t"], "win32": ["notepad"]}.get(sys.platform):
        return [*command, "{file}"]
    with suppress(OSError, subprocess.SubprocessError):
        query = ["xdg-mime", "query", "default", "text/plain"]
        application = subprocess.run(query, capture_output=True, text=True, timeout=2).stdout.strip()
        if application and shutil.which("gtk-launch"):
            return ["gtk-launch", application, "{file}"]
    raise UserError(f"No editor was found. {_ADVICE}")


def _command_in(variable: str) -> list[str]:
    text = os.environ.get(variable, "")
    return shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
