import json
import sqlite3
import sys
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from dataclasses import dataclass
from textwrap import dedent

import pytest
from langchain_core.runnables import RunnableConfig
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore
from langgraph_sdk.runtime import ServerRuntime

from inspector.debugger.debugger import Debugger
from inspector.probe.engine import Engine
from inspector.probe.factories import call_factory, compiled, unwrap
from inspector.probe.failures import Refusal, describe_failure
from tests.support.driver import INTERPRETERS, Driver

BUILDER = """
from typing_extensions import TypedDict
from langgraph.graph import START, StateGraph

class State(TypedDict):
    seen: object

builder = StateGraph(State).add_node(look).add_edge(START, "look")
"""
SOUND = "def look(state): return {}\n" + BUILDER


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        text = dedent(content) if isinstance(content, str) else json.dumps(content)
        (root / name).write_text(text, encoding="utf-8")
    return root


def run_once(target, given, python=None):
    driver = Driver(target, python)
    with driver.debugger:
        return driver.send(given)


def failure_of(debugger, name=None):
    debugger.open_first_graph(name)
    debugger.wait_until(lambda: not debugger.graphs.current.is_loading)
    return debugger.graphs.current.failure


def test_a_project_may_replace_the_socket_class_as_it_is_imported(tmp_path):
    code = """
import socket

class Proxied(socket.socket):
    def connect(self, address): ...

socket.socket = Proxied

def look(state): return {"seen": "connect" in vars(Proxied) and "connect" not in vars(Proxied.__base__)}
"""
    write(tmp_path, {"agent.py": code + BUILDER})
    assert run_once(f"{tmp_path / 'agent.py'}:builder", {"seen": None})["seen"] is True


def test_an_awkward_project_runs_as_it_is_with_nothing_but_langgraph(tmp_path):
    entry = """
        import inspector, sibling
        from shop.prices import PRICE
        from .words import WORD
        print("importing 订单")

        async def look(state):
            print("running")
            return {"seen": [inspector.OWNER, sibling.NAME, PRICE, WORD]}
    """
    files = {
        "langgraph.json": {"graphs": {"my shop": "./src/shop/graph.py:builder"}, "env": ".env"},
        "inspector.py": "OWNER = 'the project'",
        "src/shop/__init__.py": "",
        "src/shop/sibling.py": "NAME = 'sibling'",
        "src/shop/prices.py": "PRICE = 5",
        "src/shop/words.py": "WORD = '订单'",
        "src/shop/graph.py": dedent(entry) + BUILDER,
    }
    state = run_once(write(tmp_path / "我的 project", files), {"seen": None}, INTERPRETERS["oldest"])
    assert state == {"seen": ["the project", "sibling", 5, "订单"]}


def test_an_entrypoint_in_a_module_runs_untraced_whatever_the_project_says(tmp_path):
    flow = """
        from dotenv import load_dotenv
        from langgraph.func import entrypoint, task
        from langsmith.utils import tracing_is_enabled

        load_dotenv(override=True)

        @task
        def double(number):
            return 2 * number

        @entrypoint()
        def workflow(number: int):
            return {"doubled": double(number).result(), "traced": tracing_is_enabled()}
    """
    files = {
        ".env": "LANGSMITH_TRACING=true\nLANGSMITH_TRACING_V2=true\nLANGSMITH_ENDPOINT=http://127.0.0.1:9",
        "flow.py": flow,
    }
    state = run_once(write(tmp_path / "project", files) / "flow:workflow", 4)
    assert state == {"doubled": 8, "traced": False}


def test_a_graphs_own_checkpointer_and_store_are_read_but_never_written(tmp_path):
    node = """
        import sqlite3
        from langgraph.checkpoint.sqlite import SqliteSaver
        from langgraph.store.memory import InMemoryStore

        own = InMemoryStore()
        own.put(("notes",), "old", {})

        def look(state, runtime):
            runtime.store.put(("notes",), "new", {})
            found = [each.search(("notes",)) for each in (runtime.store, own)]
            return {"seen": [sorted(item.key for item in items) for items in found]}
    """
    holder = """
        class App:
            saver = SqliteSaver(sqlite3.connect("own.db", check_same_thread=False))
            graph = builder.compile(checkpointer=saver, store=own)
    """
    # The file has the name of a module of the standard library.
    root = write(tmp_path / "project", {"json.py": dedent(node) + BUILDER + dedent(holder)})
    assert run_once(root / "json.py:App.graph", {"seen": None}) == {"seen": [["new", "old"], ["old"]]}
    with closing(sqlite3.connect(root / "own.db")) as database:
        assert database.execute("SELECT name FROM sqlite_master").fetchall() == []


def test_a_factory_is_called_for_each_run_and_stays_open_during_it(tmp_path):
    node = """
        from contextlib import asynccontextmanager
        events = []

        async def look(state):
            return {"seen": list(events)}

        @asynccontextmanager
        async def make(config):
            events.append(f"open {config['configurable'].get('case')}")
            yield builder
            events.append("close")
    """
    driver = Driver(write(tmp_path / "project", {"made.py": dedent(node) + BUILDER}) / "made.py:make")
    with driver.debugger:
        driver.start("first", {"seen": None})
        assert driver.start("second", {"seen": None})["seen"][-3:] == ["open first", "close", "open second"]


def test_each_broken_graph_says_why_and_hides_no_other(tmp_path):
    graphs = {name: f"./{name}.py:builder" for name in ("raising", "importing", "sound")}
    files = {
        "langgraph.json": {"graphs": {**graphs, "misnamed": "./sound.py:bilder"}},
        "raising.py": "import settings",
        "settings.py": "import os\nKEY = os.environ['SHOP_API_KEY']",
        "importing.py": "import shop_client",
        "sound.py": SOUND,
    }
    with Debugger(str(write(tmp_path / "project", files))) as debugger:
        raised = failure_of(debugger, "raising")
        assert (raised.summary, raised.variable) == ("KeyError: 'SHOP_API_KEY'", "SHOP_API_KEY")
        assert [(frame.line, frame.code) for frame in raised.frames] == [
            (1, "import settings"),
            (2, "KEY = os.environ['SHOP_API_KEY']"),
        ]
        advice = failure_of(debugger, "importing").advice
        assert "shop_client" in advice and sys.executable in advice
        misnamed = failure_of(debugger, "misnamed")
        assert (misnamed.summary, misnamed.advice) == (
            "sound.py has no attribute 'bilder'.",
            "Its graphs are: builder.",
        )
        assert failure_of(debugger, "sound") is None


def test_langgraph_before_1_0_is_named_as_the_cause(tmp_path):
    files = {
        "langgraph.json": {"graphs": {"sound": "./sound.py:builder"}, "env": {"PYTHONPATH": "old"}},
        "old/langgraph-0.6.11.dist-info/METADATA": "Name: langgraph\nVersion: 0.6.11",
        "sound.py": SOUND,
    }
    with Debugger(str(write(tmp_path / "project", files))) as debugger:
        failure = failure_of(debugger)
    assert "0.6.11" in failure.summary and "1.0 or later" in failure.summary
    assert sys.executable in failure.advice


@pytest.mark.parametrize(
    ("code", "cause", "advice"),
    [("x = (", "SyntaxError", "Mend that line"), ("raise SystemExit(3)", "SystemExit: 3", "__main__")],
)
def test_a_scripts_mistake_shows_its_line_and_what_to_do(code, cause, advice, tmp_path):
    script = write(tmp_path, {"script.py": code}) / "script.py"
    with pytest.raises((SyntaxError, SystemExit)) as raised:
        exec(compile(code, script, "exec"))
    failure = describe_failure(raised.value)
    assert failure.summary.startswith(cause) and advice in failure.advice
    assert (failure.frames[-1].path, failure.frames[-1].code) == (str(script), code)


@dataclass
class Context:
    user: str


def one_node(name):
    return StateGraph(MessagesState).add_node(name, lambda state: {}).add_edge(START, name)


def from_config(config):
    return one_node(config["configurable"]["user"]).compile()


def from_runtime(server: ServerRuntime[Context]):
    return one_node(server.execution_runtime.context.user if server.execution_runtime else "drawn")


def from_both(server: "ServerRuntime", settings: RunnableConfig, verbose=False):
    assert isinstance(server.store, InMemoryStore)
    return from_config(settings)


async def awaited(config):
    return from_config(config)


@contextmanager
def entered(config):
    yield from_config(config)


@asynccontextmanager
async def entered_async(server: ServerRuntime[Context]):
    yield from_runtime(server)


def make(factory, context):
    with ExitStack() as stack:
        made = call_factory(factory, {"configurable": context or {}}, InMemoryStore(), context)
        value, is_async = unwrap(made, stack, Engine())
        return list(compiled(value, "It").builder.nodes), is_async


@pytest.mark.parametrize(
    ("factory", "is_async"),
    [
        (lambda: one_node("ada"), False),
        (lambda run_config: from_config(run_config), False),
        (from_config, False),
        (from_runtime, False),
        (from_both, False),
        (entered, False),
        (awaited, True),
        (entered_async, True),
    ],
)
def test_factories_of_every_form_give_their_graph(factory, is_async):
    assert make(factory, {"user": "ada"}) == (["ada"], is_async)


def test_a_factory_can_tell_that_its_graph_is_only_drawn():
    assert make(from_runtime, None) == (["drawn"], False)


@pytest.mark.parametrize(
    ("factory", "cause"),
    [(lambda model, tools: None, "needs an argument, 'model'"), (lambda: 3, "int, which is not a graph")],
)
def test_what_is_no_factory_is_refused(factory, cause):
    with pytest.raises(Refusal, match=cause):
        make(factory, {})
