"""A store through the command line and the window, alone and beside its project."""

import hashlib
import textwrap
from pathlib import Path

import ormsgpack
import pytest
from langgraph.types import Command
from PySide6.QtWidgets import QDialog

from inspector.model.rendering import to_json
from tests.support import stored_threads
from tests.support.driver import GRAPHS, Driver

SHOP = """
    import dataclasses, operator, sqlite3
    from typing import Annotated
    from langgraph.channels import DeltaChannel
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.graph import StateGraph
    from langgraph.types import interrupt
    from typing_extensions import TypedDict

    @dataclasses.dataclass
    class Order:
        price: int

    class State(TypedDict, total=False):
        order: Order
        total: Annotated[int, DeltaChannel(lambda old, new: (old or 0) + sum(new), int)]
        verdict: str

    def take(state, config):
        return {"order": Order(config["configurable"]["price"]), "total": 1}

    builder = StateGraph(State).add_node(take).set_entry_point("take")
    builder.add_node("ask", lambda state: {"verdict": interrupt(f"Pay {state['order'].price}?"), "total": 10})
    builder.add_node("pay", lambda state: {"verdict": "paid"})
    builder.add_conditional_edges("take", lambda state: "ask" if state["order"].price > 100 else "pay")
"""


@pytest.fixture
def shop(app, tmp_path, monkeypatch, request):
    """The project, after its application has left a thread waiting in the store."""
    module = f"shop_{abs(hash(request.node.name))}"
    path = tmp_path / "project" / f"{module}.py"
    path.parent.mkdir()
    own = f"SqliteSaver(sqlite3.connect({app.target!r}))" if app.is_sqlite else ""
    path.write_text(f"{textwrap.dedent(SHOP)}graph = builder.compile({own})\n")
    monkeypatch.syspath_prepend(path.parent)
    app.graph = __import__(module).builder.compile(app.saver)
    app.config = {"configurable": {"thread_id": "t", "price": 640, "api_key": "production-secret"}}
    app.graph.invoke({}, app.config)
    return path


def stored_rows(app):
    return [(each.config, each.pending_writes) for each in app.saver.list(None)]


def test_a_stored_thread_is_forked_here_and_answered_there(cli, app, shop):
    before, both = stored_rows(app), (shop, "--store", app.target, "--thread", "t")
    assert "needs the graph's reducer" in cli("state", app.target, "--thread", "t")["total"]
    assert "no code to run" in cli("run", app.target, "--thread", "t", "--answer", "1", status=2)
    assert cli("state", *both)["total"] == 1
    head = cli("history", app.target, "--thread", "t")[-1]["checkpoint"]

    forked = cli("run", *both, "--from", head, "--set", {"order": {"price": 5}})
    assert (forked["status"], forked["state"]) == (
        "finished",
        {"order": {"price": 5}, "total": 1, "verdict": "paid"},
    )
    assert cli("state", *both) == cli("state", shop, "--thread", "t") == forked["state"]
    assert cli("run", *both, "--branch", "main", "--answer", '"here"')["state"]["total"] == 11
    assert stored_rows(app) == before

    assert cli("run", *both, "--answer", '"there"', "--write")["status"] == "finished"
    assert app.graph.get_state(app.config).values["verdict"] == "there"
    assert "no interrupt" in cli("run", *both, "--answer", '"again"', "--write", status=2)


@pytest.mark.parametrize("app", ["sqlite"], indirect=True)
def test_the_window_offers_the_store_and_refuses_an_answer_that_comes_too_late(user, app, shop):
    user.open(shop)
    user.press("Show its threads")
    user.click_row(user.view.sidebar.threads.list, 0)
    assert user.dock.store.title.text() == "ask asks: Pay 640?"
    assert user.debugger.runs.settings.settings.configurable == {"price": 640}

    def confirm():
        user.press("confirm", next(each for each in user.window.findChildren(QDialog) if each.isVisible()))

    user.press("Answer in the store…")
    user.press("yes")
    app.graph.invoke(Command(resume="first"), app.config)
    confirm()
    user.wait_idle()
    assert "moved on" in user.window.notice.text.text()
    assert app.graph.get_state(app.config).values["verdict"] == "first"

    user.wait(lambda: user.titles() == ["input", "take", "ask"])
    user.click_step("input")
    user.press("replay")
    confirm()
    user.wait(lambda: user.status == "Waiting for an answer")
    assert (user.debugger.cursor.thread.is_outside, len(user.debugger.cursor.history.branches)) == (False, 2)


@pytest.mark.parametrize("app", ["sqlite"], indirect=True)
def test_a_value_that_names_a_function_never_reaches_the_loader(cli, app, shop, tmp_path):
    trace = tmp_path / "ran"
    call = ormsgpack.Ext(0, ormsgpack.packb(("os", "mkdir", str(trace))))
    app.execute("UPDATE writes SET value = ? WHERE channel = 'order'", ormsgpack.packb([call]))
    assert "names os.mkdir" in cli(
        "run", shop, "--store", app.target, "--thread", "t", "--answer", "1", status=2
    )
    assert (trace.exists(), cli("threads", shop)) == (False, [])


@pytest.mark.parametrize("app", ["sqlite"], indirect=True)
def test_a_file_opens_with_no_code_and_follows_its_application(user, app):
    app.run(stored_threads.routed())
    digest = hashlib.sha256(Path(app.target).read_bytes()).digest()
    user.open(app.target)
    assert user.titles() == ["input", "first", "right", "last"]
    assert "path that the thread took" in user.dock.store.detail.text()
    user.click_node("right")
    assert user.shown_value("log") == ["first", "last"]
    assert "need a live run" in user.debugger.findings.limitation
    assert hashlib.sha256(Path(app.target).read_bytes()).digest() == digest
    app.run(stored_threads.routed())
    user.wait(lambda: len(user.titles()) == 8)


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRAPH_INSPECTOR_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("PYTHONPATH", str(GRAPHS.parents[1]))
        driver = Driver(f"{GRAPHS / 'cases.py'}:make")
    yield driver
    driver.debugger.close()


@pytest.mark.parametrize("name", ["routed", "joined", "fanned", "nested"])
def test_a_copy_replays_to_the_stored_result_from_every_step(filled, driver, name):
    debugger = driver.debugger
    debugger.attached.open(filled.address)
    for thread in debugger.workspace.threads():
        debugger.delete_thread(thread)
    (stored,) = debugger.catalogue.threads(debugger.graph_name, thread_id=name)
    debugger.open_thread(stored)
    expected, titles, results = (
        to_json(dict(debugger.store.state(debugger.cursor.step)), debugger.mask),
        driver.titles,
        [],
    )
    debugger.runs.use_settings(debugger.runs.settings.updated({}, {"case": "stored.thread", "name": name}))
    debugger.attached.copy_thread(debugger.cursor.step, results.append)
    driver.wait(lambda: results)
    assert (results, driver.titles, driver.state()) == ([None], titles, expected)
    for step in list(driver.path.steps):
        assert driver.fork(step) == expected
