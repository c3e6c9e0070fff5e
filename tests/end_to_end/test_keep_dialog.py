from PySide6.QtWidgets import QApplication

from inspector.ui.keep_dialog import KeepDialog

GRAPH = """
class State(MessagesState):
    note: str

def reply(state):
    return {"messages": [("ai", "Hello")], "note": "<b>kept</b>"}

graph = StateGraph(State).add_node(reply).add_edge(START, "reply").compile()
"""


def test_a_branch_is_kept_with_the_chosen_keys(user, project):
    def opened():
        dialog = KeepDialog(user.view.link, user.window)
        dialog.open()
        user.settle()
        return dialog

    source = project(GRAPH)
    user.open(source)
    dialog = opened()
    assert "nothing to keep yet" in dialog.error.text()
    user.press("Close", dialog)

    user.say("Good morning")
    user.wait_idle()
    file = source.parent / "tests" / "test_good_morning.py"
    file.parent.mkdir()
    file.write_text("mine")
    dialog = opened()
    assert dialog.file.text() == str(file) and not dialog.replace.isVisible()
    user.press("None", dialog)
    dialog.keys["note"].click()
    user.press("Write the test", dialog)
    assert "already has a different test_good_morning.py" in dialog.error.text()
    assert file.read_text() == "mine"

    user.press("Replace", dialog)
    assert 'replay.state["note"] == "<b>kept</b>"' in file.read_text()
    assert 'replay.state["messages"]' not in file.read_text()
    user.press("Copy", dialog)
    assert f"-m pytest {file}" in QApplication.clipboard().text()
    user.press("Done", dialog)
