"""Work must grow with what is shown, not with the store."""

import time
from typing import TypedDict

from langgraph.graph import END

from tests.support.stored_threads import chain, first
from tests.support.stored_views import View


def test_the_first_page_of_100000_threads_comes_within_a_second(app):
    app.run(chain(first), durability="exit")
    app.execute(
        """WITH RECURSIVE numbers (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < 100000)
        INSERT INTO checkpoints SELECT 't' || n, checkpoint_ns, checkpoint_id || (100000 + n), NULL, type,
            checkpoint, metadata FROM checkpoints, numbers"""
    )

    def seconds():
        started = time.perf_counter()
        page = app.store.threads(limit=200)
        assert (len(page), page[0].id, page[0].status) == (200, "t100000", "finished")
        app.store.read_again()
        return time.perf_counter() - started

    # Other tests may be using the machine.
    assert any(seconds() < 1 for _ in range(3))


def test_opening_a_long_thread_reads_few_checkpoints_and_following_it_few_rows(app, monkeypatch):
    builder = chain(("count", lambda state: {"n": state["n"] + 1}), state=TypedDict("state", {"n": int}))
    graph = app.run(
        builder.add_conditional_edges("count", lambda state: "count" if state["n"] < 100 else END), {"n": 0}
    )
    rows, read = app.store._rows, []
    query, checkpoints = rows.query, rows.checkpoints
    monkeypatch.setattr(
        rows, "checkpoints", lambda places, *more: read.extend(places) or checkpoints(places, *more)
    )
    view = View(app.store, "t")
    assert (len(view.path.steps), view.path.title(50)) == (101, "count")
    assert len(set(read)) <= 3

    app.run(graph, {"n": 99})
    answers = []
    monkeypatch.setattr(rows, "query", lambda *asked: answers.append(query(*asked)) or answers[-1])
    view.refresh()
    assert len(view.path.steps) == 103
    assert sum(map(len, answers)) < 15
