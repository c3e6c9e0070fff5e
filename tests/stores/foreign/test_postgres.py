import os
import sys
import time
from contextlib import closing, suppress

import psutil
import psycopg
import pytest
from langgraph.checkpoint.postgres import PostgresSaver

from inspector.model.errors import UserError
from inspector.model.values import Unreadable
from inspector.stores.foreign.opening import is_store, open_store
from inspector.stores.foreign.postgres_rows import PostgresRows
from tests.support.postgres import PASSWORD
from tests.support.stored_threads import GIVEN, THREADS, chain, config_of, first, second
from tests.support.stored_views import View, check_thread


@pytest.fixture
def url(postgres):
    url = postgres.new_database()
    with PostgresSaver.from_conn_string(url) as saver:
        saver.setup()
        chain(first, second).compile(saver).invoke(GIVEN, config_of("straight"))
    return url


def wait_until_recovered(store):
    deadline = time.monotonic() + 20
    while not (store.has_changed() and store.problem is None):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_connection_cannot_write(url):
    with closing(PostgresRows(url)) as rows, pytest.raises(UserError, match="read-only transaction"):
        rows.query("DELETE FROM checkpoints")


def test_a_reader_in_another_schema_from_before_task_paths(url):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("ALTER TABLE checkpoint_writes DROP COLUMN task_path")
        connection.execute("ALTER SCHEMA public RENAME TO agents")
        connection.execute(f"CREATE ROLE reader LOGIN PASSWORD '{PASSWORD}' IN ROLE pg_read_all_data")
    with pytest.raises(UserError, match="not a checkpoint store"):
        open_store(url)
    with closing(open_store(url.replace("app:", "reader:") + "?options=-csearch_path%3Dagents")) as store:
        check_thread(store, "straight", THREADS["straight"])
        assert store.target.endswith("?options=-csearch_path%3Dagents")


def test_passwords_are_never_shown(url, postgres):
    bare = url.replace(f":{PASSWORD}", "")
    for given in (url, f"{bare}?password={PASSWORD}", url.replace("postgresql:", "postgres:")):
        with closing(open_store(given)) as store:
            assert is_store(given)
            assert (store.target, store.name) == (bare, f"{url.rpartition('/')[2]}@127.0.0.1")
    wrong = [
        url.replace(PASSWORD, each) for each in ("sec-ret", "sec%zzret", "s@sec-ret", "1/sec-ret", "sec-ret?")
    ]
    for given in (*wrong, f"{bare}?password=sec-ret&nonsense"):
        with pytest.raises(UserError, match=r"Cannot connect|not a Postgres URL") as refusal:
            open_store(given)
        assert "sec-ret" not in str(refusal.value) and "%zz" not in str(refusal.value)


def test_the_missing_extra_is_named(url, monkeypatch):
    for module in ("postgres_rows", "postgres_link"):
        monkeypatch.delitem(sys.modules, f"inspector.stores.foreign.{module}")
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(UserError, match=r"install .*\[postgres\]"):
        open_store(url)


def test_a_lost_connection_shows_and_recovers(url, postgres):
    with closing(open_store(url)) as store:
        view, threads = View(store, "straight"), store.threads()
        postgres.stop()
        try:
            assert store.has_changed()
            assert store.problem.startswith("Lost the connection")
            assert store.threads() == threads
            view.refresh()
            assert isinstance(view.state["y"], Unreadable)
            assert PASSWORD not in store.problem
            with pytest.raises(UserError, match="Cannot connect"):
                open_store(url)
        finally:
            postgres.start()
        wait_until_recovered(store)
        view.refresh()
        assert view.state["y"] == 2


@pytest.mark.skipif(os.name != "posix", reason="needs SIGSTOP")
def test_a_silent_server_is_not_waited_for(url, postgres):
    with closing(open_store(url)) as store:
        server = psutil.Process(postgres.pid)
        server.suspend()
        processes = [server, *server.children()]
        try:
            for each in processes:
                with suppress(psutil.NoSuchProcess):
                    each.suspend()
            for _ in range(3):
                store.threads()
                assert "does not answer" in store.problem
        finally:
            for each in processes:
                with suppress(psutil.NoSuchProcess):
                    each.resume()
        wait_until_recovered(store)
        assert len(store.threads()) == 1
