import os
import subprocess

import psutil
import pytest

from inspector.model.secrets import MASK
from inspector.project.bundled import SAMPLES
from tests.support.driver import GRAPHS
from tests.support.processes import command, is_alive


def case(name, **configurable):
    return "--configurable", {"case": name, **configurable}


def test_run_answer_fork_and_read(cli):
    thread = (SAMPLES, "--thread", "t")
    given = {"messages": [{"role": "user", "content": "Refund order 4471"}]}
    paused = cli("run", *thread, "--graph", "support_desk", "--input", given, "--context", {"token_delay": 0})
    assert (paused["status"], paused["branch"], paused["error"]) == ("paused", "main", None)
    assert paused["interrupts"][0]["value"]["amount"] == 640

    assert "no interrupt 'x'" in cli("run", *thread, "--answer", "true", "--interrupt", "x", status=2)
    done = cli("run", *thread, "--answer", "true")
    assert (done["status"], done["state"]["messages"][-1]["type"]) == ("finished", "ai")
    cheap = cli("run", *thread, "--from", paused["checkpoint"], "--set", {"amount": 80, "facts": []})
    assert (cheap["status"], cheap["branch"], cheap["state"]["facts"]) == ("finished", "fork-1", [])
    declined = cli("run", *thread, "--from", paused["checkpoint"], "--answer", "false")
    assert declined["state"]["amount"] is None

    assert cli("state", *thread) == declined["state"]
    assert cli("state", *thread, "--branch", "main") == done["state"]
    assert cli("state", *thread, "--at", paused["checkpoint"]) == paused["state"]
    history = cli("history", *thread)
    ids = [each["checkpoint"] for each in history]
    assert len(set(ids)) == len(ids) == cli("threads", SAMPLES)[0]["checkpoints"]
    assert all(each["parent"] in (None, *ids[:index]) for index, each in enumerate(history))
    assert {"node": "after_sales:policy", "key": "amount"} in [w for each in history for w in each["writes"]]
    assert "amount: 640.0" in cli("state", *thread, "--branch", "main", as_json=False)
    assert "fork-2" in cli("history", *thread, as_json=False)

    assert "no checkpoint 'nope'" in cli("run", *thread, "--from", "nope", status=2)
    assert "no branch 'nope'" in cli("state", *thread, "--branch", "nope", status=2)
    assert "no key 'amout'" in cli(
        "run", *thread, "--from", paused["checkpoint"], "--set", {"amout": 1}, status=2
    )
    assert cli("history", *thread) == history


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("run", SAMPLES, "--input", "{}"), "--graph: support_desk, tool_agent, counter"),
        (("run", SAMPLES, "--graph", "nope", "--input", "{}"), "no graph 'nope'"),
        (("run", SAMPLES), "Give --input"),
        (("run", SAMPLES, "--input", '{"a": }'), "Line 1, column 7"),
        (("run", SAMPLES, "--input", "@missing.json"), "Cannot read missing.json"),
        (("run", SAMPLES, "--thread", "t", "--answer", "yes"), "quotes"),
        (("run", SAMPLES, "--thread", "t", "--set", "{}"), "--set needs --from"),
        (("run", SAMPLES, "--thread", "t"), "no thread 't'"),
        (("threads", "nowhere"), "nowhere"),
    ],
)
def test_bad_usage_names_its_cause(cli, arguments, cause):
    assert cause in cli(*arguments, status=2)


def test_a_stopped_run_exits_with_one_and_continues(cli):
    start = ("--input", {"n": 0, "x": 5}, *case("running.counting"))
    assert cli("run", GRAPHS, "--thread", "t", *start, "--limit", 3, status=1)["state"]["n"] == 3
    assert cli("run", GRAPHS, "--thread", "t")["state"]["n"] == 5


def test_secrets_are_masked_unless_revealed_and_never_guessed(cli):
    start = ("--input", {}, *case("running.with_secret", api_key="very-private-value"))
    failed = cli("run", GRAPHS, "--thread", "t", *start, status=1)
    assert failed["error"] == f"ValueError: bad key {MASK}"
    assert cli("state", GRAPHS, "--thread", "t")["y"] == {"password": MASK}
    assert cli("state", GRAPHS, "--thread", "t", "--reveal")["y"] == {"password": "abc"}
    # A new process no longer holds the secret.
    again = subprocess.run(command("run", GRAPHS, "--thread", "t"), capture_output=True, text=True)
    assert "private" not in subprocess.check_output(command("state", GRAPHS, "--thread", "t"), text=True)
    assert (again.returncode, "configurable.api_key" in again.stderr) == (2, True)


def test_the_graphs_own_serializer_is_kept(cli, tmp_path):
    (tmp_path / "bot.py").write_text(
        "from langgraph.checkpoint.memory import InMemorySaver\n"
        "from langgraph.checkpoint.serde.encrypted import EncryptedSerializer\n"
        "from langgraph.graph import MessagesState, StateGraph\n"
        "class Reversing:\n"
        "    def encrypt(self, data): return 'reversed', data[::-1]\n"
        "    def decrypt(self, name, data): return data[::-1]\n"
        "def say(state): return print('hi') or {'messages': 'hidden ' + 'words'}\n"
        "builder = StateGraph(MessagesState).add_node(say).set_entry_point('say')\n"
        "graph = builder.compile(InMemorySaver(serde=EncryptedSerializer(Reversing())))\n"
    )
    cli("run", tmp_path / "bot.py", "--thread", "t", "--input", {})
    assert cli("state", tmp_path / "bot.py", "--thread", "t")["messages"][0]["content"] == "hidden words"
    assert not any(b"hidden words" in path.read_bytes() for path in tmp_path.rglob("*.sqlite*"))


def test_a_killed_app_takes_its_probe_along_and_the_thread_goes_on(cli, tmp_path, qtbot):
    start = ("--input", '{"n": 0, "x": 60}', "--configurable", '{"case": "running.counting", "delay": 0.05}')
    app = subprocess.Popen(command("run", GRAPHS, "--thread", "t", *start), env=os.environ)
    qtbot.waitUntil(lambda: any(each["checkpoints"] > 5 for each in cli("threads", GRAPHS)), timeout=30_000)
    assert cli("threads", GRAPHS)[0]["status"] == "running"
    probes = psutil.Process(app.pid).children()
    app.kill()
    app.wait()
    qtbot.waitUntil(lambda: not any(is_alive(each) for each in probes))
    assert cli("threads", GRAPHS)[0]["status"] == "stopped"
    assert cli("run", GRAPHS, "--thread", "t", "--configurable", {"delay": 0})["state"]["n"] == 60
    assert [each["step"] for each in cli("history", GRAPHS, "--thread", "t")] == list(range(-1, 61))
