"""Turns an exception into its cause, the user's own lines and advice."""

import importlib.metadata
import os
import re
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path

from .description import Failure, Frame
from .tables import disk_advice

# The probe starts in the project's folder. Users' code may move away later.
_ROOT = os.getcwd() + os.sep
_NEVER_USERS = ("<", os.path.dirname(__file__))
_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_MISSING_KEY = re.compile(r"\b[A-Z][A-Z0-9_]*_(?:KEY|TOKEN)\b")
_LONGEST_SUMMARY = 2000


class Refusal(Exception):
    """A mistake that needs no traceback."""

    def __init__(self, summary: str, advice: str = "") -> None:
        super().__init__(summary)
        self.advice = advice


def is_users_file(path: str) -> bool:
    if path.startswith(_NEVER_USERS):
        return False
    if {"site-packages", "dist-packages"} & set(Path(path.removeprefix(_ROOT)).parts):
        return False
    return path.startswith(_ROOT) or not path.startswith(_STANDARD_LIBRARY)


def describe_failure(error: BaseException, secrets: Iterable[str] = ()) -> Failure:
    def clean(text: str) -> str:
        for secret in sorted(secrets, key=len, reverse=True):
            text = text.replace(secret, "••••••••")
        return text.encode(errors="backslashreplace").decode()

    if isinstance(error, Refusal):
        return Failure(clean(str(error)), advice=error.advice)
    whole = clean("".join(traceback.format_exception(error)))
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    details = traceback.TracebackException.from_exception(error)
    frames = [Frame(each.filename, each.lineno or 0, each.name, each.line or "") for each in details.stack]
    message = str(details)
    if isinstance(error, SyntaxError):
        frames.append(Frame(error.filename or "<", error.lineno or 0, "<module>", (error.text or "").strip()))
        message = error.msg
    summary = f"{type(error).__name__}: {message}" if message else type(error).__name__
    own = tuple(frame for frame in frames if is_users_file(frame.path))[-20:]
    return Failure(
        clean(summary)[:_LONGEST_SUMMARY], own, _advice(error, message), whole, _missing_variable(message)
    )


def langgraph_problem() -> Failure | None:
    try:
        version = importlib.metadata.version("langgraph")
    except importlib.metadata.PackageNotFoundError:
        return Failure("LangGraph is not installed.", advice=_install_advice("langgraph"))
    if version.startswith("0."):
        return Failure(
            f"This interpreter has LangGraph {version}, and graphs run here on LangGraph 1.0 or later.",
            advice=f"Upgrade langgraph in {sys.executable}, or choose another interpreter.",
        )
    return None


def _install_advice(module: str) -> str:
    return f"Install the package that provides {module} into {sys.executable}, or choose another interpreter."


def _missing_variable(message: str) -> str | None:
    return next((name for name in _MISSING_KEY.findall(message) if not os.environ.get(name)), None)


def _advice(error: BaseException, message: str) -> str:
    missing = error if isinstance(error, ModuleNotFoundError) else error.__cause__ or error.__context__
    if isinstance(error, ImportError) and isinstance(missing, ModuleNotFoundError) and missing.name:
        return _install_advice(missing.name)
    if isinstance(error, ImportError):
        return f"Check the name, and the version of that package in {sys.executable}."
    if isinstance(error, SyntaxError):
        return "Mend that line, then reload."
    if isinstance(error, SystemExit):
        return 'The code called sys.exit(). A script\'s own work belongs under `if __name__ == "__main__":`.'
    if isinstance(error, EOFError):
        return "There is no terminal to read from here. Use interrupt() to ask a person."
    if variable := _missing_variable(message):
        return f"Set {variable} in the project's .env file, or in the window under Environment."
    if "stream" in message.lower() and getattr(error, "status_code", 0) in (400, 422, 501):
        return "This endpoint seems to refuse streaming. Switch token streaming off, then retry."
    return disk_advice(error)
