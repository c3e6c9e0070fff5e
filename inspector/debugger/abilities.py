"""What can be done at the cursor."""

from inspector.debugger.debugger import Debugger


def stop(debugger: Debugger) -> bool:
    run = debugger.runs.current
    return bool(run and run.is_active and not run.is_stopping and not run.is_programs)


def pause(debugger: Debugger) -> bool:
    return stop(debugger) and bool(debugger.graphs.runner and debugger.graphs.runner.can_pause)


def use_graph(debugger: Debugger) -> bool:
    graph, live, history = debugger.graphs.current, debugger.runs.current, debugger.cursor.history
    is_running = history and any(branch.status == "running" for branch in history.branches.values())
    is_busy = is_running or (live and live.is_active) or debugger.attached.is_copying
    return bool(debugger.graphs.runner and graph and graph.description and not (graph.failure or is_busy))


def run(debugger: Debugger) -> bool:
    """A thread of an application's store must first be copied."""
    return use_graph(debugger) and not debugger.attached.holds_cursor


def go_on(debugger: Debugger) -> bool:
    outcome = debugger.outcome()
    return run(debugger) and debugger.cursor.at_head and bool(outcome and outcome.can_go_on)


def answer(debugger: Debugger) -> bool:
    history, branch = debugger.cursor.history, debugger.cursor.branch
    return bool(use_graph(debugger) and history and branch and history.waiting(branch.row))


def step(debugger: Debugger) -> bool:
    """On from a pause, into a replay, or with a new input."""
    branch, at_head = debugger.cursor.branch, debugger.cursor.at_head
    can_begin = branch is None or branch.status == "finished" if at_head else replay(debugger)
    return go_on(debugger) or (run(debugger) and can_begin)


def fork(debugger: Debugger) -> bool:
    runner = debugger.graphs.runner
    return use_graph(debugger) and bool(runner and runner.can_fork) and debugger.cursor.step is not None


def replay(debugger: Debugger) -> bool:
    at = debugger.cursor.step
    return fork(debugger) and at is not None and bool(at.next or at.namespace)


def move(debugger: Debugger) -> bool:
    return debugger.cursor.step is not None


def change_thread(debugger: Debugger) -> bool:
    return debugger.store.can_edit and debugger.cursor.thread is not None


def change_code(debugger: Debugger) -> bool:
    return debugger.code is not None
