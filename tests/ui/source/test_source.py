import json
import shlex
import sys

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QPushButton

from inspector.model.errors import UserError
from inspector.model.secrets import Mask
from inspector.probe.description import Failure, Frame, SourceSpan
from inspector.ui.source.editor import VARIABLE, open_in_editor
from inspector.ui.source.failure_view import FailureView
from inspector.ui.source.view import SourceView


@pytest.fixture(autouse=True)
def no_editors(monkeypatch, tmp_path):
    for name in (VARIABLE, "VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "my {line} $图.py"
    path.write_text("def f():\n    return 1\n", encoding="utf-8")
    return path


@pytest.fixture
def opened(tmp_path, qtbot):
    """Writes a program named `code` that records its arguments, and gives a way to wait for them."""
    record, program = tmp_path / "arguments.json", tmp_path / "code"
    body = f"import json, sys\nopen({str(record)!r}, 'w').write(json.dumps(sys.argv[1:]))\n"
    program.write_text(f"#!{sys.executable}\n{body}", encoding="utf-8")
    program.chmod(0o755)

    def arguments():
        qtbot.waitUntil(lambda: record.exists() and record.read_text().endswith("]"))
        return json.loads(record.read_text())

    return arguments


@pytest.fixture
def view(qtbot):
    view = SourceView()
    qtbot.addWidget(view)
    view.resize(400, 400)
    view.show()
    return view


def coloured(view):
    selections = view.listing.extraSelections()
    return [each.cursor.selectedText() for each in selections]


def test_a_span_deep_in_a_long_file_is_in_view_marked_and_coloured(view, tmp_path):
    path = tmp_path / "long.py"
    path.write_bytes(
        ("# coding: latin-1\n" + "x = y\n" * 9000 + "def café():\n    pass\n" * 500).encode("latin-1")
    )
    view.show_span(SourceSpan(str(path), 9002, 9003))
    assert view.listing.marked == range(9001, 9003)
    assert 9001 in [block.blockNumber() for block in view.listing.blocks_in_view()]
    assert coloured(view)[:3] == ["def", "café", "pass"]


def test_lines_above_the_span_are_coloured_soon_after(view, file, qtbot):
    view.show_span(SourceSpan(str(file), 2, 2))
    qtbot.waitUntil(lambda: "def" in coloured(view))


def test_an_unreadable_file_says_so(view, file):
    file.write_bytes(b"\xff\xfe")
    for path in (file, file.with_name("gone.py")):
        view.show_span(SourceSpan(str(path), 1, 2))
        assert view.note.isVisible()
        assert view.note.text().startswith(f"Cannot read {path}")


def test_the_link_opens_the_chosen_editor(view, file, opened, monkeypatch):
    command = shlex.join([sys.executable, str(file.with_name("code")), "-l{line}", "{file}"])
    monkeypatch.setenv(VARIABLE, command)
    view.show_span(SourceSpan(str(file), 2, 2))
    view.findChild(QPushButton).click()
    assert opened() == ["-l2", str(file)]
    assert view.problem.isVisible() and view.problem.text().startswith("Sent to python")


@pytest.mark.skipif(sys.platform != "linux", reason="It stands in for the programs of a Linux desktop.")
def test_the_hand_over_to_the_systems_editor_says_how_to_choose_another(view, file, opened):
    file.with_name("code").rename(file.with_name("gtk-launch"))
    file.with_name("xdg-mime").write_text(f"#!{sys.executable}\nprint('plain.desktop')")
    file.with_name("xdg-mime").chmod(0o755)
    view.show_span(SourceSpan(str(file), 2, 2))
    view.findChild(QPushButton).click()
    assert opened() == ["plain.desktop", str(file)]
    assert view.problem.isVisible() and VARIABLE in view.problem.text()


def test_the_link_says_in_place_why_nothing_opened(view, file, monkeypatch):
    monkeypatch.setenv(VARIABLE, "absent {file}")
    view.show_span(SourceSpan(str(file), 1, 2))
    view.findChild(QPushButton).click()
    assert view.problem.isVisible()
    assert "Cannot find the editor absent" in view.problem.text()


@pytest.mark.skipif(sys.platform == "win32", reason="The recording editor is a script with a shebang.")
def test_a_graphical_editor_is_preferred_to_a_terminal_one(file, opened, monkeypatch):
    monkeypatch.setenv("EDITOR", "vim")
    open_in_editor(file, 2)
    assert opened() == ["--goto", f"{file}:2"]


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a text editor.")
def test_without_an_editor_it_says_what_to_set(file):
    with pytest.raises(UserError, match=VARIABLE):
        open_in_editor(file, 1)


def test_a_failure_shows_its_frames_and_traceback_masked(qtbot):
    view = FailureView()
    qtbot.addWidget(view)
    view.resize(700, 130)
    view.show()
    frames = (Frame("/app/graph.py", 58, "login", "connect('open-sesame')"),)
    summary = "ValueError: <b>open-sesame</b>"
    failure = Failure(summary, frames, "Check the key.", f"Traceback\n{summary}")
    view.show_failure(failure, Mask().knowing(["open-sesame"]))
    texts = [each.text() for each in view.findChildren(QLabel) + view.findChildren(QPushButton)]
    assert {"ValueError: <b>••••••••</b>", "Check the key.", "graph.py:58", "connect('••••••••')"} <= set(
        texts
    )
    assert not view.traceback.isVisible()
    view.toggle.click()
    view.copy_button.click()
    assert view.traceback.isVisible()
    expected = "Traceback\nValueError: <b>••••••••</b>"
    assert view.traceback.toPlainText() == QGuiApplication.clipboard().text() == expected


def test_a_recorded_failure_names_its_lines_without_links(qtbot):
    view = FailureView()
    qtbot.addWidget(view)
    view.show_failure(Failure("Oops", (Frame(r"C:\app\graph.py", 58, "f", ""),)), Mask(), is_local=False)
    assert "graph.py:58" in [each.text() for each in view.findChildren(QLabel)]
    assert "graph.py:58" not in [each.text() for each in view.findChildren(QPushButton)]
