"""Work must grow with what is shown, not with the store."""

import operator
import random
import tracemalloc
from contextlib import closing
from typing import Annotated, TypedDict

import pytest
from langgraph.channels import EphemeralValue
from langgraph.graph import END, START, StateGraph
from langgraph.types import Send

from inspector.stores.foreign.opening import open_store
from inspector.stores.foreign.steps import Steps
from tests.support.recordings import everything
from tests.support.stored_threads import State, chain, first
from tests.support.stored_views import View


@pytest.fixture
def answers(app, monkeypatch):
    """The rows that each query to the store gives."""
    found, query = [], app.store._rows.query
    monkeypatch.setattr(app.store._rows, "query", lambda *asked: found.append(query(*asked)) or found[-1])
    return found


def counting(to, **values):
    state = TypedDict("state", {"n": int, **dict.fromkeys(values, object)})
    node = "count", lambda state: {"n": state["n"] + 1, **{key: make(state) for key, make in values.items()}}
    return chain(node, state=state).add_conditional_edges(
        "count", lambda state: "count" if state["n"] < to else END
    )


def test_the_first_page_of_many_threads_reads_only_its_own_rows(app, answers):
    app.run(chain(first), durability="exit")
    app.execute(
        """WITH RECURSIVE numbers (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < 10000)
        INSERT INTO checkpoints SELECT 't' || n, checkpoint_ns, checkpoint_id || (100000 + n), NULL, type,
            checkpoint, metadata FROM checkpoints, numbers"""
    )
    page = app.store.threads(limit=200)
    assert (len(page), page[0].id, page[0].status) == (200, "t10000", "finished")
    assert len(answers) < 20
    assert sum(map(len, answers)) <= 3 * 200


def test_opening_a_long_thread_reads_few_checkpoints_and_following_it_few_rows(app, answers, monkeypatch):
    graph = app.run(counting(100), {"n": 0})
    rows, read = app.store._rows, []
    checkpoints = rows.checkpoints
    monkeypatch.setattr(
        rows, "checkpoints", lambda places, *more: read.extend(places) or checkpoints(places, *more)
    )
    view = View(app.store, "t")
    assert (len(view.path.steps), view.path.title(50)) == (101, "count")
    assert len(set(read)) <= 3

    app.run(graph, {"n": 99})
    answers.clear()
    view.refresh()
    assert len(view.path.steps) == 103
    assert sum(map(len, answers)) < 15


def test_the_writes_of_a_wide_step_take_few_queries(app, answers):
    entries = [*range(100), "large" * 2000]
    builder = StateGraph(State).add_node("each", lambda given: {"log": given})
    app.run(builder.add_conditional_edges(START, lambda state: [Send("each", [each]) for each in entries]))
    tasks = View(app.store, "t").tasks[1:]
    answers.clear()
    assert [app.store.writes(task) for task in tasks] == [[("log", [each])] for each in entries]
    assert len(answers) == 2


@pytest.mark.parametrize("app", ["sqlite"], indirect=True)
def test_memory_levels_off_while_states_are_held(app):
    app.run(counting(40, text=lambda state: f"{state['n']:03}" * 10**6), {"n": 0})
    view = View(app.store, "t")
    tracemalloc.start()
    try:
        states = [app.store.state(step) for step in view.path.steps[1:]]
        assert [int(state["text"][:3]) for state in states] == [*range(40)]
        assert tracemalloc.get_traced_memory()[1] < 100 * 2**20
    finally:
        tracemalloc.stop()


class Varied(TypedDict, total=False):
    x: int
    y: int
    flash: Annotated[int, EphemeralValue]
    turns: Annotated[int, operator.add]


@pytest.mark.parametrize("app", ["sqlite"], indirect=True)
def test_steps_that_look_alike_show_what_each_would_alone(app, monkeypatch):
    chance = random.Random(1)
    updates = [{}, {"x": 1}, {"x": 2, "y": 3}, {"flash": 1}]
    routes = ["hub", "hub", "hub", "note", "inner", ["note", "inner"], [Send("note", {}), Send("note", {})]]
    builder = chain(("hub", lambda state: {"turns": 1, **chance.choice(updates)}), state=Varied)
    builder.add_node("note", lambda state: {"turns": 1}).add_edge("note", "hub")
    builder.add_node("inner", chain(("inside", lambda state: {"y": 4})).compile()).add_edge("inner", "hub")
    builder.add_conditional_edges("hub", lambda state: chance.choice(routes) if state["turns"] < 120 else END)
    app.run(builder, {"x": 0})

    def shown():
        with closing(open_store(app.target)) as store:
            return everything(store, store.threads()[0])

    shared = shown()
    monkeypatch.setattr(Steps, "_look", lambda self, saved: None)
    assert shared == shown()
