"""Times work through the real window, until it shows the result."""

import time
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from inspector.debugger.forks import fork_at
from inspector.ui.main_window import MainWindow


class TimedWindow:
    def __init__(self, project):
        self.app = QApplication.instance() or QApplication([])
        self.window = MainWindow()
        self.window.resize(1600, 1000)
        self.window.open(str(project))
        self.window.show()
        self.view = self.window.project
        self.debugger = self.view.debugger
        self.debugger.preferences.set("step_limit", 1_000_000)
        self.longest_stall = 0.0

    def wait(self, condition):
        """Also notes the longest that the event loop was kept from a timer."""
        loop, timer, last = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer), time.perf_counter()

        def tick():
            nonlocal last
            self.longest_stall = max(self.longest_stall, time.perf_counter() - last)
            if condition():
                loop.quit()
            last = time.perf_counter()

        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()

    def select(self, graph):
        self.debugger.open_graph(graph)
        self.wait(lambda: not self.debugger.graphs.current.is_loading)
        # The spare probe is starting on the other core.
        quiet = time.perf_counter() + 2
        self.wait(lambda: time.perf_counter() > quiet)

    @contextmanager
    def timing(self):
        """Ends once everything has been drawn."""
        result, self.longest_stall, started = [], 0.0, time.perf_counter()
        yield result
        self.view.link.flush()
        self.app.processEvents()
        result.append(time.perf_counter() - started)

    def run(self, given):
        self.debugger.open_thread(None)
        with self.timing() as seconds:
            run = self.debugger.runs.send_input(given)
            self.wait(lambda: not run.is_active)
        assert run.end.status == "finished", run.end
        return seconds[0]

    def first_event(self, given):
        self.debugger.open_thread(None)
        with self.timing() as seconds:
            run = self.debugger.runs.send_input(given)
            self.wait(lambda: run.moves)
        self.wait(lambda: not run.is_active)
        return seconds[0]

    def reopen_thread(self):
        thread = self.debugger.cursor.thread
        self.debugger.open_thread(None)
        self.view.link.flush()
        with self.timing() as seconds:
            self.debugger.open_thread(thread)
        return seconds[0]

    def move_cursor(self):
        with self.timing() as seconds:
            self.debugger.cursor.move(-1)
        return seconds[0]

    def fork_at_the_end(self):
        cursor = self.debugger.cursor
        self.debugger.go_to(None, min(cursor.history.branches))
        with self.timing() as seconds:
            run = self.debugger.runs.fork(fork_at(cursor.store, cursor.history, cursor.step, {"n": 0}, self.debugger.mask))
            self.wait(lambda: not run.is_active)
        assert run.end.status == "finished", run.end
        return seconds[0]
