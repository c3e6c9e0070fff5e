"""The environment variables that the user's code runs with."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from dotenv import dotenv_values

from inspector.model.errors import UserError
from inspector.project.interpreter import Interpreter
from inspector.project.project import Project

_TRACING = ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2")


def tracing_enabled(entered: Mapping[str, str]) -> bool:
    return any(entered.get(name, "").strip().lower() in ("true", "1") for name in _TRACING)


def probe_environment(
    project: Project, interpreter: Interpreter, entered: Mapping[str, str]
) -> dict[str, str]:
    from_file = _read_dotenv(project.env_file) if project.env_file else {}
    variables = {**from_file, **project.env, **entered}
    for name, value in variables.items():
        if not name or "=" in name or "\0" in name + value:
            raise UserError(
                f"The environment variable {name!r} cannot be set: it needs a name without '=', "
                "and cannot hold a null character."
            )
        try:
            os.fsencode(name + value)
        except UnicodeEncodeError as error:
            raise UserError(
                f"The environment variable {name!r} cannot be set in this locale, which is {error.encoding}."
                " Use a UTF-8 locale."
            ) from None
    environment = {**os.environ, **variables}
    # All four agree, since LangSmith obeys the first that it finds. They are set even when off, so that
    # a `load_dotenv()` in the user's code leaves them alone.
    environment |= dict.fromkeys(_TRACING, "true" if tracing_enabled(entered) else "false")
    environment.pop("PYTHONHOME", None)
    return environment | {
        "PATH": os.pathsep.join([str(interpreter.path.parent), environment.get("PATH") or os.defpath]),
        "PYTHONUNBUFFERED": "1",
        "PYTHONIOENCODING": "utf-8:backslashreplace",
    }


def variable_layers(project: Project, entered: Mapping[str, str]) -> list[Mapping[str, str | None]]:
    """All that can be read, valid or not, and overridden or not: the application may have run with any."""
    layers: list[Mapping[str, str | None]] = [os.environ, project.env, entered]
    if project.env_file:
        with suppress(OSError), project.env_file.open(encoding="utf-8-sig", errors="replace") as file:
            layers.append(dotenv_values(stream=file))
    return layers


def _read_dotenv(path: Path) -> dict[str, str]:
    try:
        values = dotenv_values(path, encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    return {name: value for name, value in values.items() if value is not None}
