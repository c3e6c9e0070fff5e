import ast
import sys

import pytest
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

from inspector.debugger.past_source import past_code

CELL = """
import inspector
from langgraph.graph import START, MessagesState, StateGraph

def reply(state):
    return {"messages": [("ai", "%s")]}

bot = inspector.watch(StateGraph(MessagesState).add_node(reply).add_edge(START, "reply").compile())
"""


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))
    (tmp_path / "notes").mkdir()
    manager = KernelManager(ip="127.0.0.1")
    manager._kernel_spec = KernelSpec(argv=[sys.executable, "-m", "ipykernel", "-f", "{connection_file}"])
    manager.start_kernel(cwd=tmp_path / "notes")
    client = manager.blocking_client()
    client.start_channels()
    client.wait_for_ready(60)

    def run(code):
        said = []
        reply = client.execute_interactive(code, timeout=60, output_hook=said.append)
        assert reply["content"]["status"] == "ok", reply["content"]
        assert not [each["content"] for each in said if each["msg_type"] == "stream"]
        results = [each["content"]["data"] for each in said if each["msg_type"] == "execute_result"]
        return ast.literal_eval(results[0]["text/plain"]) if results else None

    yield run, manager
    client.stop_channels()
    if manager.is_alive():
        manager.shutdown_kernel(now=True)


def test_a_notebook(user, kernel, tmp_path, join, windows):
    run, manager = kernel
    run(CELL % "first")
    (window,) = windows(manager.provisioner.pid)
    assert run("bot.invoke({'messages': 'Hi'})['messages'][-1].content") == "first"
    run(CELL % "second")
    assert windows(manager.provisioner.pid) == [window]

    window.kill()
    assert run("(await bot.ainvoke({'messages': 'Again'}))['messages'][-1].content") == "second"
    join(tmp_path / "notes", run)
    debugger = user.debugger
    user.wait(lambda: debugger.cursor.thread and debugger.cursor.thread.title == "Again")
    assert list(debugger.graphs.states) == ["bot"] and len(debugger.catalogue.threads("bot")) == 2
    past = past_code(debugger.cursor, "reply")
    assert '"second"' in debugger.store.text(past.code.files[past.node.source.path])
    user.click_tab("Source")
    source = user.view.details.source
    assert '"second"' in source.view.listing.toPlainText() and not source.notice.isVisible()

    # Running the cell again brings a closed window back, and gives the open one the new code.
    run(CELL % "third")
    (reopened,) = windows(manager.provisioner.pid)
    user.wait(lambda: debugger.graphs.current.changed_nodes == {"reply"})
    user.say("Once more")
    user.wait_idle()
    assert user.shown_messages()[-1].text == "third"

    manager.shutdown_kernel()
    user.wait(lambda: user.dock.card is user.dock.store)
    assert reopened.is_running()
