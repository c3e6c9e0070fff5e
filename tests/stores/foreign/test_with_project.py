"""A store through the command line and the window, alone and beside its project."""

import gzip
import hashlib
import runpy
import textwrap
from pathlib import Path

import ormsgpack
import pytest
from langgraph.types import Command

from inspector.debugger.cells import Cells
from inspector.debugger.ledger import Ledger
from inspector.model.rendering import to_json
from tests.support import stored_threads
from tests.support.driver import GRAPHS, lasting_driver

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

NOTES = """
from langgraph.graph import StateGraph
from typing_extensions import TypedDict

class Priced(TypedDict, total=False):
    price: int

class State(Priced, total=False):
    notes: list

def load(state):
    return {"notes": ["first"]}

def audit(state):
    return {"notes": ["second"]}

def double(state):
    return {"price": state["price"] * 2}

pricing = StateGraph(Priced).add_node(double).set_entry_point("double").compile()
builder = StateGraph(State).add_sequence([load, audit]).set_entry_point("load")
builder.add_node("pricing", pricing).add_edge("load", "pricing")
graph = builder.compile()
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
        user.press("confirm", user.dialog())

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


@pytest.mark.parametrize("app", ["sqlite"], indirect=True)
def test_the_projects_secrets_are_masked_though_its_graph_cannot_load(cli, user, app, shop, tmp_path):
    secret = "hunter2-and-so-on"
    # The second straddles the end of the title.
    given = {"verdict": f"{secret} {'x' * 45} {secret}"}
    app.graph.invoke(given, {"configurable": {"thread_id": "s", "price": 1}})
    (shop.parent / ".env").write_bytes(f"# caf\xe9\nDB_PASSWORD={secret}\n".encode("latin-1"))
    shop.write_text(f"{shop.read_text()}raise RuntimeError\n")
    both, recording = (shop, "--store", app.target), tmp_path / "s.graphrec"
    assert secret in str(cli("blame", *both, "verdict", "--thread", "s", "--reveal"))

    shown = [cli("threads", *both), cli("blame", *both, "verdict", "--thread", "s")]
    cli("export", *both, "--thread", "s", "-o", recording, as_json=False)
    shown.append(gzip.decompress(recording.read_bytes().partition(b"\n")[2]))
    user.open(shop)
    user.debugger.attached.open(app.target)
    user.wait(lambda: len(user.view.sidebar.threads.list.items) == 2)
    shown += [user.view.sidebar.threads.list.items, user.debugger.mask.text(secret)]
    assert "hunt" not in str(shown)


@pytest.mark.parametrize("app", ["postgres"], indirect=True)
def test_a_postgres_url_may_name_a_driver(cli, app, shop):
    url = app.target.replace("postgresql://", "postgresql+psycopg://")
    assert [each["thread"] for each in cli("threads", url)] == ["t"]
    answered = cli("run", shop, "--store", url, "--thread", "t", "--answer", '"yes"', "--write")
    assert answered["status"] == "finished"


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("mysql://app:horse-7@127.0.0.1/x", "kind of URL"),
        ("jdbc:postgresql://127.0.0.1/x?password=horse-7", "kind of URL"),
        ("app:horse-7@127.0.0.1/x", "kind of URL"),
        ("host=127.0.0.1 user=app password=horse-7", "keywords"),
        ("sqlite:///horse-7.db", "path of the file"),
    ],
)
def test_other_addresses_are_refused_and_not_repeated(cli, project, address, cause):
    for arguments in ([address], [project(NOTES), "--store", address]):
        refusal = cli("threads", *arguments, status=2)
        assert cause in refusal
        assert "horse" not in refusal


@pytest.mark.parametrize("app", ["sqlite"], indirect=True)
def test_check_reads_the_code_for_a_stored_thread_and_for_its_copy(cli, app, project):
    target = project(NOTES)
    app.run(runpy.run_path(str(target))["builder"], {"price": 1})
    both = (target, "--store", app.target, "--thread", "t")
    assert [each["kind"] for each in cli("check", *both, status=1)] == ["lost-write"]
    cli("run", *both, "--from", cli("history", *both)[-1]["checkpoint"], "--set", {"price": 9})
    report = cli("check", *both, status=1, as_json=False)
    assert "fault: lost-write" in report
    assert "copied from a store" in report


@pytest.mark.parametrize("app", ["sqlite"], indirect=True)
def test_blame_waits_for_values_that_need_the_reducer(cli, app, shop):
    alone = cli("blame", app.target, "total", "--thread", "t")
    assert [(each["effect"], "reducer" in each["reason"]) for each in alone] == [("unreadable", True)]
    (found,) = cli("blame", shop, "--store", app.target, "total", "--thread", "t")
    assert (found["node"], found["value"], found["uncertain"]) == ("take", 1, False)


@pytest.mark.parametrize("app", ["sqlite"], indirect=True)
def test_blame_does_not_take_a_damaged_row_for_a_removal(cli, user, app, project):
    app.run(runpy.run_path(str(project(NOTES)))["builder"], {"price": 1})
    thread = (app.target, "--thread", "t")
    damaged = next(each for each in cli("history", *thread) if "audit" in each["next"])["checkpoint"]
    app.execute("UPDATE checkpoints SET checkpoint = x'c1' WHERE checkpoint_id = ?", damaged)
    found = cli("blame", *thread, "notes[0]")
    assert [(each["node"], each["effect"], each["uncertain"], each.get("value")) for each in found] == [
        ("load", "unreadable", True, None),
        ("audit", "may have changed", True, "second"),
    ]
    assert (found[1]["step"], found[1]["timeline_position"]) == (2, 4)
    assert "cannot be read at" in cli("blame", *thread, "notes[0]", "--at", damaged, as_json=False)
    assert [each["checkpoint"] for each in cli("history", *thread) if each["damaged"]] == [damaged]

    user.open(app.target)
    user.view.details.state.select(("notes", 0))
    user.act("blame")
    blame = user.view.details.state.detail.blame
    user.wait(lambda: blame.list.items)
    assert [blame.list.step_row(each).text for each in blame.list.items] == [
        "Step 1, load: unreadable <this checkpoint is damaged>",
        'Step 4, audit: may have changed "second" (it cannot be read at the step before)',
    ]
    cells = Cells(Ledger(user.debugger.store, user.debugger.cursor.path))
    assert [cells.at(position, "notes").text for position in (1, 4)] == ["unreadable", "may have changed"]


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    yield from lasting_driver(tmp_path_factory, f"{GRAPHS / 'cases.py'}:make", PYTHONPATH=GRAPHS.parents[1])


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
