import pytest
from PySide6.QtWidgets import QFileDialog, QLineEdit

SOURCE = """
    from langchain_core.language_models import FakeListChatModel
    model = FakeListChatModel(responses=["Hello"])
    class State(TypedDict, total=False):
        amount: int
        note: str
        total: int
    def greet(state): return {"note": model.invoke("Greet").text}
    def price(state): return {"total": 100 // state["amount"]}
    def review(state): pass
    def finish(state): return {"note": model.invoke("Bye").text}
    builder = StateGraph(State).add_sequence([greet, price]).add_sequence([review, finish])
    def route(state) -> Literal["review", "finish"]: return "review" if state["total"] > 500 else "finish"
    graph = builder.add_edge(START, "greet").add_conditional_edges("price", route).compile()
"""


@pytest.fixture
def save(user, project):
    user.open(project(SOURCE))

    def save_and_reload(old, new):
        before = user.debugger.code.loaded
        project(SOURCE.replace(old, new))
        user.wait(lambda: user.debugger.code.loaded is not before)

    return save_and_reload


def scene(user):
    return user.view.canvas_panel.canvas.view.scene


def test_try_a_failed_node_mend_it_and_try_again(user, save):
    user.run_json('{"amount": 0}')
    failure, trial = user.dock.run_failure, user.dock.trial
    height = failure.height()
    assert height < 180
    user.click(failure.view.toggle)
    user.wait(lambda: failure.height() > height)
    user.press("Try the node")
    user.press("Try it")
    user.wait(lambda: trial.now)
    assert trial.failure.isVisible() and "ZeroDivisionError" in trial.failure.summary.text()

    save('100 // state["amount"]', "900")
    assert [node for node, item in scene(user).nodes.items() if item.changed] == ["price"]
    assert trial.verdict.text() == "The code has changed since."
    user.act("try_node")
    user.wait(lambda: trial.now.writes)
    assert (trial.verdict.text(), trial.after.text()) == ("It no longer fails.", "Now: on to review")
    assert [each.after for each in trial.diff.differences] == [900]
    assert user.status == "Failed" and len(user.debugger.cursor.history.branches) == 1


def test_a_strict_replay_stops_and_goes_on_live_when_asked(user, save):
    user.run_json('{"amount": 4}')
    save("Bye", "Farewell")
    user.click_step("input")
    user.press("Strict", user.dock)
    assert user.window.menus.actions["reuse_strict"].isChecked()
    user.press("Edit and fork", user.dock)
    user.press("Preview")
    user.wait(lambda: user.dock.fork.main.text() == "Replay")
    assert "any other stops the run. Tools run for real" in user.dock.fork.preview.notes.text()
    user.click(user.dock.fork.main)
    user.wait_idle()
    assert user.dock.tally.text().endswith("1 reused, 0 live")
    user.press("Go on with a live call")
    user.wait_idle()
    assert user.status == "Finished" and user.dock.tally.text().endswith("1 reused, 1 live")
    assert user.debugger.preferences.reuse == "strict"

    user.act("colour_visits")
    assert (scene(user).nodes["price"].look.line, scene(user).nodes["price"].look.heat) == ("1 visit", 1)
    user.view.canvas_panel.canvas.controls.colour_menu.actions()[0].trigger()
    user.settle()
    assert scene(user).nodes["price"].look.heat is None


def test_run_a_list_find_the_dead_route_and_open_a_thread(user, save, tmp_path):
    def run(text):
        (tmp_path / "inputs.jsonl").write_text(text)
        user.act("run_inputs")
        [dialog] = [each for each in user.window.findChildren(QFileDialog) if each.isVisible()]
        dialog.findChild(QLineEdit).setText(str(tmp_path / "inputs.jsonl"))
        dialog.accept()

    shelf = user.view.inputs
    run('{"amount": 4}\n{"amount"')
    assert "Line 2 is not JSON" in user.window.notice.text.text() and shelf.batch is None
    run('{"amount": 4, "expected": {"total": 25}}\n{"amount": 5, "expected": {"total": 21}}')
    user.wait(lambda: shelf.bar.main.text() == "Run again")
    assert shelf.bar.summary.text() == "2 inputs · 1 of 2 passed (50%) · 2 edges never taken"
    notes = {edge: item.look.note for edge, item in scene(user).edges.items()}
    assert (notes["price", "finish"], notes["price", "review"]) == ("×2", "never")

    user.press("Only problems")
    rows = shelf.table.rows
    assert (rows.rowCount(), rows.cell(0, "Differences")[0]) == (1, "total: expected 21, got 20")
    user.click(shelf.table.viewport(), shelf.table.visualRect(rows.index(0, 1)).center())
    assert user.shown_value("total") == 20 and user.dock.isVisible()
    assert not scene(user).edges["price", "review"].look.note
    user.press("Close", shelf)
    assert user.view.history.isVisible()


def test_the_share_menu_opens_each_of_its_dialogs(user, save):
    user.run_json('{"amount": 4}')
    for name in ("note", "save_recording", "export_page", "export_canvas", "export_path", "keep"):
        user.act(name)
        dialog = user.dialog()
        dialog.reject()
    user.act("present")
    assert user.view.presenter.isFullScreen()
