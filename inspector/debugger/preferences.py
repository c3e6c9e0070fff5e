"""How the user wants a project's graphs to be run."""

from pathlib import Path

from inspector.debugger.changes import Change, Notify
from inspector.model.values import Value
from inspector.probe.protocol import DEFAULT_STEP_LIMIT, Breakpoint, Reuse
from inspector.stores.settings import project_settings


class Preferences:
    """The window remembers them for each project. A command starts from the defaults and leaves no trace."""

    def __init__(self, root: Path, notify: Notify, *, remembered: bool) -> None:
        self._settings = project_settings(root) if remembered else None
        self._notify = notify
        self._values: dict[str, Value] = self._settings.get("preferences", {}) if self._settings else {}

    @property
    def step_limit(self) -> int:
        return int(self._values.get("step_limit", DEFAULT_STEP_LIMIT))

    @property
    def stream_tokens(self) -> bool:
        return bool(self._values.get("stream_tokens", True))

    @property
    def reuse(self) -> Reuse:
        return self._values.get("reuse", "off")  # type: ignore[no-any-return]

    @property
    def last_graph(self) -> str | None:
        return self._values.get("last_graph")

    def breakpoints(self, graph: str) -> frozenset[Breakpoint]:
        return frozenset((node, side) for node, side in self._values.get(f"breakpoints of {graph}", ()))

    def set_breakpoints(self, graph: str, breakpoints: frozenset[Breakpoint]) -> None:
        self.set(f"breakpoints of {graph}", sorted(breakpoints))

    def get(self, name: str, default: Value) -> Value:
        return self._values.get(name, default)

    def set(self, name: str, value: Value) -> None:
        if self._values.get(name) != value:
            self._values[name] = value
            self._notify(Change.PREFERENCES)
            if self._settings:
                self._settings.update("preferences", lambda stored: {**(stored or {}), name: value})
