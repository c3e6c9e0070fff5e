"""Imports, once the window is up, what the first graph, run or thread would otherwise wait for."""

from importlib import import_module

from PySide6.QtCore import QObject, QTimer

_MODULES = (
    "pygraphviz",
    "inspector.ui.dock.composer",
    "inspector.ui.forms.value_editor",
    "inspector.findings.analysis",
)
_FIRST_MS, _BETWEEN_MS = 150, 30


def warm_up(owner: QObject) -> None:
    for number, module in enumerate(_MODULES):
        QTimer.singleShot(_FIRST_MS + number * _BETWEEN_MS, owner, lambda name=module: import_module(name))
