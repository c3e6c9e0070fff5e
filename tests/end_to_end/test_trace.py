import json

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPushButton

from inspector.debugger.forks import fork_at
from inspector.model.secrets import MASK
from inspector.probe.description import SourceSpan
from tests.support.recordings import record

KEY = "hunter2-hunter2"
BOT = f"""
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel

def ask(state):
    model = GenericFakeChatModel(messages=iter(["Hello"])).bind(tools=[{{"name": "lookup"}}], seed=7)
    return {{"messages": [model.invoke([("system", "Be <b>brief</b>. {KEY}"), *state["messages"]])]}}

graph = StateGraph(MessagesState).add_node(ask).add_edge(START, "ask").compile()
"""


def start(user, project):
    file = project(BOT)
    file.with_name(".env").write_text(f"SHOP_API_KEY={KEY}\n")
    user.open(file)
    user.say("Hi")
    user.wait_idle()
    return file


def names(waterfall):
    return [look.span.name for _, look, _ in waterfall.in_view()]


def test_read_what_a_model_was_sent_and_move_with_the_plot(user, project, monkeypatch):
    start(user, project)
    user.click_tab("Trace")
    trace = user.view.details.trace
    waterfall, call = trace.waterfall, trace.call
    assert names(waterfall) == ["ask", "GenericFakeChatModel"]
    assert [(each.title, each.as_bars) for each in trace.plot.series[:1]] == [
        ("Prompt in characters, up to 34", True)
    ]

    (_, _, task), (_, _, model) = waterfall.in_view()
    user.click(waterfall.viewport(), model.center())
    assert (call.status.text, "no tokens reported" in call.facts.text()) == ("live", True)
    assert f"Be <b>brief</b>. {'*' * len(KEY)}" in call.conversation.shown_text()
    user.press("Reply", call)
    assert "Hello" in call.conversation.shown_text()
    user.press("Tools", call)
    assert json.loads(call.json.toPlainText()) == [{"name": "lookup"}]
    user.press("Copy as JSON", call)
    copied = QGuiApplication.clipboard().text()
    assert KEY not in copied
    assert (json.loads(copied)["settings"]["seed"], json.loads(copied)["reply"]["content"]) == (7, "Hello")

    waterfall.setFocus()
    user.key(Qt.Key.Key_Up)
    assert call.switch.names == ("Writes", "State before")
    user.key(Qt.Key.Key_Left)
    assert names(waterfall) == ["ask"]
    user.click(waterfall.viewport(), QPoint(10, task.top() + 10))
    assert len(names(waterfall)) == 2
    user.key(Qt.Key.Key_Escape)
    assert not call.isVisible()

    user.click(trace.plot, QPoint(round(trace.plot.x_of(0)), 30))
    assert (user.debugger.cursor.position, names(waterfall)) == (0, ["input"])
    user.press("Whole turn")
    assert names(waterfall) == ["input", "ask", "GenericFakeChatModel"]

    user.debugger.go_to(None)
    user.press("This step")
    history, step = user.debugger.cursor.history, user.debugger.cursor.step
    user.debugger.runs.fork(fork_at(user.debugger.store, history, step, {"messages": []}, user.debugger.mask))
    user.wait_idle()
    assert trace.hint.text() == "This step is an edit, so no task ran in it."

    monkeypatch.setattr(user.debugger.store, "has_journal", False)
    user.debugger.go_to(None)
    user.settle()
    assert trace.hint.isVisible() and "needs a run made here" in trace.hint.text()

    strip = user.view.details.strip
    strip.mark("Findings", count=12)
    for width in (440, 380, 260):
        strip.resize(width, strip.height())
        shown = [tab for tab in (*strip.tabs.values(), strip.more) if tab.isVisible()]
        assert strip.tabs["Trace"] in shown and shown[-1].geometry().right() < width
        assert all(tab.width() > tab.width_at(tab.font().pixelSize()) for tab in shown)
    user.click(strip.more)
    strip.menu.actions()[-1].trigger()
    strip.menu.close()
    assert user.view.details.store.isVisible() and strip.tabs["Store"].isVisible()


CALLING = """
inner = StateGraph(MessagesState).add_node("look", lambda state: None).add_edge(START, "look")
helper = inner.compile(name="researcher")
outer = StateGraph(MessagesState).add_node("tools", lambda state: helper.invoke(state))
graph = outer.add_edge(START, "tools").compile()
"""


def test_follow_a_called_graph_on_the_canvas_and_in_the_trace_with_keys(user, project):
    user.open(f"{project(CALLING)}:graph")
    user.say("Hi")
    user.wait_idle()
    view = user.view.canvas_panel.canvas.view
    assert view.scene.nodes["tools"].callee == "researcher"
    view.setFocus()
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_F9):
        user.key(key)
    assert view.scene.nodes["tools"].breakpoints == ("before",)

    user.click_tab("Trace")
    trace = user.view.details.trace
    trace.waterfall.setFocus()
    for key in (Qt.Key.Key_Down, Qt.Key.Key_End):
        user.key(key)
    assert trace.call.title.text() == "look"
    user.press("✕", trace.call)
    assert trace.waterfall.hasFocus()


def test_an_old_step_shows_the_source_that_it_ran_with(user, project):
    file = start(user, project)
    user.click_tab("Source")
    panel = user.view.details.source
    listing = panel.view.listing

    def marked():
        return "\n".join(listing.toPlainText().splitlines()[listing.marked.start : listing.marked.stop])

    assert MASK in marked() and KEY not in listing.toPlainText() and not panel.notice.isVisible()
    file.write_text("# moved\n\n" + file.read_text().replace("Hello", "Howdy"))
    user.debugger.reload()
    user.wait_loaded()
    assert marked().startswith("def ask") and "Hello" in marked()
    assert panel.notice.isVisible() and "changed since" in panel.notice.text()
    user.press("Show today's")
    assert marked().startswith("def ask") and "Howdy" in marked()

    user.say("Again")
    user.wait_idle()
    assert "Howdy" in marked() and not panel.notice.isVisible()
    file.write_text(file.read_text().replace("ask", "tell"))
    user.debugger.reload()
    user.wait_loaded()
    user.debugger.go_to(1)
    user.settle()
    assert "Hello" in marked()
    user.press("Show today's")
    assert panel.view.note.text() == "ask has no code in today's graph."


def test_a_recording_shows_its_own_source_and_no_local_file(user, project, tmp_path):
    file = start(user, project)
    record(user.debugger, tmp_path / "bot.graphrec").close()
    file.write_text("# Something private\n")
    user.open(tmp_path / "bot.graphrec")
    user.debugger.go_to(1)
    user.click_tab("Source")
    panel = user.view.details.source
    assert "def ask" in panel.view.listing.toPlainText() and not panel.notice.isVisible()
    assert not [each for each in panel.findChildren(QPushButton) if each.isVisible()]
    panel.view.show_span(SourceSpan(str(file), 1, 1), is_local=False)
    assert panel.view.note.text() == f"The code in {file.name} was not recorded."
