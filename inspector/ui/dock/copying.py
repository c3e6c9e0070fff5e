"""Copies a store's thread into the workspace, before something that would change it."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from inspector.probe.description import Failure
from inspector.ui.confirm import confirm
from inspector.ui.link import Link

_FIRST_TIME = (
    "The thread is copied into the workspace, and the store stays as it is. When you run the copy, the"
    " graph's tools run for real, on this machine, with this project's keys."
)


def copy_then(parent: QWidget, link: Link, action: Callable[[], object]) -> None:
    """Does it at once on a thread of the workspace."""
    debugger = link.debugger

    def on_copied(failure: Failure | None) -> None:
        if failure:
            link.notice.emit(debugger.mask.text(f"{failure.summary} {failure.advice}"))
        elif not debugger.attached.holds_cursor:
            link.attempt(action)

    def copy() -> None:
        debugger.preferences.set("forks_of_stores_agreed", True)
        if step := debugger.cursor.step:
            debugger.attached.copy_thread(step, on_copied)

    if not debugger.attached.holds_cursor:
        link.attempt(action)
    elif debugger.preferences.get("forks_of_stores_agreed", False):
        link.attempt(copy)
    else:
        context = debugger.attached.context
        detail = f"{_FIRST_TIME}\n\n{context.warning}" if context and context.warning else _FIRST_TIME
        confirm(parent, "Fork this thread here?", detail, "Fork", lambda: link.attempt(copy))
