"""A read-only connection to Postgres that is made again when it is lost, and never waited for long."""

import re
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import psycopg
from psycopg.conninfo import conninfo_to_dict

from inspector.model.errors import UserError
from inspector.stores.foreign.rows import Unreachable

T = TypeVar("T")
Connection = psycopg.Connection[Any]

_FIRST_CONNECTION_SECONDS = 10
_PATIENCE_SECONDS = 0.8
_LONGEST_QUERY_SECONDS = 30
_SETTINGS = {
    "application_name": "graph-inspector",
    "connect_timeout": "5",
    # So that a connection which a firewall has forgotten is noticed.
    "tcp_user_timeout": "2000",
    "keepalives_idle": "10",
    "keepalives_interval": "1",
    "keepalives_count": "2",
}


class PostgresLink:
    def __init__(self, url: str) -> None:
        # libpq's errors quote the URL, and it takes the rest of a password with a bare @ or / for a host.
        try:
            given = {key: str(value) for key, value in conninfo_to_dict(url).items()}
        except (psycopg.Error, UnicodeError):
            given = {}
        if not given or re.match(r"\w+://[^@/]*[@/][^?]*@|\w+://[^@/=]*/[^=]*@", url):
            raise UserError(
                "That is not a Postgres URL. Write postgresql://user:password@host:port/database,"
                " with %40 for an @ and %2F for a / in the password."
            )
        self._settings: dict[str, Any] = _SETTINGS | given
        self.target = _without_secrets(given)
        self.name = "@".join(filter(None, (given.get("dbname"), given.get("host")))) or "Postgres"
        self._connecting: Future[Connection] | None = None
        self._connection: Connection | None = self._connect(_FIRST_CONNECTION_SECONDS)

    def query(self, sql: str, parameters: Sequence[object]) -> list[Any]:
        connection = self._connection or self._connect(_PATIENCE_SECONDS)
        self._connection = None
        answer = _in_background(partial(_read, connection, sql, parameters))
        try:
            self._await(answer)
            rows = answer.result()
        except (psycopg.Error, TimeoutError, UnicodeError) as error:
            answer.add_done_callback(lambda _: connection.close())
            is_lost = connection.broken or isinstance(error, TimeoutError)
            what = "Lost the connection to" if is_lost else "Cannot read"
            raise Unreachable(f"{what} {self.target}: {_cause(error)}.") from None
        self._connection = connection
        return rows

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        if self._connecting:
            self._connecting.add_done_callback(_discard)
        self._connection = self._connecting = None

    def _await(self, answer: "Future[list[Any]]") -> None:
        """A query may take long only while the server is seen to take new connections."""
        for _ in range(round(_LONGEST_QUERY_SECONDS / _PATIENCE_SECONDS)):
            if wait([answer], _PATIENCE_SECONDS).done:
                return
            check = _in_background(self._open)
            check.add_done_callback(_discard)
            either: list[Future[Any]] = [answer, check]
            if not wait(either, _PATIENCE_SECONDS, "FIRST_COMPLETED").done:
                break
        raise TimeoutError

    def _connect(self, seconds: float) -> Connection:
        """An attempt that is still under way is left to run, and later calls do not wait for it."""
        attempt = self._connecting or _in_background(self._open)
        try:
            connection = attempt.result(0 if self._connecting else seconds)
        except (psycopg.Error, TimeoutError, UnicodeError) as error:
            self._connecting = attempt if isinstance(error, TimeoutError) else None
            raise Unreachable(f"Cannot connect to {self.target}: {_cause(error)}.") from None
        self._connecting = None
        return connection

    def _open(self) -> Connection:
        return psycopg.connect(autocommit=True, prepare_threshold=None, **self._settings)


def _read(connection: Connection, sql: str, parameters: Sequence[object]) -> list[Any]:
    # Nothing is set for the session, which a pooler may hand to the application next.
    with connection.pipeline():
        connection.execute("BEGIN READ ONLY")
        connection.execute(f"SET LOCAL statement_timeout = '{_LONGEST_QUERY_SECONDS}s'")
        connection.execute("SET LOCAL jit = off")
        cursor = connection.execute(sql.replace("?", "%s"), parameters, binary=True)
        connection.execute("ROLLBACK")
    return cursor.fetchall()


def _in_background(work: Callable[[], T]) -> "Future[T]":
    """An executor's threads would keep the program from exiting while a server is silent."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="postgres", daemon=True).start()
    return future


def _discard(attempt: "Future[Connection]") -> None:
    if attempt.exception() is None:
        attempt.result().close()


def _cause(error: Exception) -> str:
    return " ".join(str(error).partition("\n")[0].split()).rstrip(".") or "the server does not answer"


def _without_secrets(settings: dict[str, str]) -> str:
    rest = {key: value for key, value in settings.items() if not re.search("password|secret|_key$", key)}
    user, database = (quote(rest.pop(key, ""), safe="") for key in ("user", "dbname"))
    address = ""
    if re.fullmatch(r"[\w.-]+", rest.get("host", "")):
        address = rest.pop("host") + (f":{rest.pop('port')}" if "port" in rest else "")
    options = f"?{urlencode(rest, quote_via=quote)}" if rest else ""
    return f"postgresql://{user and user + '@'}{address}/{database}{options}"
