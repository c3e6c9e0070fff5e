"""The window beside a program that lives, and after it."""

import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from inspector.debugger import abilities as can
from inspector.model.errors import UserError
from inspector.probe.protocol import Custom, SearchMemory
from inspector.project.program_link import Invitation
from inspector.stores.settings import recent_projects
from tests.support.strangers import strangers_at


def log(user):
    return user.debugger.store.state(user.debugger.cursor.step)["log"]


def test_the_window_and_the_program_share_a_graph(user, console, folder, join):
    console("refunds.invoke({'amount': 2}, thread('one'))['log']")
    join(folder, console)
    debugger = user.debugger
    user.wait(lambda: user.dock.card is user.dock.approval)

    # The window's answer leaves the program's own thread waiting.
    debugger.runs.answer(debugger.cursor.history.interrupts[0], "window")
    user.wait_idle()
    assert log(user)[-2:] == ["window", "shipped 4"]
    assert console("answer('one', 'program')")[-2:] == ["program", "shipped 4"]
    user.wait(lambda: len(debugger.cursor.history.branches) == 2 and not debugger.runs.active)
    assert user.titles() == ["input", "price", "enter", "greet", "approve", "review", "ship"]
    assert [each.answer for each in debugger.cursor.history.interrupts] == ["window", "program"]

    # A look at the past is not disturbed, and a fork reuses the program's model replies.
    user.click_step("price")
    console("refunds.invoke({'amount': 3}, thread('two'))['log']")
    user.wait(lambda: len(debugger.catalogue.threads("refunds")) == 2 and not debugger.runs.active)
    assert debugger.cursor.thread.id == "one" and not debugger.cursor.at_head
    debugger.preferences.set("reuse", "strict")
    debugger.replay()
    user.wait_idle()
    assert debugger.cursor.branch.reason == "interrupt"

    # Secrets and objects of the context reach a fork without being stored.
    console("till.invoke({}, context=Till('open-sesame-123', hex))")
    user.wait(lambda: debugger.graph_name == "till" and not debugger.runs.active)
    user.click_step("greet")
    debugger.replay()
    user.wait_idle()
    assert len(debugger.cursor.history.branches) == 2 and log(user)[-1] == "0xf"

    assert console.end() == 0
    user.wait(lambda: user.dock.card is user.dock.store)
    assert "can no longer be run" in user.dock.store.detail.text()
    assert log(user)[-1] == "0xf" and not can.run(debugger)


def test_runs_are_seen_live_and_outlast_the_window(user, console, folder, join):
    join(folder, console)
    debugger = user.debugger
    console("threading.Thread(target=slow.invoke, args=({'amount': 1},)).start()")
    user.wait(lambda: debugger.runs.current and debugger.runs.current.running["wait"])
    assert user.titles() == ["input", "price"]
    assert not can.stop(debugger) and not can.pause(debugger)
    with pytest.raises(UserError, match="only the program"):
        debugger.runs.stop()
    console("gate.release()")
    user.wait_idle()
    assert debugger.cursor.branch.status == "finished"

    user.act("new_thread")
    run = debugger.runs.send_input({"amount": 5})
    user.wait(lambda: run.running["wait"])
    debugger.runs.stop()
    # Requests arrive in order, so this one's reply shows that the program has the stop.
    replies = []
    runner, graph = debugger.graphs.runnable()
    runner.request(graph, SearchMemory("", 1), replies.append)
    user.wait(lambda: replies)
    console("gate.release()")
    user.wait_idle()
    assert (run.end.status, user.titles()[-1]) == ("stopped", "wait")

    user.window.show_welcome()
    assert console("gate.release() or slow.invoke({'amount': 4})['log']") == ["priced", "shipped 8"]
    assert console.end() == 0
    user.open(folder / "console.py", "slow")
    assert user.debugger.cursor.branch.status == "finished" and log(user)[-1] == "shipped 8"


def test_custom_events_reach_the_log_and_the_program(user, console, folder, join):
    join(folder, console)
    streamed = console("[each for _, each in loud.stream({}, stream_mode='custom', subgraphs=True)]")
    assert streamed == ["halfway"] * 2
    console("loud.invoke({})")

    def announced(thread):
        entries = user.debugger.log.since(0, "loud", thread.id)
        return [each.event.node for each in entries if isinstance(each.event, Custom)]

    expected = [["announce", "inner:announce"]] * 2
    user.wait(lambda: list(map(announced, user.debugger.catalogue.threads("loud"))) == expected)


def test_callers_without_the_key_get_nothing_and_do_not_keep_the_window_out(user, console, folder, join):
    with ExitStack() as stack:

        def invite_strangers_first(line):
            stack.enter_context(strangers_at(Invitation.from_line(console(line)).address))
            return console(line)

        join(folder, invite_strangers_first)
        console("threading.Thread(target=slow.invoke, args=({'amount': 1},)).start()")
        user.wait(lambda: user.debugger.runs.current and user.debugger.runs.current.running["wait"])


def test_a_short_script_leaves_its_window_open(folder, windows, qtbot):
    script = folder / "short.py"
    script.write_text(
        "import inspector, shop\n"
        "graph = inspector.watch(shop.chain(shop.price))\n"
        "print(graph.invoke({'amount': 1})['amount'], flush=True)\n"
        "input()\n"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, script], text=True, **pipes) as program:
        assert program.stdout.readline() == "2\n"
        (window,) = windows(program.pid)
        assert program.communicate("\n", timeout=30) == ("", "")
    # The window remembers a project once it shows its graph.
    qtbot.waitUntil(lambda: [each.target for each in recent_projects()] == [str(folder)], timeout=30_000)
    assert window.status() != psutil.STATUS_ZOMBIE


def test_a_window_that_comes_too_late_shows_the_last_run(user, console, folder, join):
    def invite_and_end(line):
        invitation = console(line)
        console("gate.release() or slow.invoke({'amount': 4})")
        console.end()
        return invitation

    join(folder, invite_and_end)
    user.wait(lambda: user.dock.card is user.dock.store)
    assert user.titles() == ["input", "price", "wait", "ship"]
