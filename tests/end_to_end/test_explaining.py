from PySide6.QtCore import QPointF, Qt

from inspector.debugger.run_records import RememberedSettings
from inspector.model.finding import Finding
from inspector.probe.protocol import RunSettings
from tests.support.driver import GRAPHS

TARGET = f"{GRAPHS / 'cases.py'}:make"


def run(user, case, given):
    user.act("new_thread")
    user.debugger.runs.use_settings(RememberedSettings(RunSettings({}, {"case": f"blaming.{case}"})))
    user.debugger.runs.send_input(given)
    user.wait_idle()


def click_cell(user, key, position):
    grid = user.view.history.grid
    user.click(grid.viewport(), grid.cell_centre(key, position))


def lines(user):
    diff = user.view.details.state.detail.write.diff
    return [(each.lead or each.tag[0], each.value, each.is_lost) for each in diff.lines]


def enter(user, field, text):
    user.type(field, text)
    user.key(Qt.Key.Key_Return)


def test_the_grid_leads_to_each_write_and_to_blame(user):
    user.open(TARGET)
    history, detail, cursor = user.view.history, user.view.details.state.detail, user.debugger.cursor
    grid = history.grid

    run(user, "racing", {})
    user.click_tab("Messages")
    click_cell(user, "latest", 1)
    assert detail.isVisible()
    assert lines(user) == [
        ("before", "", False),
        ("a", "gale", True),
        ("b", "calm", False),
        ("after", "calm", False),
    ]
    user.debugger.findings.shown = [
        Finding("lost-write", "fault", "latest", (), "A gale was lost.", "", (1,), (1,))
    ]
    tip = grid.describe(QPointF(grid.cell_centre("latest", 1)))
    assert tip == "latest: set by a (discarded), b\nA gale was lost."

    run(user, "colliding", {})
    click_cell(user, "x", 1)
    assert lines(user)[1:] == [("a", "left", False), ("b", "right", False)]
    assert "collided" in detail.write.note.text()

    run(user, "effects", {})
    click_cell(user, "typo", 1)
    assert (cursor.position, lines(user)) == (1, [("fill", 12, True)])
    user.type(history.key_filter, "O")
    assert [each.key for each in grid.rows] == ["order", "log", "notes", "typo", "oops"]
    grid.setFocus()
    user.key(Qt.Key.Key_Up)
    user.key(Qt.Key.Key_Right)
    assert (user.view.link.shown_value, cursor.position) == (("notes",), 2)
    history.key_filter.clear()
    history.node_filter.setCurrentText("a")
    assert grid.rows == []
    history.node_filter.setCurrentIndex(0)

    run(user, "trimming", {"messages": []})
    user.view.details.state.tree.select_path(("messages", 0, "content"))
    user.act("blame")
    user.wait(lambda: not detail.blame.is_busy)
    assert [detail.blame.list.step_row(each).text for each in detail.blame.list.items] == [
        'Step 1, a: set "second"',
        'Step 4, edit: replaced "second, revised"',
    ]
    user.act("previous_change")
    assert (cursor.position, user.view.link.shown_value) == (1, ("messages", 1, "content"))
    user.act("next_change")
    assert (cursor.position, user.view.link.shown_value) == (4, ("messages", 0, "content"))


def test_watchpoints_are_typed_fire_and_are_remembered_and_history_is_searched(user):
    user.open(TARGET)
    history, cursor = user.view.history, user.debugger.cursor
    user.act("watchpoints")
    enter(user, history.watches.field, "len(messages")
    assert history.watches.problem.isVisible()
    enter(user, history.watches.field, "len(messages) < len(prev.messages)")
    run(user, "trimming", {"messages": []})
    assert "len(messages) < len(prev.messages)" in user.dock.position.title.text()

    user.press("×", history.watches)
    user.press("Watch")
    click_cell(user, "messages", 1)
    user.act("watch_value")
    user.press("Watch")
    user.act("latest_step")
    user.act("continue")
    user.wait_idle()
    assert user.status == "Finished"
    assert user.button("fired at step 4")

    user.act("search")
    enter(user, history.search.field, "first")
    user.wait(lambda: not history.search.is_busy)
    assert (cursor.position, user.view.link.shown_value) == (1, ("messages", 0, "content"))
    user.press("Condition")
    enter(user, history.search.field, "len(messages) == 1")
    user.wait(lambda: not history.search.is_busy)
    assert {position for _, position in history.timeline.marks} == {2, 3, 4}
    user.act("previous_hit")
    assert cursor.position == 4

    user.restart()
    user.open(TARGET)
    assert [each.text for each in user.debugger.watchpoints.listed] == ["messages"]
