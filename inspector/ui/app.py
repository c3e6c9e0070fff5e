"""Starts Qt and the main window."""

import gc
import signal
import sys

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from inspector.debugger.debugger import Debugger
from inspector.project.bundled import RESOURCES
from inspector.ui.main_window import APP_NAME, MainWindow


def run_app(debugger: Debugger | None) -> int:
    app = QApplication(sys.argv[:1])
    app.setApplicationName(APP_NAME)
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "app.svg")))
    # Python's handler would wait for Qt. Probes end by themselves when this process does.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow()
    if debugger:
        window.show_project(debugger)
    else:
        window.show_welcome()
    window.show()
    # What start-up made lives to the end, and each full collection would stall on walking it.
    gc.freeze()
    return app.exec()
