"""Small JSON files of settings, which several windows may share."""

import json
import os
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from inspector.model.errors import UserError
from inspector.model.json_text import parse_json, read_json
from inspector.model.values import Value
from inspector.project.project import Project
from inspector.stores.home import home, workspace_folder
from inspector.stores.whole_file import write_whole

FORMAT_VERSION = 1
MOST_RECENT = 10
_LOCK_SECONDS = 5
_START_AFRESH = "Mend it, or delete it to start afresh."


class Settings:
    """Each call reads the file, so that it sees what other windows wrote."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def get(self, key: str, default: Value = None) -> Value:
        return self._read().get(key, default)

    def set(self, key: str, value: Value) -> None:
        self.update(key, lambda _: value)

    def update(self, key: str, change: Callable[[Value], Value]) -> None:
        """Replaces the key's value, None if it has none, with no other writer in between."""
        from filelock import FileLock, Timeout

        try:
            with FileLock(f"{self.path}.lock", timeout=_LOCK_SECONDS):
                values = self._read()
                self._write(values | {key: change(values.get(key))})
        except Timeout:
            raise UserError(f"Another window is still writing {self.path}. Try again.") from None
        except OSError as error:
            raise UserError(f"Cannot write {self.path}: {error.strerror}.") from None

    def damaged(self) -> UserError:
        return UserError(f"{self.path} is damaged. {_START_AFRESH}")

    def _read(self) -> dict[str, Value]:
        if not os.path.exists(self.path):
            return {}
        try:
            document = read_json(self.path)
        except UserError as error:
            raise UserError(f"{error} {_START_AFRESH}") from None
        match document:
            case {"version": int(version)} if version > FORMAT_VERSION:
                raise UserError(f"{self.path} was written by a newer Graph Inspector. Upgrade to use it.")
            case {"version": version, "values": dict(values)} if version == FORMAT_VERSION:
                return values
        raise self.damaged()

    def _write(self, values: dict[str, Value]) -> None:
        text = json.dumps({"version": FORMAT_VERSION, "values": values}, indent=2)
        # A value that could not be read back would cost every other setting.
        parse_json(text)
        write_whole(self.path, text.encode(), mode=0o600)


def app_settings() -> Settings:
    return Settings(home() / "settings.json")


def project_settings(root: Path) -> Settings:
    return Settings(workspace_folder(root) / "settings.json")


@dataclass(frozen=True)
class RecentProject:
    target: str
    name: str
    opened: float


def recent_projects() -> list[RecentProject]:
    """The latest first."""
    return _recent(app_settings().get("recent"))


def remember_project(project: Project) -> None:
    def change(stored: Value) -> Value:
        latest = RecentProject(project.target, project.name, time.time())
        others = [each for each in _recent(stored) if each.target != project.target]
        return [asdict(each) for each in [latest, *others][:MOST_RECENT]]

    app_settings().update("recent", change)


def _recent(stored: Value) -> list[RecentProject]:
    try:
        return [
            RecentProject(str(each["target"]), str(each["name"]), float(each["opened"]))
            for each in stored or []
        ]
    except (KeyError, TypeError, ValueError):
        raise app_settings().damaged() from None
