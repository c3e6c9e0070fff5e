import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QColor, QImage

from inspector.model.activity import Activity, NodeActivity
from inspector.model.errors import UserError
from inspector.ui.canvas.export import export_picture
from inspector.ui.theme import DARK, LIGHT, theme
from tests.support.topologies import AGENT, NESTED, ODD_NAMES, ODD_TEXT, tree


def test_an_svg_holds_users_text_as_text(tmp_path):
    export_picture(ODD_TEXT, tmp_path / "graph.svg")
    texts = {each.text for each in ElementTree.parse(tmp_path / "graph.svg").iterfind(".//{*}text")}
    assert texts >= {"start", *ODD_NAMES[:3]}


def test_a_pdf_has_one_page(tmp_path):
    export_picture(NESTED, tmp_path / "graph.PDF")
    content = (tmp_path / "graph.PDF").read_bytes()
    assert content.startswith(b"%PDF") and content.count(b"/Type /Page\n") == 1


def test_a_png_takes_the_applied_theme(tmp_path):
    theme.apply(dark=True)
    export_picture(AGENT, tmp_path / "graph.png")
    assert QImage(tmp_path / "graph.png").pixelColor(1, 1) == QColor(DARK.canvas)


def test_it_needs_no_display_and_no_application(tmp_path):
    script = (
        "import pathlib, sys; from inspector.ui.canvas.export import export_picture;"
        "from tests.support.topologies import AGENT; export_picture(AGENT, pathlib.Path(sys.argv[1]))"
    )
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "graph.png"], env=env, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert QImage(tmp_path / "graph.png").pixelColor(1, 1) == QColor(LIGHT.canvas)


@pytest.mark.parametrize("name", ["missing/graph.svg", "missing/graph.png", "missing/graph.pdf", "graph.gif"])
def test_a_file_that_cannot_be_written_is_named(tmp_path, name):
    with pytest.raises(UserError, match=name[-9:]):
        export_picture(AGENT, tmp_path / name)
    assert not (tmp_path / name).exists()


def test_a_large_graph_is_laid_out_apart_and_shows_the_path(tmp_path):
    export_picture(tree(60), tmp_path / "graph.svg", Activity({"n0": NodeActivity("failed")}))
    texts = [each.text for each in ElementTree.parse(tmp_path / "graph.svg").iterfind(".//{*}text")]
    assert (texts.count("failed"), texts.count("not run")) == (1, 59)
