import psutil
import pytest
from PySide6.QtCore import QProcess

from inspector.layout import worker
from tests.support.topologies import AGENT, tree


def worker_id(canvas):
    process = canvas.findChild(QProcess)
    assert process.waitForStarted()
    return process.processId()


def test_a_newer_topology_ends_the_stale_layout(qtbot, canvas):
    canvas.set_topology(tree(1000))
    stale = worker_id(canvas)
    canvas.set_topology(AGENT)
    assert not psutil.pid_exists(stale)
    assert canvas.progress.isHidden() and "tools" in canvas.view.scene.nodes


def test_shutdown_ends_the_worker(canvas):
    canvas.set_topology(tree(1000))
    running = worker_id(canvas)
    canvas.shutdown()
    assert not psutil.pid_exists(running)


@pytest.mark.parametrize("how", ["killed", "missing"])
def test_a_worker_that_fails_is_reported_in_place(qtbot, canvas, monkeypatch, tmp_path, how):
    if how == "missing":
        monkeypatch.setattr(worker, "COMMAND", (str(tmp_path / "python"),))
    canvas.set_topology(tree(1000))
    if how == "killed":
        psutil.Process(worker_id(canvas)).kill()
    qtbot.waitUntil(lambda: "could not be laid out" in canvas.progress.message.text())
    assert canvas.progress.retry_button.isVisible()
