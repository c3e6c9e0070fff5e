"""The window without a mouse, and as a screen reader finds it."""

from collections import Counter
from itertools import groupby, pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPushButton,
    QSlider,
    QWidget,
)

from inspector.ui.main_window import MainWindow
from inspector.ui.panels.details import PANELS
from inspector.ui.shortcuts import ShortcutsDialog
from tests.support.interrupts import FORM_REQUEST, URL_REQUEST, batch_request, elicitation, inbox_request

CONTROLS = QAbstractButton | QLineEdit | QComboBox | QAbstractSpinBox | QSlider | QAbstractScrollArea
QUESTIONS = [
    {"question": "Go?", "amount": 3},
    batch_request({"a": 1, "b": [2]}),
    inbox_request("accept", "edit", "respond", "ignore"),
    elicitation(FORM_REQUEST, URL_REQUEST),
]
GRAPH = f"""
    class State(TypedDict, total=False):
        amount: int
        note: str
        tags: list[str]

    class Verdict(TypedDict):
        approved: bool
        reason: str

    def ask(number):
        interrupt(number, response_schema=Verdict) if number < 0 else interrupt({QUESTIONS}[number])

    def route(state):
        asks = [Send("ask", number) for number in range(-1, {len(QUESTIONS)})]
        return asks if state["amount"] else "divide"

    builder = StateGraph(State).add_node("ask", ask).add_node("divide", lambda state: 1 / 0)
    builder.add_node("first", lambda state: {{"note": "hello", "typo": print("hello")}})
    builder.add_edge(START, "first")
    graph = builder.add_conditional_edges("first", route, ["ask", "divide"]).compile()
"""


def describe(widget):
    parent = widget.parentWidget()
    return f"{describe(parent)} > {type(widget).__name__}" if parent else ""


def is_control(widget):
    is_part = widget.focusProxy() or isinstance(widget, QHeaderView)
    return isinstance(widget, CONTROLS) and not is_part and widget.isVisible() and widget.isEnabled()


def needs_keyboard(control):
    """Not an area that only holds others, or only shows text."""
    if isinstance(control, QAbstractScrollArea) and not control.focusPolicy() & Qt.FocusPolicy.TabFocus:
        return control.verticalScrollBar().maximum() > 0
    return True


def tab_round(window):
    """The widgets that Tab visits before it comes back to one."""
    visited = []
    while True:
        QTest.keyClick(window.focusWidget() or window, Qt.Key.Key_Tab)
        if window.focusWidget() in visited:
            return visited[visited.index(window.focusWidget()) :]
        visited.append(window.focusWidget())


def faults_of(window, *, uses_tab=True):
    controls = [each for each in window.findChildren(QWidget) if each.window() is window and is_control(each)]
    assert controls
    reached = tab_round(window) if uses_tab else controls
    for each in filter(needs_keyboard, controls):
        if each not in reached:
            yield f"Tab does not reach{describe(each)}"
        accessible = QAccessible.queryAccessibleInterface(each)
        # On Linux, a combo box gives its choice as its name.
        name = (
            each.accessibleName() if isinstance(each, QComboBox) else accessible.text(QAccessible.Text.Name)
        )
        if not any(map(str.isalnum, name)):
            yield f"No name for{describe(each)}"


def test_every_control_has_a_name_and_tab_reaches_it(user, project, tmp_path):
    faults = set()

    def look(card=None):
        user.settle()
        user.settle()
        assert card is None or card.isVisible()
        faults.update(faults_of(user.window))

    def look_at_dialog(action):
        user.act(action)
        dialog = user.dialog()
        assert any(each.isDefault() for each in dialog.findChildren(QPushButton)), action
        faults.update(faults_of(dialog))
        QTest.keyClick(dialog, Qt.Key.Key_Escape)
        assert not dialog.isVisible()

    look(user.window.welcome)
    user.open(project(GRAPH))
    look(user.dock.composer)
    user.run_json('{"amount": 1}')
    for _ in range(len(QUESTIONS) + 1):
        look(user.dock.approval)
        user.press("next", user.dock.approval)
    user.act("inbox")
    look()
    user.act("new_thread")
    user.run_json('{"amount": 0}')
    look(user.dock.run_failure)
    user.wait(lambda: user.debugger.findings.shown)
    for tab in PANELS:
        user.view.details.show_tab(tab)
        look()
    user.act("previous_step")
    look(user.dock.position)
    user.act("next_step")
    for action, card in (("fork", "fork"), ("try_node", "trial"), ("settings", "settings")):
        user.act(action)
        look(getattr(user.dock, card))
        getattr(user.dock, card).findChild(QPushButton).setFocus()
        QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Escape)
        assert not getattr(user.dock, card).isVisible()
    for action in ("blame", "watchpoints", "search", "find", "compare"):
        user.act(action)
        look()
    for action in ("environment", "open_store", "workspace", "note", "keep", "delete_thread"):
        look_at_dialog(action)
    (tmp_path / "inputs.jsonl").write_text('{"amount": 0}\n')
    user.view.inputs.run(tmp_path / "inputs.jsonl")
    user.wait(lambda: user.view.inputs.batch.is_done)
    look()
    user.act("present")
    # Each of its buttons has a key, and Space must stay free to step.
    faults.update(faults_of(user.view.presenter, uses_tab=False))
    assert not faults, "\n".join(sorted(faults))


def test_tab_follows_the_eye_and_a_shortcut_jumps_between_panes(user, project):
    user.open(project(GRAPH))
    view, fields = user.view, user.dock.composer.editor.form.fields
    panes = [view.top_bar, view.sidebar, view.canvas_panel, view.dock, view.details, view.inputs]
    user.run_json('{"amount": 0}')
    user.press("New input")
    user.press("Form")

    def pane_of(widget):
        return next(at for at, pane in enumerate(panes) if pane.isAncestorOf(widget))

    user.button("palette").setFocus()
    visited = tab_round(user.window)
    assert [at for at, _ in groupby(map(pane_of, visited))] == [1, 2, 3, 4, 5, 0]
    editors = [each.editor for each in fields.values()]
    assert [each for each in visited if each in editors] == editors

    view.sidebar.graphs.setFocus()
    for action, expected in (*(("next_pane", at) for at in (2, 3, 4, 5, 1)), ("previous_pane", 5)):
        QTest.keySequence(user.window, user.window.menus.actions[action].shortcut())
        assert pane_of(QApplication.focusWidget()) == expected


def test_no_two_actions_share_a_shortcut_or_a_name_and_help_lists_the_shortcuts(user):
    actions = user.window.menus.actions.values()
    used = Counter(keys.toString() for each in actions for keys in each.shortcuts())
    assert [keys for keys, times in used.items() if times > 1] == []
    assert len({each.text() for each in actions}) == len(actions)
    user.key(Qt.Key.Key_F1)
    dialog = user.window.findChild(ShortcutsDialog)

    def listed():
        texts = [each.text() for each in dialog.findChildren(QLabel) if each.isVisible()]
        assert all(texts)
        return dict(pairwise(texts))

    assert {each.text().removesuffix("…") for each in actions if each.shortcuts()} <= listed().keys()
    assert (listed()["Step"], listed()["Approve, or say yes"]) == ("F10", "Alt+Y")
    user.press("Views and cards", dialog)
    assert listed()["Select a node"].split() == ["↑", "↓"]
    dialog.close()


def test_a_window_remembered_on_a_larger_screen_comes_back_inside_this_one(user):
    user.window.setGeometry(3000, 2000, 2500, 1400)
    user.window.close()
    restored = MainWindow()
    assert restored.screen().availableGeometry().contains(restored.geometry())
    restored.close()
    restored.deleteLater()
