"""Runs the `graph-inspector` entry point, prints a line when the topology is painted, and closes."""

from inspector.cli.main import main
from inspector.debugger.debugger import Debugger

_open_first_graph = Debugger.open_first_graph


def _open_and_watch(debugger, name):
    _open_first_graph(debugger, name)
    # Only now, since the entry point starts the probe before it imports Qt.
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from inspector.ui.canvas.view import View

    paint = View.paintEvent

    def report():
        print("painted", flush=True)
        QApplication.closeAllWindows()

    def paint_and_report(view, event):
        paint(view, event)
        if view.scene.nodes:
            QTimer.singleShot(0, report)

    View.paintEvent = paint_and_report


if __name__ == "__main__":
    Debugger.open_first_graph = _open_and_watch
    main()
