import json
import os
import random
import subprocess
import time

import psutil

from tests.support.driver import GRAPHS
from tests.support.processes import command, is_alive

ENDURING = GRAPHS / "enduring.py"
# Each takes two seconds, most of them to import LangGraph.
KILLS = int(os.environ.get("GRAPH_INSPECTOR_TEST_KILLS", "2"))
SIDE_BY_SIDE = 2


def test_a_thread_goes_on_to_the_right_result_however_often_its_app_is_killed(cli, qtbot, tmp_path):
    chance, marks, enough = random.Random(8), tmp_path / "marks", tmp_path / "enough"
    marks.touch()
    run = ("run", ENDURING, "--thread", "t", "--limit", 10**6)
    run += ("--configurable", json.dumps({"marks": str(marks)}))

    def ran():
        return marks.read_text().splitlines()

    def input_if_unsaved():
        is_saved = any(each["checkpoints"] for each in cli("threads", ENDURING))
        return () if is_saved else ("--input", json.dumps({"n": 0, "y": str(enough)}))

    for _ in range(KILLS):
        is_early = chance.random() < 0.2
        wanted = len(ran()) + (0 if is_early else chance.randint(1, 12))
        with subprocess.Popen(command(*run, *input_if_unsaved())) as app:
            try:
                qtbot.waitUntil(lambda wanted=wanted: len(ran()) >= wanted, timeout=30_000)
                time.sleep(chance.uniform(0, 1.5 if is_early else 0.02))
                assert app.poll() is None
                probes = psutil.Process(app.pid).children()
            finally:
                app.kill()
        qtbot.waitUntil(lambda probes=probes: not any(map(is_alive, probes)))
        assert {each["status"] for each in cli("threads", ENDURING)} <= {"stopped"}
        if ticks := [line for line in ran() if line.startswith("tick")]:
            assert cli("state", ENDURING, "--thread", "t")["n"] >= int(ticks[-1].split()[1])

    enough.touch()
    result = cli(*run, *input_if_unsaved())
    rounds = range(result["state"]["n"])
    assert result["status"] == "finished"
    assert result["state"]["log"] == [f"{name} {n}" for n in rounds for name in ("a", "b", "side", "join")]
    # Only the nodes that were under way at a kill have run again.
    assert len(ran()) - len(set(ran())) <= SIDE_BY_SIDE * KILLS
    assert set(ran()) == {*result["state"]["log"], *(f"tick {n}" for n in rounds)}
