"""A store does not keep a run's context, so defaults must never stand in for it unnoticed."""

import textwrap

import pytest
from PySide6.QtWidgets import QLabel

from inspector.model.secrets import MASK

pytestmark = pytest.mark.parametrize("app", ["sqlite"], indirect=True)

TENANTS = """
    import dataclasses
    from langgraph.graph import StateGraph
    from langgraph.runtime import Runtime
    from langgraph.types import interrupt
    from typing_extensions import TypedDict

    @dataclasses.dataclass
    class Context:
        tenant: str = "nobody"
        api_key: str = ""

    class State(TypedDict, total=False):
        who: str

    def ask(state, runtime: Runtime[Context]):
        interrupt("Go on?")
        return {"who": runtime.context.tenant}

    builder = StateGraph(State, context_schema=Context).add_node(ask).set_entry_point("ask")
    graph = builder.compile()
"""
THREAD = {"configurable": {"thread_id": "t"}}


@pytest.fixture
def tenants(app, tmp_path, monkeypatch, request):
    path = tmp_path / "project" / f"tenants_{abs(hash(request.node.name))}.py"
    path.parent.mkdir()
    path.write_text(textwrap.dedent(TENANTS))
    monkeypatch.syspath_prepend(path.parent)
    app.graph = __import__(path.stem).builder.compile(app.saver)
    app.graph.invoke({}, THREAD, context={"tenant": "acme"})
    return path


def test_the_command_writes_only_with_a_given_context(cli, app, tenants):
    answer = ("run", tenants, "--store", app.target, "--thread", "t", "--answer", "true")
    complaint = cli(*answer, "--write", status=2)
    assert "tenant, api_key" in complaint and "--context" in complaint
    assert "stand in for tenant, api_key." in cli(*answer, as_json=False)
    assert app.graph.get_state(THREAD).next == ("ask",)
    cli(*answer, "--write", "--context", {})
    assert app.graph.get_state(THREAD).values == {"who": "nobody"}


def test_the_window_shows_the_context_before_it_writes(user, app, tenants):
    user.open(tenants)
    user.debugger.attached.open(app.target)
    user.wait(lambda: user.view.sidebar.threads.list.items)
    user.click_row(user.view.sidebar.threads.list, 0)

    def asked(button):
        dialog = user.dialog()
        text = "\n".join(each.text() for each in dialog.findChildren(QLabel))
        user.press(button, dialog)
        return text

    user.press("Fork into the workspace")
    assert "stand in for tenant, api_key." in asked("Cancel")
    user.press("Answer in the store…")
    user.press("yes")
    text = asked("Cancel")
    assert "does not keep" in text and 'tenant = "nobody" (the default)' in text

    runs = user.debugger.runs
    runs.use_settings(runs.settings.updated({"tenant": "acme", "api_key": "very-private"}, {}))
    user.press("yes")
    assert f'tenant = "acme"\napi_key = {MASK}' in asked("confirm")
    user.wait_idle()
    assert app.graph.get_state(THREAD).values == {"who": "acme"}
