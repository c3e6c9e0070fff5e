"""The work as a user does it in the window."""

from functools import wraps

from PySide6.QtCore import QPointF

from inspector.debugger.changes import Change
from inspector.debugger.forks import fork_at
from tests.benchmarks.timing import given, save_new_topology
from tests.benchmarks.window import TimedWindow


def _measurement(work):
    @wraps(work)
    def measure(project, *arguments):
        with TimedWindow() as window:
            work(window, project, *arguments)
        return window.timings

    return measure


@_measurement
def first_event(window, project, repeats):
    window.open(project, "counter")
    for _ in range(repeats):
        window.debugger.open_thread(None)
        window.rest()
        with window.timing():
            run = window.debugger.runs.send_input(given("counter", 1))
            window.wait(lambda run=run: run.moves)
        window.finish(run)


@_measurement
def run(window, project, repeats, graph, n):
    window.open(project, graph)
    for _ in range(repeats):
        window.debugger.open_thread(None)
        window.rest()
        with window.timing():
            window.finish(window.debugger.runs.send_input(given(graph, n)))


@_measurement
def save(window, project, repeats):
    window.open(project, "counter")
    for node in (f"saved_{n}" for n in range(repeats)):
        with window.timing():
            save_new_topology(project, node)
            window.wait(lambda node=node: node in window.canvas.view.scene.nodes)
        window.rest()


@_measurement
def open_stored(window, project, n):
    window.open(project / "store.sqlite")
    _time_opening(window, window.debugger.catalogue.threads(window.debugger.graph_name, thread_id="long"), n)


@_measurement
def open_recorded(window, project, graph, n):
    window.open(project, graph)
    _time_opening(window, window.debugger.catalogue.threads(graph), n)


@_measurement
def list_threads(window, project, repeats, n):
    for _ in range(repeats):
        window.open(project / "store.sqlite")
        threads = window.view.sidebar.threads
        # The list would get there page by page, as it is scrolled.
        threads._limit = n
        window.debugger.store.read_again()
        with window.timing():
            window.view.link.invalidate(Change.THREADS)
        assert [each.status for each in threads.list.items] == ["finished"] * n


@_measurement
def move_cursor(window, project, repeats, tab):
    _open_chat(window, project)
    window.view.details.show_tab(tab)
    window.rest()
    for _ in range(repeats):
        with window.timing():
            window.debugger.cursor.move(-1)


@_measurement
def blame(window, project, repeats):
    for _ in range(repeats):
        _open_chat(window, project)
        state = window.view.show_state()
        state.select(("messages",))
        window.rest()
        with window.timing():
            state.detail.show_blame()
            window.wait(lambda state=state: not state.detail.blame.is_busy)
        assert len(state.detail.blame.list.items) >= 1000


@_measurement
def fork(window, project, repeats):
    _open_chat(window, project)
    debugger, cursor = window.debugger, window.debugger.cursor
    for _ in range(repeats):
        debugger.go_to(None, min(cursor.history.branches))
        window.rest()
        with window.timing():
            edit = fork_at(cursor.store, cursor.history, cursor.step, {"n": 0}, debugger.mask)
            run = debugger.runs.fork(edit)
            window.wait(lambda run=run: not run.is_active)
        window.finish(run)


@_measurement
def lay_out(window, project, repeats):
    for _ in range(repeats):
        _open_large_graph(window, project)
        # The other direction is not in the cache.
        with window.timing():
            window.view.canvas_panel.turn()
            window.wait(window.canvas.progress.isHidden)


@_measurement
def pan(window, project, repeats):
    _open_large_graph(window, project)
    window.canvas.actual_size()
    window.canvas.view.centre_on(window.canvas.view.scene.nodes["n200"].handle().center())
    window.rest()
    for _ in range(repeats):
        with window.timing():
            window.canvas.view.pan(QPointF(20, 0))


def _time_opening(window, threads, steps):
    with window.timing():
        window.debugger.open_thread(threads[0])
    assert len(window.debugger.cursor.path.steps) >= steps
    # What the findings go on to read counts towards the peak memory.
    window.rest()


def _open_chat(window, project):
    window.open(project, "chat")
    window.debugger.open_thread(window.debugger.catalogue.threads("chat")[0])
    window.rest()


def _open_large_graph(window, project):
    window.open(f"{project / 'large.py'}:graph")
    window.wait(lambda: len(window.canvas.view.scene.nodes) >= 1000)
