import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from inspector.project.bundled import SAMPLES

AGENT = """
    from langchain.agents import create_agent
    from langchain.agents.middleware import HumanInTheLoopMiddleware
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult

    class Model(BaseChatModel):
        _llm_type = "fake"
        def bind_tools(self, tools, **options):
            return self
        def _generate(self, messages, stop=None, run_manager=None, **options):
            call = {"name": "delete_file", "args": {"path": "a.txt"}, "id": "call"}
            last = messages[-1]
            reply = AIMessage(last.text) if last.type == "tool" else AIMessage("", tool_calls=[call])
            return ChatResult(generations=[ChatGeneration(message=reply)])

    def delete_file(path: str) -> str:
        "Deletes a file."
        return f"deleted {path}"

    review = HumanInTheLoopMiddleware({"delete_file": True}, interrupt_mode="MODE")
    graph = create_agent(Model(), [delete_file], middleware=[review])
"""


@pytest.mark.parametrize("mode", ["batched", "per_call"])
def test_a_tool_call_is_approved_edited_and_rejected(user, project, mode):
    user.open(project(AGENT.replace("MODE", mode)))

    def field(condition):
        return next(
            each
            for each in user.dock.approval.findChildren(QLineEdit)
            if each.isVisible() and condition(each)
        )

    def decide(button, prepare=lambda: None):
        user.act("new_thread")
        user.say("Tidy up")
        user.wait_idle()
        prepare()
        user.press(button, user.dock.approval)
        user.wait_idle()
        assert user.status == "Finished"
        return user.shown_messages()[-1].text

    assert decide("approve") == "deleted a.txt"
    assert "deleted b.txt" in decide(
        "approve", lambda: user.type(field(lambda each: each.text() == "a.txt"), "b.txt")
    )
    rejected = decide("reject", lambda: user.type(user.dock.approval.findChild(QWidget, "note"), "keep it"))
    assert "keep it" in rejected and "deleted" not in rejected


def test_the_inbox_is_cleared_by_keyboard(user):
    user.open(SAMPLES, "support_desk")
    for text in ("Refund order 4471", "Please refund order 4471"):
        user.act("new_thread")
        user.say(text)
        user.wait_idle()
    user.click_row(user.view.sidebar.graphs, 2)
    user.key(Qt.Key.Key_I, Qt.KeyboardModifier.ControlModifier)
    inbox = user.view.sidebar.inbox.list
    for left, answer in ((1, "yes"), (0, "no")):
        user.key(Qt.Key.Key_Return)
        for letter in answer:
            user.key(letter)
        user.key(Qt.Key.Key_Return)
        user.wait_idle()
        assert len(inbox.items) == left
    threads = user.debugger.workspace.threads("support_desk")
    assert [each.status for each in threads] == ["finished", "finished"]
    assert [each.answer for each in user.debugger.cursor.history.interrupts] == ["no"]


EXPENSES = """
    from langgraph.graph import START, StateGraph
    from langgraph.types import interrupt
    from typing_extensions import TypedDict

    class State(TypedDict, total=False):
        who: str
        ok: bool
        paid: bool

    def ask(state):
        return {"ok": interrupt("Pay it?")}

    def pay(state):
        assert state["who"] != "broken", "The bank is closed."
        return {"paid": bool(state["ok"])}

    graph = StateGraph(State).add_sequence([ask, pay]).add_edge(START, "ask").compile()
"""


@pytest.fixture
def inbox(user, project):
    user.open(project(EXPENSES))
    for who in ("first", "broken", "third", "fourth"):
        user.act("new_thread")
        user.debugger.runs.send_input({"who": who})
        user.wait_idle()
    user.act("inbox")
    return user.view.sidebar.inbox.list


def test_no_is_false_for_a_flag_and_each_answer_has_a_receipt(user, inbox):
    user.press("No", user.dock.approval)
    user.wait_idle()
    assert user.view.toast.text.text() == '“who: "first"” has finished. Your answer: false'
    user.press("Open", user.view.toast)
    assert user.shown_value("paid") is False
    user.act("inbox")
    user.wait(lambda: not user.dock.approval.guard.is_resting)
    user.key(Qt.Key.Key_Y, Qt.KeyboardModifier.AltModifier)
    user.wait_idle()
    assert (
        "broken" in user.window.notice.text.text() and "The bank is closed" in user.window.notice.text.text()
    )
    user.press("Open", user.window.notice)
    assert user.status == "Failed"
    user.act("inbox")
    user.wait(lambda: not user.dock.approval.guard.is_resting)
    user.act("approve")
    user.wait_idle()
    assert len(inbox.items) == 1 and user.window.notice.isVisible()


def test_a_double_click_or_a_held_key_answers_only_one(user, inbox):
    for milliseconds in (10_000, 10_200, 10_400):
        yes = user.button("yes", user.dock.approval)
        for kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease):
            left, point = Qt.MouseButton.LeftButton, yes.rect().center()
            event = QMouseEvent(kind, point, point, left, left, Qt.KeyboardModifier.NoModifier)
            event.setTimestamp(milliseconds)
            QApplication.sendEvent(yes, event)
        user.wait_idle()
    assert len(inbox.items) == 3
    user.button("yes", user.dock.approval).setFocus()
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier, autorep=True)
    QApplication.sendEvent(QApplication.focusWidget(), held)
    assert not user.debugger.runs.active and len(inbox.items) == 3


def test_yes_and_no_follow_a_reload_and_compare_closes_with_its_thread(user, project):
    worded = EXPENSES.replace('interrupt("Pay it?")', 'interrupt("Pay it?") == "yes"')
    user.open(project(worded))
    user.debugger.runs.send_input({"who": "first"})
    user.wait_idle()
    project(EXPENSES)
    user.wait(lambda: user.view.toast.isVisible())
    user.press("No", user.dock.approval)
    user.wait_idle()
    assert user.shown_value("paid") is False
    user.act("compare")
    user.debugger.delete_thread(user.debugger.cursor.thread)
    user.settle()
    assert not user.view.is_comparing
