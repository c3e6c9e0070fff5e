"""Each feature in turn, in one window, on one thread."""

from inspector.debugger.forks import fork_at
from inspector.ui.sharing.exports import exporting
from inspector.ui.slices import Slices
from tests.benchmarks.window import TimedWindow


def features(project, given):
    """Their timings by name."""
    timings = {}
    with TimedWindow() as window:
        window.open(project, given.graph)
        for name, prepare in _FEATURES.items():
            work = prepare(window, given)
            window.rest()
            with window.timing():
                work()
            timings[name] = window.timings.pop()
    return timings


def open_store(project, target):
    """From the choice of the store until its newest thread is drawn."""
    with TimedWindow() as window, window.timing():
        window.window.open(target)
        window.wait(lambda: window.debugger.cursor.step and window.canvas.view.scene.nodes)
    return window.timings[0]


def open_server(project, given, url):
    """From a click on its thread."""
    with TimedWindow() as window:
        window.open(url, given.graph)
        threads = window.view.sidebar.threads.list
        window.wait(lambda: threads.items)
        with window.timing():
            window.debugger.open_thread(threads.items[0])
            window.wait(lambda: window.debugger.cursor.step and not window.debugger.graphs.server.is_fetching)
    return window.timings[0]


def _run(window, given):
    return lambda: window.finish(window.debugger.runs.send_input({"n": given.n}, new_thread="measured"))


def _open(window, given):
    debugger, cursor = window.debugger, window.debugger.cursor
    for number in range(1, given.branches):
        debugger.go_to(1 + number % (len(cursor.path.steps) - 2), 1 + number // 2)
        window.finish(_forked(debugger, number))
    thread, project = cursor.thread, debugger.graphs.project
    window.open(project.root, given.graph)
    return lambda: window.debugger.open_thread(thread)


def _find(window, given):
    def look():
        window.debugger.findings.start_again()
        window.debugger.go_to(None)
        window.wait_for_findings()

    return look


def _move(window, given):
    window.debugger.go_to(len(window.debugger.cursor.path.steps) // 2 - 1)
    window.view.show_state().select(("value",))
    return lambda: window.debugger.cursor.move(1)


def _tab(name):
    return lambda window, given: lambda: window.view.details.show_tab(name)


def _blame(window, given):
    detail = window.view.show_state().detail

    def blame():
        detail.show_blame()
        window.wait(lambda: not detail.blame.is_busy)
        assert detail.blame.list.items

    return blame


def _search(window, given):
    window.view.show_state().detail.switch.set_current("Write")
    pane = window.view.history.search
    window.view.history.open_pane(pane)
    pane.field.setText("nowhere")

    def search():
        pane.jump(1)
        window.wait(lambda: not pane.is_busy)

    return search


def _compare(window, given):
    window.view.history.toggle_pane(window.view.history.search)

    def compare():
        window.view.toggle_compare()
        window.view.link.flush()
        window.wait(lambda: not window.view.compare.is_busy)

    return compare


def _export(suffix):
    def prepare(window, given):
        if window.view.is_comparing:
            window.view.toggle_compare()
        debugger, slices = window.debugger, Slices(window.view.link, lambda: None)
        file = debugger.graphs.project.root / f"measured{suffix}"

        def export():
            slices.start(exporting(debugger, debugger.notes.of_thread, file))
            window.wait(lambda: not slices.is_busy)
            assert file.exists()

        return export

    return prepare


def _edit(window, given):
    window.debugger.go_to(None)
    return lambda: window.view.link.edit_requested.emit(("value",))


def _fork(window, given):
    def fork():
        run = _forked(window.debugger, 1_000_000)
        window.wait(lambda: not run.is_active)
        assert run.end.status == "finished", run.end

    return fork


def _forked(debugger, n):
    cursor = debugger.cursor
    return debugger.runs.fork(fork_at(cursor.store, cursor.history, cursor.step, {"count": n}, debugger.mask))


# Each gets the window ready, and returns the work to be timed.
_FEATURES = {
    "Run": _run,
    "Open the thread": _open,
    "Findings": _find,
    "Move the cursor": _move,
    "Messages tab": _tab("Messages"),
    "Trace tab": _tab("Trace"),
    "Blame": _blame,
    "Search": _search,
    "Compare": _compare,
    "Export a recording": _export(".graphrec"),
    "Export a page": _export(".html"),
    "Export a picture": _export(".png"),
    "Open the editor": _edit,
    "Fork": _fork,
}
