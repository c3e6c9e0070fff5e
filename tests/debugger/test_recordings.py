import json
import os

import pytest

from inspector.debugger.debugger import Debugger
from inspector.debugger.sharing import recorded_thread
from inspector.debugger.tracing import Tracing
from inspector.model.secrets import MASK
from inspector.model.work import finish
from inspector.stores.recordings.recording import Recording
from tests.support.driver import GRAPHS
from tests.support.recordings import content_in, everything, history_of, record


def shown(debugger):
    debugger.findings.advance()
    tracing = Tracing(debugger)
    spans = [tracing.trace.span(row) for row in tracing.outline(whole_turn=True).rows]
    return spans, debugger.findings.shown, debugger.topology(), debugger.activity(), debugger.outcome()


@pytest.mark.parametrize(
    ("case", "given"),
    [
        ("tracing.every_cause", {}),
        ("tracing.asking_inside", {}),
        ("tracing.calling", 2),
        ("running.conflict", {}),
        ("running.mutating", {"unknown": 1}),
        ("sharing.report", {}),
    ],
)
def test_a_recording_shows_what_its_thread_showed(drive, tmp_path, case, given):
    drive.start(case, given)
    recording = record(drive.debugger, path := tmp_path / "thread.graphrec")
    drive.debugger.refresh()
    thread = drive.debugger.cursor.thread
    assert recording.threads() == [thread]
    assert everything(recording, thread) == everything(drive.debugger.store, thread)
    assert [each.interrupt for each in recording.inbox()] == drive.waiting
    with Debugger(str(path)) as opened:
        opened.open_first_graph()
        opened.open_thread(*opened.catalogue.threads(opened.graph_name))
        assert shown(opened) == shown(drive.debugger)


def test_forks_inside_subgraphs_answers_notes_and_source_are_kept(drive, tmp_path):
    drive.start("asking.nested", {})
    drive.answer("first")
    drive.answer_differently(drive.history.interrupts[0], "second")
    drive.fork("m1", {"x": 5})
    thread, notes = drive.debugger.cursor.thread, {drive.step("a").id: "Look here"}
    recording = record(drive.debugger, tmp_path / "thread.graphrec", notes)
    assert len(history_of(recording, thread).branches) == 3 and recording.notes == notes
    assert everything(recording, thread) == everything(drive.debugger.store, thread)
    files = recording.code(drive.step("a").run).files
    assert recording.text(files[str(GRAPHS / "parts.py")]) == (GRAPHS / "parts.py").read_text()


def test_no_secret_is_anywhere_in_the_file_even_while_they_are_revealed(drive, tmp_path):
    secrets = [
        "from-the-settings",
        "given-as-input",
        "typed-as-a-secret",
        "in-the-source-4417",
        "sk-" + "a1" * 12,
    ]
    drive.start("sharing.leaky", {"x": {"password": secrets[1]}}, api_key=secrets[0])
    drive.answer(secrets[4])
    drive.debugger.rename_thread(drive.debugger.cursor.thread, f"About {secrets[1]}")
    drive.debugger.secrecy.reveal(True)
    try:
        recording = record(drive.debugger, tmp_path / "thread.graphrec", {"step": f"It is {secrets[2]}"})
    finally:
        drive.debugger.secrecy.reveal(False)
    text = json.dumps(content_in(tmp_path / "thread.graphrec"))
    assert [secret for secret in secrets if secret in text] == []
    assert (recording.thread.title, recording.notes) == (f"About {MASK}", {"step": f"It is {MASK}"})
    failure = history_of(recording, recording.thread).newest_branch.failure
    assert failure.summary == f"ValueError: {MASK} and {MASK} were refused"


def test_a_long_chat_stores_each_message_once(newest, tmp_path):
    messages = [os.urandom(200).hex() for _ in range(100)]
    newest.start("sharing.long_chat", {"messages": messages})
    recording = record(newest.debugger, tmp_path / "chat.graphrec")
    assert recording.state(newest.path.steps[-1])["messages"] == newest.raw_state()["messages"]
    values = json.dumps(content_in(tmp_path / "chat.graphrec")["values"])
    assert values.count(messages[0]) == 1 and len(values) < 2.5 * len("".join(messages))


def test_a_run_that_is_under_way_is_recorded_as_stopped(drive, tmp_path):
    run = drive.begin("running.stuck", {}, how="awaits")
    drive.wait(lambda: drive.history and drive.path.steps and drive.branch.status == "running")
    recording = Recording(finish(recorded_thread(drive.debugger, {})), tmp_path)
    drive.debugger.runs.stop()
    drive.finish(run)
    assert history_of(recording, recording.thread).newest_branch.status == "stopped"
