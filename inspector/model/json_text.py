"""JSON as people type and save it."""

import json
from pathlib import Path

from inspector.model.errors import UserError
from inspector.model.values import Value

# LangGraph's serializer refuses values that nest about twice as deep.
MAX_DEPTH = 100
_LARGEST_FILE_MB = 100


class JsonError(UserError):
    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message)
        self.position = position


def parse_json(text: str | bytes) -> Value:
    too_deep = JsonError(f"The JSON nests more than {MAX_DEPTH} levels deep.")
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise JsonError(f"Line {error.lineno}, column {error.colno}: {error.msg}.", error.pos) from None
    except UnicodeDecodeError:
        raise JsonError("The text is not UTF-8. Save it as UTF-8.") from None
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise JsonError(str(error)) from None
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = (
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, dict | list)
        )
        if not (level := [item for container in containers for item in container]):
            return value
    raise too_deep


def read_limited(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE_MB * 10**6 + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > _LARGEST_FILE_MB * 10**6:
        raise UserError(f"{path} is larger than {_LARGEST_FILE_MB} MB, the most that is read as JSON.")
    return data


def read_json(path: Path) -> Value:
    try:
        return parse_json(read_limited(path))
    except JsonError as error:
        raise UserError(f"{path} is not valid JSON. {error}") from None
