import gzip
import math
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langgraph.checkpoint.sqlite import SqliteSaver

from inspector.debugger.debugger import Debugger
from inspector.model.errors import UserError
from inspector.model.secrets import MASK, Mask
from inspector.model.values import Unreadable, tagged
from inspector.stores.foreign.opening import open_store
from inspector.stores.recordings import container
from inspector.stores.recordings.container import is_recording
from inspector.stores.recordings.masking import masked
from inspector.stores.recordings.recording import open_recording
from inspector.stores.recordings.value_table import TableReader, TableWriter
from tests.support.recordings import (
    VERSION_1,
    content_in,
    everything,
    history_of,
    save_recording,
    typed,
    write_content,
)
from tests.support.stored_threads import fill


def save_again(recording, path):
    history = history_of(recording, recording.thread)
    save_recording(recording, history, recording.thread, recording.description, recording.notes, Mask(), path)


def test_version_1_opens_whole():
    recording = open_recording(VERSION_1)
    [thread] = recording.threads("support_desk", "KETTLE")
    history = history_of(recording, thread)
    main, fork = (history.path(branch) for branch in history.branches)
    assert [fork.title(position) for position in range(len(fork.steps))] == [
        *("input", "intent", "enter", "order", "logistics", "policy", "after_sales", "edit", "reply")
    ]
    assert [recording.state(each.steps[-1])["amount"] for each in (main, fork)] == [640, 80]
    assert [each.answer for each in history.interrupts] == ["yes"]
    [call] = [each for each in history.calls_of(main.tasks(8)[0]) if each.kind == "model"]
    assert "640.00" in recording.call_value(call.output)["content"] and call.tokens_out
    code = recording.code(main.steps[1].run)
    intent = next(node for node in recording.description.topology.nodes if node.id == "intent")
    assert "def intent(" in recording.text(code.files[intent.source.path])
    assert recording.notes == {main.steps[1].id: "The model only classifies here."}
    assert (recording.has_journal, recording.can_edit, recording.has_changed()) == (True, False, False)
    assert recording.threads("another") == recording.threads(thread_id="another") == recording.inbox() == []


def test_a_recording_of_a_recording_is_the_same(tmp_path):
    first = open_recording(VERSION_1)
    save_again(first, tmp_path / "again.graphrec")
    assert everything(open_recording(tmp_path / "again.graphrec"), first.thread) == everything(
        first, first.thread
    )


def test_the_threads_of_a_checkpoint_file_are_recorded_as_they_show(tmp_path):
    with closing(sqlite3.connect(tmp_path / "app.sqlite", check_same_thread=False)) as database:
        fill(SqliteSaver(database))
    with closing(open_store(str(tmp_path / "app.sqlite"))) as store:
        for thread in store.threads():
            save_recording(
                store, history_of(store, thread), thread, None, {}, Mask(), tmp_path / "t.graphrec"
            )
            recording = open_recording(tmp_path / "t.graphrec")
            assert not recording.has_journal
            assert everything(recording, thread) == everything(store, thread), thread.id


def test_changes_to_its_notes_stay_out_of_the_file():
    before = VERSION_1.read_bytes()
    with Debugger(str(VERSION_1)) as debugger:
        debugger.open_first_graph()
        debugger.open_thread(*debugger.catalogue.threads(debugger.graph_name))
        [noted] = debugger.notes.of_thread()
        debugger.notes.set(noted, " ")
        debugger.notes.set("another", "Mine")
        assert debugger.notes.of_thread() == {"another": "Mine"}
    assert VERSION_1.read_bytes() == before


def test_fields_may_be_missing_unknown_or_in_any_order(tmp_path):
    content = content_in(VERSION_1)
    del content["notes"], content["description"]["keys"]
    for saved in content["tasks"]:
        saved["task"] = {"later": 1, **dict(reversed(saved["task"].items()))}
        del saved["task"]["swallowed"], saved["task"]["failure"], saved["task"]["dropped"]
    changed, original = (
        open_recording(write_content(tmp_path / "t.graphrec", content)),
        open_recording(VERSION_1),
    )
    assert everything(changed, original.thread) == everything(original, original.thread)


def altered(change):
    def write(path):
        content = content_in(VERSION_1)
        change(content)
        write_content(path, content)

    return write


def flipped(path):
    data = bytearray(VERSION_1.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("write", "complaint"),
    [
        (lambda path: None, "There is no file"),
        (lambda path: path.write_bytes(b""), "is not a Graph Inspector recording"),
        (lambda path: path.write_bytes(VERSION_1.read_bytes()[:-3]), "cut short"),
        (lambda path: path.write_bytes(b"Graph Inspector recording 2\n?"), "newer Graph Inspector.*Upgrade"),
        (lambda path: write_content(path, []), "damaged"),
        (lambda path: write_content(path, {}), "damaged"),
        (flipped, "damaged|cut short"),
        (altered(lambda content: content["thread"].update(title=5)), "damaged"),
        (altered(lambda content: content["branches"][0].update(status="odd")), "damaged"),
        (
            altered(lambda content: content["branches"][0].update(parent=content["branches"][1]["row"])),
            "damaged",
        ),
        (altered(lambda content: (step := content["steps"][1]["step"]).update(parent=step["id"])), "damaged"),
        (altered(lambda content: content["values"].append({"list": [len(content["values"])]})), "damaged"),
        (altered(lambda content: content["description"]["topology"]["nodes"].pop(1)), "damaged"),
        (altered(lambda content: content["texts"].clear()), "damaged"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, write, complaint):
    write(path := tmp_path / "bad.GRAPHREC")
    assert is_recording(str(path))
    with pytest.raises(UserError, match=complaint) as refusal:
        open_recording(path)
    assert path.name in str(refusal.value)


def test_what_is_too_large_to_open_is_not_saved_over_the_old_file(tmp_path, monkeypatch):
    recording, path = open_recording(VERSION_1), tmp_path / "large.graphrec"
    path.write_bytes(old := b"Graph Inspector recording 1\n" + gzip.compress(b" " * 5000))
    with pytest.raises(UserError, match="Cannot write"):
        save_again(recording, path / "inside.graphrec")
    monkeypatch.setattr(container, "MOST_BYTES", 4000)
    with pytest.raises(UserError, match="unpacks to more than"):
        open_recording(path)
    with pytest.raises(UserError, match="too large"):
        save_again(recording, path)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == old


_LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()
_VALUES = st.recursive(
    _LEAVES | st.builds(Unreadable, st.text()),
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text("ab") | st.integers() | st.tuples(st.integers()), inner)
        | st.builds(tagged, inner, st.text("AB"))
    ),
    max_leaves=12,
)


@settings(max_examples=40)
@given(_VALUES)
def test_values_come_back_with_their_types(value):
    table, whole = (
        TableWriter(),
        [value, 1, 1.0, True, math.nan, 0.0, -0.0, tagged([value, *range(70)], "deque")],
    )
    place = table.add(whole)
    assert typed(TableReader(masked(table.entries, Mask())).get(place)) == typed(whole)


def test_a_value_that_sharing_makes_enormous_is_not_built():
    doubled = TableReader(["text", *({"list": [place, place]} for place in range(80))])
    assert doubled.get(2) == [["text"] * 2] * 2 and isinstance(doubled.get(80), Unreadable)


def test_secrets_that_code_or_json_names_are_masked_in_text():
    text = """model(api_key="abc", name="x"); password: str = 'pw'; {"client_secret": "s"}; token = "word\""""
    assert masked(text, Mask()) == text.replace("abc", MASK).replace("pw", MASK).replace('"s"', f'"{MASK}"')
