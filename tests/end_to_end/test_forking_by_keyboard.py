from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

Key = Qt.Key
GRAPH = """
    class Trip(TypedDict):
        city: str
        budget: int
        notes: list

    graph = StateGraph(Trip).add_node("plan", lambda state: {"notes": ["cheap"]})
    graph = graph.add_edge(START, "plan").compile()
"""


def test_a_fork_starts_at_the_selected_value_and_needs_no_mouse(user, project):
    user.open(project(GRAPH))
    user.run_json(r'{"city": "Oslo \ud83c\udf0d", "budget": 800}')
    user.click_tab("State")
    user.view.details.state.select(("notes", 0))
    user.act("fork")
    card = user.dock.fork
    assert (card.keys.currentText(), card.text.textCursor().selectedText()) == ("notes[0]", "cheap")

    user.key(Key.Key_Backtab)
    user.key(Key.Key_Down)
    assert card.json.edit.textCursor().selectedText() == "Oslo 🌍"
    user.key(Key.Key_Down)
    assert card.keys.hasFocus() and card.keys.currentText() == "budget"
    user.key(Key.Key_Tab)
    user.qtbot.keyClicks(QApplication.focusWidget(), "2000")
    user.key(Key.Key_Tab)
    user.key(Key.Key_Tab)
    user.key(Key.Key_Return)
    user.wait(lambda: card.main.text() == "Fork and run")
    assert card.main.hasFocus()
    user.key(Key.Key_Return)
    user.wait(lambda: len(user.debugger.cursor.history.branches) == 2 and not user.debugger.runs.active)
    assert (user.shown_value("city"), user.shown_value("budget")) == ("Oslo 🌍", 2000)

    user.act("fork")
    card.keys.showPopup()
    user.qtbot.keyClick(card.keys.view(), Key.Key_End)
    user.qtbot.keyClick(card.keys.view(), Key.Key_Return)
    user.wait(lambda: user.window.focusWidget() is card.json.edit)
    assert card.keys.currentText() == "notes" and not card.json.edit.textCursor().hasSelection()
