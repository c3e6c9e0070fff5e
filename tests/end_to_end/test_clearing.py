from PySide6.QtWidgets import QDialog

from inspector.ui.workspace_dialog import WorkspaceDialog

HEAVY = """
    import os
    class State(TypedDict, total=False):
        asks: bool
        text: str
    def work(state):
        return {"text": interrupt("Go on?") if state.get("asks") else os.urandom(2_000_000).hex()}
    graph = StateGraph(State).add_node(work).add_edge(START, "work").compile()
"""


def test_old_threads_are_cleared_and_give_back_their_room_while_waiting_ones_stay(user, project):
    user.open(project(HEAVY))
    for given in ({"asks": True}, {}, {}):
        user.debugger.open_thread(None)
        user.debugger.runs.send_input(given)
        user.wait_idle()
    workspace = user.debugger.workspace
    assert workspace.size() > 8_000_000

    user.act("workspace")
    dialog = user.window.findChild(WorkspaceDialog)
    assert dialog.summary.text().startswith("3 threads in ") and not dialog.delete.isEnabled()
    dialog.days.setValue(0)
    user.press("Delete 2 threads…", dialog)
    assert len(workspace.threads()) == 3
    user.press("confirm", dialog.findChild(QDialog))
    user.wait(lambda: dialog.summary.text().startswith("1 thread in "))
    assert [each.waiting for each in workspace.threads()] == [1]
    assert workspace.path.stat().st_size <= workspace.size() < 500_000
