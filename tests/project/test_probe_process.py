import os
import queue
import sys
from contextlib import ExitStack
from pathlib import Path

from inspector.probe.protocol import Crashed, Reply, Warm
from inspector.project.probe_process import ProbeProcess
from tests.support.strangers import strangers_at

HOLD = """
import os, time
while not os.path.exists("go"):
    time.sleep(0.01)
"""


def test_callers_without_the_key_get_nothing_and_do_not_keep_the_probe_out(tmp_path):
    # The strangers come first, since the probe's interpreter waits for them.
    (tmp_path / "sitecustomize.py").write_text(HOLD)
    events, environment = queue.SimpleQueue(), {**os.environ, "PYTHONPATH": str(tmp_path)}
    probe = ProbeProcess(Path(sys.executable), tmp_path, environment, lambda _, event: events.put(event))
    with ExitStack() as stack:
        stack.callback(probe.kill)
        probe.send(Warm((), id=7))
        with strangers_at(probe._doorway.address):
            assert not probe.is_connected
            (tmp_path / "go").touch()
            assert events.get(timeout=30) == Reply(request=7)
    assert isinstance(events.get(timeout=30), Crashed)
