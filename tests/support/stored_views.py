"""Looks at a store's threads as the debugger does."""

from inspector.debugger.cursor import Cursor
from inspector.debugger.reading import keys_at
from inspector.model.observed import with_observed
from inspector.model.outcome import outcome_of
from inspector.probe.description import Topology


class View(Cursor):
    def __init__(self, store, thread):
        super().__init__(store, lambda change: None)
        (summary,) = store.threads(thread_id=thread)
        self.open(summary)

    @property
    def titles(self):
        return [self.path.title(position) for position in range(len(self.path.steps))]

    @property
    def keys(self):
        return {each.key: each for each in keys_at(self.store, self.path, self.position)}

    @property
    def state(self):
        return {key: each.value for key, each in self.keys.items()}

    @property
    def writers(self):
        return {
            key: [*dict.fromkeys(writer.name for writer in each.writers)] for key, each in self.keys.items()
        }

    @property
    def outcome(self):
        return outcome_of(self.history, self.branch.row)

    @property
    def edges(self):
        topology = with_observed(Topology((), ()), self.history.moves)
        return {f"{edge.source} {edge.target}" for edge in topology.edges}

    @property
    def tasks(self):
        return [task for position in range(len(self.path.steps)) for task in self.path.tasks(position)]


def check_thread(store, name, expected):
    """`expected` is one of `stored_threads.THREADS`."""
    view = View(store, name)
    assert view.titles == expected.titles
    assert {key: view.state[key] for key in expected.state} == expected.state
    assert view.state.keys() <= {"x", "y", "log", "messages"}
    assert {key: view.writers[key] for key in expected.writers} == expected.writers
    assert (view.thread.status, view.branch.status) == (expected.status, expected.status)
    assert view.outcome.next == expected.next
    assert [(each.node, each.value) for each in view.history.waiting(view.branch.row)] == expected.waiting
    assert view.thread.waiting == len(expected.waiting)
    assert [each.answer for each in view.history.interrupts if each.status == "answered"] == expected.answers
    assert not expected.edges or view.edges == set(expected.edges)
    assert not any(task.is_uncertain for task in view.tasks)
    if expected.status == "failed":
        assert "no luck" in view.outcome.failure.summary
