"""The findings of the cursor's branch."""

import time
from typing import TYPE_CHECKING

from inspector.debugger.changes import Change, Notify
from inspector.debugger.cursor import Cursor
from inspector.debugger.graphs import Graphs
from inspector.debugger.preferences import Preferences
from inspector.model.finding import Finding
from inspector.stores.settings import project_settings

if TYPE_CHECKING:
    from inspector.findings.analysis import Analysis

# A thread may have hundreds.
_KEPT_BRANCHES = 8


class Findings:
    """Nothing is looked for until `advance` is called, so commands that show none pay nothing."""

    def __init__(self, cursor: Cursor, graphs: Graphs, preferences: Preferences, notify: Notify) -> None:
        self.shown: list[Finding] = []
        self.muted: list[Finding] = []
        self._cursor, self._graphs, self._preferences, self._notify = cursor, graphs, preferences, notify
        # Of the cursor's thread, by branch.
        self._analyses: dict[int, Analysis] = {}
        self._current: Analysis | None = None

    @property
    def progress(self) -> tuple[int, int] | None:
        """The steps that have been looked at, and all of them, while some are left."""
        return self._current.progress if self._current and self._current.is_behind else None

    @property
    def limitation(self) -> str:
        """What could not be looked for."""
        return self._current.limitation if self._current else ""

    @property
    def needs_code(self) -> bool:
        """Whether the graph as it is now stands in for code that was not recorded."""
        analysis = self._analysis()
        return analysis is not None and analysis.uses_current

    def start_again(self) -> None:
        self._analyses.clear()

    def advance(self, seconds: float = float("inf")) -> bool:
        """Looks at new steps for about this long. Returns whether there are more."""
        analysis = self._current = self._analysis()
        if analysis:
            analysis.advance(time.monotonic() + seconds)
        self._publish()
        return analysis is not None and analysis.is_behind

    def set_muted(self, finding: Finding, muted: bool) -> None:
        others = self._muted_causes() - {finding.cause}
        self._preferences.set(self._setting, sorted(others | {finding.cause} if muted else others))
        self._publish()

    def use_saved_mutes(self) -> None:
        """A command starts from default preferences, but must not report what the user has muted."""
        saved = project_settings(self._graphs.project.root).get("preferences", {})
        self._preferences.set(self._setting, saved.get(self._setting, []))

    @property
    def _setting(self) -> str:
        return f"muted findings of {self._graphs.current_name}"

    def _muted_causes(self) -> set[str]:
        return set(self._preferences.get(self._setting, ()))

    def _analysis(self) -> "Analysis | None":
        path, store = self._cursor.path, self._cursor.store
        if path is None or (self._current and self._current.path.history is not path.history):
            self._analyses.clear()
        if path is None:
            return None
        known, description = self._analyses.pop(path.branch, None), self._graphs.description
        if (
            known is None
            or known.path is not path
            or (known.uses_current and known.current is not description)
        ):
            # The rules are slow to import, and a window opens without a thread.
            from inspector.findings.analysis import Analysis

            known = Analysis(path, store, description)
        self._analyses[path.branch] = known
        if len(self._analyses) > _KEPT_BRANCHES:
            del self._analyses[next(iter(self._analyses))]
        return known

    def _publish(self) -> None:
        analysis, muted = self._current, self._muted_causes()
        found = analysis.findings() if analysis else []
        shown = [each for each in found if each.cause not in muted]
        hidden = [each for each in found if each.cause in muted]
        if (shown, hidden) != (self.shown, self.muted):
            self.shown, self.muted = shown, hidden
            self._notify(Change.FINDINGS)
