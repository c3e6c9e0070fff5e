import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit

from inspector.project import gallery
from inspector.project.bundled import SAMPLES


def test_the_welcome_screen_imports_no_sample_and_lays_nothing_out_before_it_shows():
    code = (
        "import sys; from PySide6.QtWidgets import QApplication; from inspector.ui.welcome import Welcome;"
        "app = QApplication([]); Welcome(print, print, lambda action: action());"
        "print({'langgraph', 'pydantic', 'deepagents', 'pygraphviz'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_tiles_fit_a_small_window_and_their_pictures_follow_the_theme(user):
    user.window.resize(1280, 720)
    tiles = user.window.welcome.samples
    picture = tiles["tool_agent"].picture
    user.wait(lambda: picture.scene)
    assert {"model", "tools"} < set(picture.scene.nodes)
    assert user.window.rect().contains(
        tiles["tool_agent"].mapTo(user.window, tiles["tool_agent"].rect().bottomRight())
    )
    light = picture.grab().toImage()
    user.window.set_dark(True)
    assert picture.grab().toImage().pixelColor(10, 10).lightness() < light.pixelColor(10, 10).lightness() / 2
    user.window.resize(900, 720)
    user.wait(lambda: tiles["tool_agent"].x() == tiles["support_desk"].x())


@pytest.mark.parametrize(
    ("trace", "installer"),
    [
        ("uv-receipt.toml", "uv tool install"),
        ("pipx_metadata.json", "pipx install --force"),
        ("pyvenv.cfg", "pip install"),
    ],
)
def test_without_its_extra_a_sample_says_how_to_get_it(user, monkeypatch, tmp_path, trace, installer):
    (tmp_path / trace).touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setitem(sys.modules, "deepagents", None)
    user.window.show_welcome()
    user.settle()
    tile, command = user.window.welcome.samples["deep_research"], f'{installer} ".[deepagents]"'
    assert command in [each.text() for each in tile.findChildren(QLabel)]
    user.click(tile)
    assert user.view is None
    user.press("Copy the command", tile)
    assert QApplication.clipboard().text() == command


def test_a_copied_sample_opens_as_a_project_of_its_own(user, tmp_path):
    user.press("Copy to a folder…", user.window.welcome.samples["tool_agent"])
    dialog = user.window.findChild(QFileDialog)
    dialog.findChild(QLineEdit).setText(str(tmp_path))
    dialog.accept()
    user.wait_loaded()
    assert user.debugger.graphs.project.root == tmp_path / "tool_agent"
    assert not user.view.lesson.isVisible()
    user.say("What does a reducer do?")
    user.wait_idle()
    assert "A reducer decides" in user.shown_messages()[-1].text


def test_a_pitfall_leads_to_a_comparison_with_its_fix(user):
    user.press("Pitfalls")
    user.qtbot.keyClick(user.button("Open", user.window.welcome.samples["misspelt_key"]), Qt.Key.Key_Space)
    user.wait_loaded()
    note = user.view.lesson
    user.press("Run broken")
    user.wait_idle()
    assert user.shown_value("total") == 80
    user.wait(lambda: user.debugger.findings.shown)
    assert [each.kind for each in user.debugger.findings.shown] == ["dropped-key"]
    steps = gallery.sample_at(gallery.PITFALLS, "misspelt_key").steps
    assert note.text.text() == steps[1]
    user.press("Back", note)
    assert note.text.text() == steps[0]
    user.press("Run fixed")
    user.wait_idle()
    assert "Compare" in note.text.text()
    user.act("compare")
    compare = user.view.compare
    assert [side.threads.currentText() for side in (compare.a, compare.b)] == ["Broken", "Fixed"]
    assert "coupon: discount" in compare.parting.text()
    user.press("Hide", note)
    assert not note.isVisible()
    user.act("close")
    recent = user.window.welcome.recent
    assert recent.describe(recent.items[0]).title == "Bundled pitfalls"


def test_sub_agents_appear_as_they_run_with_their_messages_and_files(user):
    user.open(SAMPLES, "deep_research")
    assert "research:tools:model" not in {node.id for node in user.debugger.topology().nodes}
    user.press("Run the example")
    user.wait(lambda: "research:tools:model" in {node.id for node in user.debugger.topology().nodes})
    assert user.debugger.runs.active
    user.wait_idle()
    steps = user.debugger.cursor.path.steps
    user.debugger.go_to(
        next(
            at for at, step in enumerate(steps) if step.owner == "research:tools" and "files" in step.changed
        )
    )
    subject = user.shown_messages()[0].text
    assert subject in ("tidal power", "offshore wind")
    assert list(user.shown_value("files")) == [f"/notes/{subject.replace(' ', '-')}.md"]
