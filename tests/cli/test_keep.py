import json
import shutil

import pytest
from click.testing import CliRunner

from inspector.cli.keep import keep
from inspector.model.errors import UserError
from tests.support.kept import run_pytest
from tests.support.model_server import Call, ModelServer, default_reply

KEY, TOKEN = "sk-test0123456789abcdefghij", "tenant-0123456789"
AGENT = """
import os
from dataclasses import dataclass

from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from pydantic import BaseModel

from .prices import PRICE

llm = ChatOpenAI(model=os.environ["SHOP_MODEL"], max_retries=0)


class Mood(BaseModel):
    happy: bool


class State(MessagesState):
    mood: Mood


@dataclass
class Context:
    shop: str
    access_token: str


@tool
def price(item: str) -> str:
    "The price of an item."
    return f"{item}: {PRICE}"


async def judge(state, runtime):
    prompt = f"Is this customer of {runtime.context.shop} ({runtime.context.access_token}) happy?"
    return {"mood": await llm.with_structured_output(Mood).ainvoke(prompt)}


def model(state):
    try:
        return {"messages": llm.bind_tools([price]).invoke(state["messages"])}
    except BaseException:
        return {"messages": ("ai", "Sorry.")}


builder = StateGraph(State, context_schema=Context).add_sequence([judge, model]).add_edge(START, "judge")
builder.add_node("tools", ToolNode([price])).add_edge("tools", "model")
builder.add_conditional_edges("model", tools_condition)
"""


def reply(body):
    is_asked = body.get("tools") and body["messages"][-1]["role"] == "user"
    return Call("price", {"item": "kettle"}) if is_asked else default_reply(body)


def export(*arguments):
    return CliRunner().invoke(keep, list(map(str, arguments)), catch_exceptions=False).output


def test_a_run_through_a_real_client_passes_offline_and_fails_with_the_bug(cli, tmp_path):
    root = tmp_path / "shop"
    package = root / "src" / "shop"
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "agent.py").write_text(AGENT)
    (package / "prices.py").write_text("PRICE = 640")
    manifest = {"dependencies": ["."], "graphs": {"shop": "./src/shop/agent.py:builder"}, "env": ".env"}
    (root / "langgraph.json").write_text(json.dumps(manifest))
    context = {"shop": "Pots", "access_token": TOKEN}
    with ModelServer(reply) as server:
        variables = f"OPENAI_API_KEY={KEY}\nOPENAI_BASE_URL={server.url}\nSHOP_MODEL=tiny\nDB_PASS=hunter22\n"
        (root / ".env").write_text(variables)
        given = {"messages": [["user", "How much is a kettle?"]]}
        cli("run", root, "--thread", "t", "--input", given, "--context", context)
    assert len(server.requests) == 3

    assert "-m pytest" in export(root, "--thread", "t")
    written = "".join(each.read_text("utf-8") for each in (root / "tests").rglob("*.*"))
    assert not any(secret in written for secret in (KEY, TOKEN, "hunter22", str(tmp_path)))
    moved = shutil.move(root, tmp_path / "checkout")
    (moved / ".env").write_text(f"OPENAI_BASE_URL={server.url}")
    passed = run_pytest(moved / "tests")
    assert "1 passed" in passed.stdout, passed.stdout

    (moved / "src" / "shop" / "prices.py").write_text("PRICE = 64_000")
    failed = run_pytest(moved / "tests").stdout
    assert "model made a model request that has no recorded reply" in failed
    assert '-      "content": "kettle: 640",' in failed
    assert '+      "content": "kettle: 64000",' in failed


def test_mistakes_are_named_and_nothing_is_replaced_unasked(cli, tmp_path):
    graph, file = tmp_path / "bot.py", tmp_path / "out" / "test_it.py"
    graph.write_text(
        "from langgraph.func import entrypoint\n"
        "@entrypoint()\n"
        "def flow(given): return {'share': 6 // given['n'], 'n': given['n']}\n"
    )
    cli("run", graph, "--thread", "good", "--input", {"n": 2})
    cli("run", graph, "--thread", "bad", "--input", {"n": 0}, status=1)
    for arguments, complaint in (
        (("--thread", "bad"), "This branch failed"),
        (("--thread", "good", "--key", "total", "-o", file), "no key 'total'. Its keys are: share, n"),
        (("--thread", "good", "-o", tmp_path / "notes.txt"), "test_refund.py"),
        (("--thread", "good", "-o", graph / "test_it.py"), "Cannot write"),
    ):
        with pytest.raises(UserError, match=complaint):
            export(graph, *arguments)
    assert not file.parent.exists()

    export(graph, "--thread", "good", "-o", file)
    before = file.read_text()
    with pytest.raises(UserError, match=r"different test_it\.py.*--force"):
        export(graph, "--thread", "good", "--key", "share", "-o", file)
    assert file.read_text() == before
    printed = export(graph, "--thread", "good", "--key", "share", "-o", file, "--force", "--json")
    assert json.loads(printed)["file"] == str(file)
    assert file.read_text() == before.replace('    assert replay.state["n"] == 2\n', "")
