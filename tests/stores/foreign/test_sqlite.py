import json
import os
import pickle
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path, PureWindowsPath

import ormsgpack
import pytest
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.sqlite import SqliteStore

from inspector.model.errors import UserError
from inspector.model.values import Unreadable, type_name
from inspector.stores.foreign.opening import is_store, open_store
from inspector.stores.foreign.sqlite_rows import uri_of
from tests.support.stored_threads import GIVEN, THREADS, chain, config_of, first, second
from tests.support.stored_views import View, check_thread


def run(saver, thread="straight"):
    chain(first, second).compile(saver).invoke(GIVEN, config_of(thread))


def files_in(folder):
    """The -shm file is an index that every reader takes part in."""
    return {each.name: each.name.endswith("-shm") or each.read_bytes() for each in folder.iterdir()}


@pytest.fixture(params=[("",), ("", "-wal"), ("", "-wal", "-shm")], ids=["closed", "log", "crashed"])
def left_behind(request, tmp_path):
    """Not under pytest's own folder, which other users cannot enter."""
    with tempfile.TemporaryDirectory() as folder:
        with SqliteSaver.from_conn_string(str(tmp_path / "app.db")) as saver:
            run(saver)
            if len(request.param) == 1:
                saver.conn.close()
            for end in request.param:
                shutil.copyfile(tmp_path / f"app.db{end}", Path(folder, f"app.db{end}"))
        yield Path(folder)


def test_reading_changes_no_byte_and_leaves_no_file(left_behind):
    before = files_in(left_behind)
    with closing(open_store(str(left_behind / "app.db"))) as store:
        check_thread(store, "straight", THREADS["straight"])
        assert (store.inbox(), store.has_changed(), store.name) == ([], False, "app.db")
    assert files_in(left_behind) == before


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_read_only_folder(left_behind):
    for each in left_behind.iterdir():
        each.chmod(0o444)
    left_behind.chmod(0o555)
    script = """
import os, sys, inspector.stores.foreign.store, inspector.stores.foreign.sqlite_rows
from inspector.stores.foreign.opening import open_store
if os.geteuid() == 0:
    os.setuid(65534)
assert not os.access(os.path.dirname(sys.argv[1]), os.W_OK)
print(open_store(sys.argv[1]).threads()[0].checkpoints)
"""
    assert subprocess.check_output([sys.executable, "-c", script, left_behind / "app.db"]) == b"4\n"


def test_an_application_that_comes_and_goes_is_followed(tmp_path):
    path = tmp_path / "app.db"
    with SqliteSaver.from_conn_string(str(path)) as saver:
        saver.setup()
    with SqliteStore.from_conn_string(str(path)) as memory:
        memory.setup()
    with closing(open_store(str(path))) as store:
        assert store.threads() == []
        for number in (1, 2):
            with SqliteSaver.from_conn_string(str(path)) as saver:
                run(saver, str(number))
                assert (store.has_changed(), store.has_changed()) == (True, False)
                assert len(store.threads()) == number
            assert [each.name for each in tmp_path.iterdir()] == ["app.db"]

        path.rename(tmp_path / "away.db")
        assert store.has_changed()
        assert "app.db" in store.problem
        assert len(store.threads()) == 2
        (tmp_path / "away.db").rename(path)
        assert (store.has_changed(), store.problem) == (True, None)


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ("CREATE TABLE orders (id)", "not a checkpoint store"),
        ("CREATE TABLE checkpoints (name, epoch)", "not a checkpoint store"),
        ("CREATE TABLE checkpoints (thread_id, thread_ts, parent_ts, checkpoint)", "before LangGraph 0.2"),
    ],
)
def test_other_databases_are_refused_with_the_cause(tmp_path, schema, cause):
    with closing(sqlite3.connect(tmp_path / "other.db")) as database:
        database.execute(schema)
    with pytest.raises(UserError, match=cause):
        open_store(str(tmp_path / "other.db"))


def test_other_files_are_refused_and_projects_are_not_stores(tmp_path):
    for name in ("notes.txt", "graph.py", "langgraph.json"):
        (tmp_path / name).write_text("Not a database at all. " * 20)
    assert [each.name for each in tmp_path.iterdir() if is_store(str(each))] == ["notes.txt"]
    assert not any(map(is_store, (str(tmp_path), "package.module:graph", "x" * 5000, "a\0")))
    with pytest.raises(UserError, match="not a checkpoint store"):
        open_store(str(tmp_path / "notes.txt"))
    with pytest.raises(UserError, match="No such file"):
        open_store(str(tmp_path / "missing.db"))
    assert not (tmp_path / "missing.db").exists()


def test_nothing_in_a_file_is_called_and_json_may_mix_with_msgpack(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    path = str(tmp_path / "app.db")
    with SqliteSaver.from_conn_string(path) as saver:
        run(saver)
        stored = saver.conn.execute("SELECT checkpoint_id, checkpoint FROM checkpoints ORDER BY 1").fetchall()
        bodies = [ormsgpack.unpackb(body) for _, body in stored]
        call = {"lc": 2, "type": "constructor", "id": ["os", "mkdir"], "args": [str(tmp_path / "ran")]}
        bodies[2]["channel_values"]["x"] = call
        bodies[3]["channel_values"]["x"] = ormsgpack.Ext(0, ormsgpack.packb(["os", "mkdir", *call["args"]]))
        blobs = (
            ("pickle", pickle.dumps(Trap())),
            ("json", json.dumps(bodies[2])),
            ("msgpack", ormsgpack.packb(bodies[3])),
        )
        for (checkpoint, _), blob in zip(stored[1:], blobs, strict=True):
            sql = "UPDATE checkpoints SET type = ?, checkpoint = ? WHERE checkpoint_id = ?"
            saver.conn.execute(sql, (*blob, checkpoint))
        saver.conn.commit()
    with closing(open_store(path)) as store:
        pickled, *others = (store.state(step)["x"] for step in View(store, "straight").path.steps)
    assert isinstance(pickled, Unreadable)
    assert list(map(type_name, others)) == ["mkdir", "mkdir"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"C:\my data\a#.db", "file:///C:/my%20data/a%23.db"),
        (r"\\server\share\a.db", "file:////server/share/a.db"),
    ],
)
def test_windows_paths_become_uris_without_a_host(path, uri):
    assert uri_of(PureWindowsPath(path)) == uri
