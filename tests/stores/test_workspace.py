import sys
from contextlib import closing

import pytest

from inspector.model.thread_history import ThreadHistory
from inspector.probe import tables
from inspector.stores.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path)) as opened:
        yield opened


def add_thread(workspace, name, status, reason="", forks=0):
    """Each fork leaves the one before."""
    with closing(tables.connect(workspace.path)) as database, database:
        thread = database.execute("INSERT INTO threads VALUES (NULL, 'g', ?, ?)", (name, name)).lastrowid
        parent = None
        for number in range(forks + 1):
            parent = database.execute(
                "INSERT INTO branches (thread, id, title, parent, status, reason, updated)"
                " VALUES (?, ?, '', ?, ?, ?, ?)",
                (thread, str(number), parent, status, reason, thread),
            ).lastrowid
    return thread


def test_search_finds_the_status_that_the_list_shows(workspace):
    add_thread(workspace, "a", "paused", "interrupt")
    # Nobody holds its lock.
    add_thread(workspace, "b", "running")
    add_thread(workspace, "c", "finished")

    def found(search, limit=None):
        return "".join(each.id for each in workspace.threads("g", search, limit=limit))

    assert [found(each) for each in ("waiting", "stopped", "running", "")] == ["a", "b", "", "cba"]
    assert (found("", limit=2), found("waiting", limit=1)) == ("cb", "a")


def test_forks_of_forks_may_go_deeper_than_python_recurses(workspace):
    history = ThreadHistory(add_thread(workspace, "a", "finished", forks=sys.getrecursionlimit()))
    workspace.refresh(history)
    assert history.path(history.newest_branch.row).steps == []
