import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psycopg
import pytest
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver

from inspector.stores.foreign.opening import open_store
from tests.support import stored_threads
from tests.support.postgres import require, running_postgres

pytest.register_assert_rewrite("tests.support.stored_views")


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@contextmanager
def saver_of(target):
    if target.startswith("postgresql:"):
        with PostgresSaver.from_conn_string(target) as saver:
            saver.setup()
            yield saver
    else:
        with SqliteSaver.from_conn_string(target) as saver:
            saver.setup()
            saver.conn.execute("PRAGMA synchronous = OFF")
            yield saver


def new_target(request, folder):
    if request.param == "postgres":
        return request.getfixturevalue("postgres").new_database()
    return str(folder / ("threads #1%20.db" if sys.platform == "win32" else "threads #1?.db"))


@pytest.fixture(scope="session", params=["sqlite", "postgres", "1.0", "0.6", "0.2"])
def filled(request, tmp_path_factory):
    """`stored_threads` in each store, and in the files of earlier releases of LangGraph."""
    target = new_target(request, tmp_path_factory.mktemp("filled"))
    if request.param[0].isdigit():
        python = "Scripts/python.exe" if sys.platform == "win32" else "bin/python"
        python = Path(__file__).parents[3] / f".venv-saver-{request.param}" / python
        require(python.exists(), f"LangGraph {request.param} is not installed; `make test` installs it")
        subprocess.run([python, "-I", "-Wignore", stored_threads.__file__, target], check=True)
    else:
        with saver_of(target) as saver:
            stored_threads.fill(saver)
    with closing(open_store(target)) as store:
        store.written_by, store.address = request.param, target
        yield store


class Application:
    """Writes to a store that a test has open."""

    def __init__(self, target, saver):
        self.target, self.saver = target, saver
        self.is_sqlite = isinstance(saver, SqliteSaver)
        self.writes = "writes" if self.is_sqlite else "checkpoint_writes"
        self.store = open_store(target)

    def run(self, builder, *inputs, thread="t", **options):
        graph = builder.compile(self.saver) if hasattr(builder, "compile") else builder
        for given in inputs or [stored_threads.GIVEN]:
            graph.invoke(given, stored_threads.config_of(thread), **options)
        return graph

    def execute(self, sql, *parameters):
        connect = sqlite3.connect if self.is_sqlite else psycopg.connect
        with closing(connect(self.target)) as connection:
            connection.execute(sql if self.is_sqlite else sql.replace("?", "%s"), parameters)
            connection.commit()


@pytest.fixture(params=["sqlite", "postgres"])
def app(request, tmp_path):
    target = new_target(request, tmp_path)
    with ExitStack() as stack:
        application = Application(target, stack.enter_context(saver_of(target)))
        stack.callback(application.store.close)
        yield application
