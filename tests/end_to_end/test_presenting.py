from pathlib import Path

import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog

from inspector.stores.recordings.recording import open_recording
from inspector.ui.presenting.note_editor import LONGEST_NOTE, NoteEditor
from inspector.ui.presenting.presenter import Presenter
from inspector.ui.presenting.stage import LEAST_ZOOM
from inspector.ui.sharing.dialogs import ExportProgress
from tests.support.recordings import VERSION_1

Key = Qt.Key


@pytest.fixture
def recorded(user):
    """The support desk's recording, open at the head of its first branch."""
    user.open(VERSION_1)
    debugger = user.debugger
    debugger.open_thread(*debugger.catalogue.threads(debugger.graph_name))
    debugger.go_to(None, debugger.cursor.find_branch("main").row)
    return user


def present(user):
    presenter = Presenter(user.view.link)
    presenter.present()
    user.wait(lambda: presenter.isActiveWindow() and presenter.caption.text)
    return presenter


def shown(presenter):
    return " ".join(line.text for card in presenter.column.cards for line in card.lines)


def is_in_view(presenter, node):
    view = presenter.stage.view
    item = view.scene.item_for(node)
    return item and QRectF(view.rect()).contains(view.to_view().mapRect(item.rect))


def test_keys_and_a_clicker_move_the_one_cursor(recorded):
    user, cursor, presenter = recorded, recorded.debugger.cursor, present(recorded)
    assert presenter.isFullScreen() and presenter.standing.text() == "Finished"
    user.key(Key.Key_PageUp)
    assert presenter.caption.text == "approval asked a person, who said yes"
    user.key(Key.Key_Backspace)
    assert presenter.caption.text == "after_sales finished, and chose approval (over 500)"
    user.key(Key.Key_Home)
    assert (cursor.position, shown(presenter)) == (0, "Refund order 4471, the kettle arrived broken.")
    user.key(Key.Key_Space)
    assert presenter.caption.text == "The model only classifies here."
    for key in (Key.Key_Right, Key.Key_PageDown, Key.Key_Down, Key.Key_Right, Key.Key_Left):
        user.key(key)
    assert (cursor.position, presenter.caption.text) == (4, "logistics wrote parcel")
    user.key(Key.Key_End)
    user.key(Key.Key_B)
    assert cursor.at_head and "80.00" in shown(presenter)
    user.key(Key.Key_Escape)
    assert not presenter.isVisible()
    presenter.present()
    user.wait(lambda: is_in_view(presenter, "reply"))


def test_a_wide_graph_is_shown_whole_or_else_where_an_edit_leads_and_f11_leaves(recorded):
    user = recorded
    user.act("next_branch")
    user.click_step("edit")
    presenter = present(user)
    presenter.showNormal()
    for size, is_whole in (((800, 800), False), ((1440, 900), True), ((1280, 720), True)):
        presenter.resize(*size)
        user.wait(lambda: is_in_view(presenter, "reply"))
        assert all(is_in_view(presenter, node) for node in presenter.stage.view.scene.nodes) == is_whole
    user.key(Key.Key_F11)
    assert not presenter.isVisible()


def test_a_long_note_is_seen_whole_and_one_too_long_is_kept_for_shortening(recorded):
    recorded.act("note")
    editor = recorded.window.findChild(NoteEditor)
    recorded.type(editor.field, "word " * (LONGEST_NOTE // 5) + "more")
    recorded.qtbot.keyClick(editor.field, Key.Key_Return)
    assert editor.isVisible() and not recorded.button("Save", editor).isEnabled()
    assert (
        editor.field.firstVisibleBlock().layout().boundingRect().height() <= editor.field.viewport().height()
    )
    editor.reject()


def test_a_note_becomes_the_caption_until_it_is_removed(recorded):
    user, presenter = recorded, present(recorded)
    told = presenter.caption.text
    for text, caption in (("<b>The end</b>", "<b>The end</b>"), (" ", told)):
        user.qtbot.keyClick(presenter, Key.Key_N)
        [editor] = [each for each in presenter.findChildren(NoteEditor) if each.isVisible()]
        user.type(editor.field, text)
        user.qtbot.keyClick(editor.field, Key.Key_Return)
        user.wait(lambda: presenter.caption.text == caption)  # noqa: B023


def test_playing_streams_the_reply_again_and_stops_at_the_head(recorded):
    user, presenter, seen = recorded, present(recorded), []
    whole = shown(presenter)
    user.key(Key.Key_Left)
    for _ in range(3):
        user.key(Key.Key_Plus)
    presenter.player.changed.connect(lambda: seen.append(shown(presenter)))
    user.key(Key.Key_P)
    assert (presenter.play_button.text(), presenter.speed_button.text()) == ("Pause", "4×")
    user.wait(lambda: not presenter.player.is_playing)
    assert user.debugger.cursor.at_head and shown(presenter) == whole
    assert any(text != whole and whole.startswith(text) for text in seen)
    user.key(Key.Key_P)
    assert user.debugger.cursor.position == 0
    user.key(Key.Key_Right)
    assert not presenter.player.is_playing


def test_a_live_run_streams_and_a_long_graph_is_followed(user, project, tmp_path):
    source = f"""
        import os, time
        from langchain_core.language_models import GenericFakeChatModel

        def speak(state):
            reply = GenericFakeChatModel(messages=iter(["all in good time"])).invoke("hi")
            while not os.path.exists({str(tmp_path / "go")!r}):
                time.sleep(0.01)
            return {{"messages": [reply]}}

        nodes = [*((f"n{{n}}", lambda state: {{}}) for n in range(20)), ("speak", speak)]
        graph = StateGraph(MessagesState).add_sequence(nodes).add_edge(START, "n0").compile()
    """
    user.open(project(source))
    presenter = present(user)
    assert presenter.caption.text.startswith("Nothing has run yet")
    user.debugger.runs.send_input({"messages": ["hello"]})
    user.wait(lambda: shown(presenter) == "all in good time" and is_in_view(presenter, "speak"))
    assert presenter.standing.text() == "Running speak" and not is_in_view(presenter, "n0")
    assert presenter.stage.view.zoom >= LEAST_ZOOM * presenter.stage.scale
    (tmp_path / "go").touch()
    user.wait(lambda: presenter.caption.text == "speak replied, and the run ended")
    user.key(Key.Key_Home)
    user.wait(lambda: is_in_view(presenter, "n0"))


def choose(user, path):
    [dialog] = [each for each in user.window.findChildren(QFileDialog) if each.isVisible()]
    dialog.setDirectory(str(path.parent))
    dialog.focusWidget().setText(path.name)
    dialog.accept()


def test_each_export_asks_for_a_file_and_writes_it(recorded, tmp_path, monkeypatch):
    user, notes = recorded, recorded.debugger.notes
    for action, name, written in (
        ("save_recording", "thread", "thread.graphrec"),
        ("export_page", "thread.html", "thread.html"),
        ("export_path", "path.svg", "path.svg"),
        ("export_canvas", "graph.svg", "graph.svg"),
    ):
        user.act(action)
        choose(user, tmp_path / name)
        user.wait(lambda: user.view.toast.text.text() == f"Saved {written}")  # noqa: B023
    folders = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: folders.append(Path(url.toLocalFile())))
    user.press("Show in folder")
    assert folders == [tmp_path] and "No program was found" in user.window.notice.text.text()
    assert open_recording(tmp_path / "thread.graphrec").notes == notes.of_thread()
    assert "The model only classifies here." in (tmp_path / "thread.html").read_text()
    assert ["not run" in (tmp_path / name).read_text() for name in ("path.svg", "graph.svg")] == [True, False]
    user.wait(lambda: not user.window.findChildren(ExportProgress))


def test_an_export_can_be_cancelled_and_a_mistake_is_shown(recorded, tmp_path):
    user = recorded
    user.window.menus.actions["export_page"].trigger()
    choose(user, tmp_path / "thread.html")
    user.window.findChild(ExportProgress).reject()
    user.act("export_path")
    choose(user, tmp_path / "graph.gif")
    assert "must end in .svg" in user.window.notice.text.text()
    user.debugger.open_thread(None)
    user.settle()
    assert not user.window.menus.actions["save_recording"].isEnabled()
    user.wait(lambda: not user.window.findChildren(ExportProgress))
    assert not (tmp_path / "thread.html").exists()
