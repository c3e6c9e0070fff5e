import json
import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

from tests.support.driver import GRAPHS

SAMPLES = GRAPHS.parents[1] / "sample_graphs"


def draw(*arguments):
    """With no display, as over SSH."""
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in screens}
    command = [sys.executable, "-m", "inspector", "draw", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)


def test_json_names_every_node_and_marks_conditional_edges(tmp_path):
    assert draw(SAMPLES, "--graph", "support_desk", "-o", tmp_path / "desk.json").returncode == 0
    document = json.loads((tmp_path / "desk.json").read_text())
    assert {"__start__", "after_sales:policy", "__end__"} < {node["id"] for node in document["nodes"]}
    conditional = {(edge["source"], edge["target"]): edge["conditional"] for edge in document["edges"]}
    assert conditional["intent", "after_sales"] and not conditional["reply", "__end__"]


def test_a_picture_is_drawn_and_prints_stay_out_of_the_json(tmp_path):
    script = tmp_path / "noisy.py"
    script.write_text(
        "from langgraph.func import entrypoint\nprint('loading')\n@entrypoint()\ndef flow(text): return text"
    )
    done = draw(script, "-o", tmp_path / "图 1.png", "--json")
    assert [node["id"] for node in json.loads(done.stdout)["nodes"]] == ["__start__", "flow", "__end__"]
    assert QImage(str(tmp_path / "图 1.png")).height() > 200


@pytest.mark.parametrize(("output", "cause"), [("graph.png", "broken.py:1"), ("graph.gif", "must end in")])
def test_a_failure_exits_with_2_and_its_cause_and_keeps_the_old_file(output, cause, tmp_path):
    (tmp_path / "broken.py").write_text("graph = 1 / 0")
    (tmp_path / output).write_text("old")
    done = draw(tmp_path / "broken.py:graph", "-o", tmp_path / output)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert (tmp_path / output).read_text() == "old"
