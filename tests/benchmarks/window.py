"""The real window, with a stopwatch that stops once the result is drawn."""

import gc
import sys
import time
from contextlib import contextmanager, suppress

import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from inspector.ui.main_window import MainWindow
from tests.benchmarks.timing import Timing

_PATIENCE_SECONDS = 180
_QUIET_SECONDS = 0.2


class TimedWindow:
    def __init__(self):
        qInstallMessageHandler(_print_message)
        self.app = QApplication([])
        self.window = MainWindow()
        self.window.resize(1600, 1000)
        self.window.show()
        self.timings = []
        self._stall, self._last_tick = 0.0, 0.0
        # As the entry point does.
        gc.freeze()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.window.close()

    @property
    def view(self):
        return self.window.project

    @property
    def debugger(self):
        return self.view.debugger

    @property
    def canvas(self):
        return self.view.canvas_panel.canvas

    def open(self, target, graph=None):
        """Nothing that was read before is kept."""
        self.window.open(str(target), graph)
        self.debugger.preferences.set("step_limit", 1_000_000)
        self.wait(lambda: not self.debugger.graphs.current.is_loading)
        assert not self.debugger.graphs.current.failure, self.debugger.graphs.current.failure
        self.rest()

    def wait(self, condition):
        loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        deadline = time.monotonic() + _PATIENCE_SECONDS

        def check():
            self._tick()
            if condition() or time.monotonic() > deadline:
                loop.quit()

        timer.timeout.connect(check)
        timer.start()
        loop.exec()
        timer.stop()
        assert time.monotonic() < deadline, "The window never showed the result."

    def wait_for_findings(self):
        self.view.link.flush()
        self.wait(lambda: self.debugger.findings.progress is None)

    def finish(self, run):
        self.wait(lambda: not run.is_active)
        assert run.end.status == "finished", run.end
        self.wait_for_findings()

    def rest(self):
        """Until the spare probe has started and the work in the background is done."""
        self.wait_for_findings()
        used = None
        while used != (used := _cpu_of_children()):
            end = time.monotonic() + _QUIET_SECONDS
            self.wait(lambda end=end: time.monotonic() > end)

    @contextmanager
    def timing(self):
        self._stall = 0.0
        started = self._last_tick = time.perf_counter()
        yield
        self.view.link.flush()
        # The first round lays widgets out, which asks for the paint of the second.
        for _ in range(2):
            self.app.processEvents()
            self._tick()
        self.timings.append(Timing(time.perf_counter() - started, self._stall))

    def _tick(self):
        now = time.perf_counter()
        self._stall, self._last_tick = max(self._stall, now - self._last_tick), now


def _cpu_of_children():
    with suppress(psutil.NoSuchProcess):
        return [each.cpu_times()[:2] for each in psutil.Process().children()]
    return time.monotonic()


def _print_message(kind, context, text):
    if not text.startswith("This plugin does not support"):
        print(text, file=sys.stderr)
