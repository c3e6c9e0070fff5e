from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog

from inspector.model.secrets import MASK
from inspector.project.bundled import SAMPLES
from inspector.ui.environment_dialog import EnvironmentDialog
from inspector.ui.palette import Palette
from tests.support.model_server import ModelServer

CONTROL = Qt.KeyboardModifier.ControlModifier


def test_a_form_the_step_limit_breakpoints_and_threads(user):
    user.open(SAMPLES, "counter")
    user.type(user.dock.composer.editor.form.fields["target"].editor, "120")
    user.press("Run")
    user.wait_idle()
    assert user.dock.position.title.text().startswith("Stopped at the step limit")
    assert user.shown_value("count") == 100

    last_node = user.debugger.topology().nodes[-2].id
    user.click_node(last_node)
    assert user.view.details.source.isVisible()
    user.key(Qt.Key.Key_F9)
    user.key(Qt.Key.Key_F10)
    user.wait_idle()
    assert user.shown_value("count") == 101
    user.key(Qt.Key.Key_F5)
    user.wait_idle()
    assert user.dock.position.title.text() == f"Paused at a breakpoint before {last_node}"
    user.press("Continue", user.dock)
    user.wait_idle()
    assert user.shown_value("summary") == "Counted to 120."

    user.view.history.scrubber.setValue(3)
    assert user.shown_value("history") == [1, 2, 3]
    tree = user.view.details.state.tree
    tree.select_path(("history",))
    tree.setFocus()
    user.key(Qt.Key.Key_C, CONTROL)
    assert "".join(QGuiApplication.clipboard().text().split()) == "[1,2,3]"

    user.click_tab("Log")
    log = user.view.details.log
    log.kinds.setCurrentText("updates")
    user.type(log.search, "Counted")
    user.wait(lambda: len(log.model.entries) == 1)

    threads = user.view.sidebar.threads
    user.act("rename_thread")
    user.type(QApplication.focusWidget(), "<b>long</b> count")
    user.key(Qt.Key.Key_Return)
    user.restart()
    user.open(SAMPLES)
    assert user.debugger.preferences.breakpoints("counter") == {(last_node, "before")}
    threads = user.view.sidebar.threads
    user.type(threads.search, "nothing like it")
    assert not threads.list.items
    user.type(threads.search, "LONG")
    user.click_row(threads.list, 0)
    user.act("delete_thread")
    assert len(user.debugger.workspace.threads()) == 1
    user.press("confirm", user.window.findChild(QDialog, "confirmation"))
    assert user.debugger.workspace.threads() == []


def test_a_dropped_project_gets_its_key_fails_is_mended_and_stopped(user, project, home):
    source = """
        import os, threading
        KEY = os.environ["SHOP_API_KEY"]
        class State(TypedDict):
            note: str
        def work(state):
            print("using", KEY)
            raise ValueError("not yet")
        graph = StateGraph(State).add_node(work).add_edge(START, "work").compile()
    """
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(project(source)))])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *buttons))
    user.wait_loaded()
    assert user.status == "Cannot load"

    user.press("Interpreter and environment…")
    dialog = user.window.findChild(EnvironmentDialog)
    assert dialog.variables[0].name.text() == "SHOP_API_KEY"
    user.type(dialog.variables[0].value, "open-sesame-123")
    user.click(dialog.save)
    user.wait_loaded()
    user.run_json('{"note": "hi"}')
    assert user.dock.run_failure.title.text() == "Failed in work"
    user.click_tab("Output")
    user.wait(lambda: f"using {MASK}" in user.view.details.output.text.toPlainText())
    assert not any(b"open-sesame" in path.read_bytes() for path in home.rglob("*.json"))

    project(source.replace('raise ValueError("not yet")', "threading.Event().wait()"))
    user.press("Reload and retry")
    user.wait(lambda: user.debugger.runs.current.running)
    user.press("stop")
    user.wait_idle()
    assert user.dock.position.title.text() == "Stopped before work"


def test_naming_a_model_uses_chat_openai_and_streaming_can_be_switched_off(user):
    with ModelServer(refuse_streaming=True) as server:
        user.open(SAMPLES, "tool_agent")
        user.press("Context")
        fields = user.dock.settings.editors[0].form.fields
        for name, text in (("model", "any"), ("base_url", server.url), ("api_key", "a-private-key")):
            user.type(fields[name].editor, text)
        user.press("Apply")
        user.say("Hello")
        user.wait_idle()
        assert "Switch token streaming off" in user.debugger.outcome().failure.advice
        user.act("stream_tokens")
        user.press("Retry")
        user.wait_idle()
        assert user.status == "Finished"
        assert server.requests[-1].authorization == "Bearer a-private-key"
        assert [each.node for each in user.shown_messages()] == ["", "model"]


def test_a_message_is_recalled_edited_and_deleted(user):
    user.open(SAMPLES, "tool_agent")
    user.say("What is 6 * 7?")
    user.wait_idle()
    assert "42" in user.shown_messages()[-1].text
    user.dock.composer.chat.setFocus()
    user.key(Qt.Key.Key_Up)
    assert user.dock.composer.chat.toPlainText() == "What is 6 * 7?"

    def fork():
        user.press("Preview")
        user.wait(user.dock.fork.preview.next.isVisible)
        user.press("Fork and run")
        user.wait_idle()

    user.click_step("input")
    user.view.details.messages.view.edit_requested.emit(0)
    user.type(user.dock.fork.text, "What is 6 * 8?")
    fork()
    assert "48" in user.shown_messages()[-1].text
    user.view.details.messages.view.delete_requested.emit(3)
    fork()
    assert len(user.debugger.workspace.state(user.debugger.cursor.path.steps[5])["messages"]) == 3

    user.key(Qt.Key.Key_K, CONTROL)
    palette = user.window.findChild(Palette)
    user.type(palette.search, "counter graph")
    user.qtbot.keyClick(palette.search, Qt.Key.Key_Return)
    user.wait_loaded()
    assert user.window.windowTitle() == "counter — Graph Inspector"


def test_the_store_is_browsed_searched_and_edited(user, project):
    source = """
        from langgraph.store.memory import InMemoryStore
        store = InMemoryStore()
        store.put(("users", "u1"), "taste", {"likes": "tea"})
        store.put(("users", "u1"), "home", {"town": "by the sea"})
        class State(TypedDict):
            likes: str
        def recall(state, *, store):
            return store.get(("users", "u1"), "taste").value
        graph = StateGraph(State).add_node(recall).add_edge(START, "recall").compile(store=store)
    """
    user.open(project(source))
    user.click_tab("Store")
    panel = user.view.details.store
    user.wait(lambda: len(panel.list.items) == 2)
    user.type(panel.search, "TEA")
    user.wait(lambda: len(panel.list.items) == 1)
    user.click_row(panel.list, 0)
    user.type(panel.value.edit, '{"likes": "iced tea"}')
    user.press("Save")
    user.wait(lambda: panel.list.items[0].in_workspace)

    user.restart()
    user.open(project(source))
    user.run_json("{}")
    assert user.shown_value("likes") == "iced tea"
