"""What can be done at the cursor."""

from inspector.debugger.debugger import Debugger


def stop(debugger: Debugger) -> bool:
    run = debugger.runs.current
    return bool(run and run.is_active and not run.is_stopping)


def run(debugger: Debugger) -> bool:
    graph, live, history = debugger.graphs.current, debugger.runs.current, debugger.cursor.history
    is_running = history and any(branch.status == "running" for branch in history.branches.values())
    return bool(
        graph and graph.description and not (graph.failure or is_running or (live and live.is_active))
    )


def go_on(debugger: Debugger) -> bool:
    outcome = debugger.outcome()
    return run(debugger) and debugger.cursor.at_head and bool(outcome and outcome.can_go_on)


def step(debugger: Debugger) -> bool:
    """On from a pause, into a replay, or with a new input."""
    branch = debugger.cursor.branch
    return (
        go_on(debugger)
        or (replay(debugger) and not debugger.cursor.at_head)
        or (run(debugger) and (branch is None or branch.status == "finished"))
    )


def fork(debugger: Debugger) -> bool:
    return run(debugger) and debugger.graphs.pool.can_fork and debugger.cursor.step is not None


def replay(debugger: Debugger) -> bool:
    at = debugger.cursor.step
    return fork(debugger) and at is not None and bool(at.next or at.namespace)


def move(debugger: Debugger) -> bool:
    return debugger.cursor.step is not None


def change_thread(debugger: Debugger) -> bool:
    return debugger.workspace.can_edit and debugger.cursor.thread is not None
