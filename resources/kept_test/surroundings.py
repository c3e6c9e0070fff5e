"""Gives the project's code the folder, the import path and the variables that it was recorded with."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

from inspector.debugger.keeping.forms import PLACEHOLDER

_TRACING = [f"{maker}_TRACING{version}" for maker in ("LANGSMITH", "LANGCHAIN") for version in ("", "_V2")]


@contextmanager
def surroundings(root: Path, environment: Mapping[str, str | None], env_file: str | None) -> Iterator[None]:
    """A variable given as None comes from the shell, else from the file, else is the placeholder."""
    local: dict[str, str | None] = {}
    if env_file:
        with suppress(ImportError):
            from dotenv import dotenv_values

            local = dotenv_values(root / env_file, encoding="utf-8-sig")
    variables = {
        name: os.environ.get(name) or local.get(name) or PLACEHOLDER if value is None else value
        for name, value in environment.items()
    }
    with (
        patch.dict(os.environ, variables | dict.fromkeys(_TRACING, "false")),
        patch.object(sys, "path", list(sys.path)),
        chdir(root),
    ):
        yield
