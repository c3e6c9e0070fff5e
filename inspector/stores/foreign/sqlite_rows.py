"""A file that `SqliteSaver` wrote. Neither it nor its folder is changed."""

import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

from inspector.model.errors import UserError
from inspector.probe import names
from inspector.stores.foreign.records import Blob, Place
from inspector.stores.foreign.rows import AT_PLACE, SEPARATOR, Dialect, Rows, StoredCheckpoint, Unreachable

_DIALECT = Dialect(
    writes="writes",
    value="CAST(coalesce(value, '') AS BLOB)",
    value_size="length(value)",
    task_path="task_path",
    channel_size="length(CAST(channel AS BLOB))",
    joined_channels=f"group_concat(channel, '{SEPARATOR}')",
    metadata="CAST(coalesce(metadata, '') AS BLOB)",
    matches=f"""(holds(CAST(thread_id AS BLOB), ?) OR EXISTS (
        SELECT 1 FROM writes AS w WHERE w.thread_id = t.thread_id AND checkpoint_ns = ''
        AND checkpoint_id = (
            SELECT min(checkpoint_id) FROM checkpoints WHERE thread_id = t.thread_id AND checkpoint_ns = ''
        ) AND channel <> '{names.SENDS}' AND holds(CAST(value AS BLOB), ?)))""",
)
_COLUMNS = {
    "checkpoints": {"checkpoint_ns", "checkpoint_id", "parent_checkpoint_id", "type", "checkpoint"},
    "writes": {"checkpoint_ns", "checkpoint_id", "task_id", "idx", "channel", "type", "value"},
}


class SqliteRows(Rows):
    def __init__(self, path: Path) -> None:
        self.name, self.target, self.sql = path.name, str(path), _DIALECT
        self._path = path
        self._log, self._shared = (path.with_name(path.name + end) for end in ("-wal", "-shm"))
        self._connection: sqlite3.Connection | None = None
        self._copy: TemporaryDirectory[str] | None = None
        self._copied: object = None
        try:
            self._check()
        except UserError:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[None]:
        if self._connection:
            yield
            return
        # A connection that stayed open would keep the application from folding its log away when it exits.
        try:
            with closing(sqlite3.connect(self._address(), uri=True, timeout=1)) as self._connection:
                self._connection.create_function("holds", 2, _holds, deterministic=True)
                self._connection.execute("BEGIN")
                yield
        except (sqlite3.Error, OSError, UnicodeError) as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_NOTADB":
                raise Unreachable(f"{self.target} is not a checkpoint store, or any SQLite file.") from None
            raise Unreachable(f"Cannot read {self.target}: {getattr(error, 'strerror', error)}.") from None
        finally:
            self._connection = None

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self.reading():
            assert self._connection
            return self._connection.execute(sql, parameters).fetchall()

    def stamp(self) -> object:
        with self.reading():
            # The log is written a moment before its content can be read, so file times are not enough.
            newest = self.query("SELECT (SELECT max(rowid) FROM checkpoints), max(rowid) FROM writes")
            if self.sql is not _DIALECT and "task_path" in self._columns("writes"):
                self.sql = _DIALECT
            return newest, self._files()

    def close(self) -> None:
        if self._copy:
            self._copy.cleanup()
        self._copy = self._copied = None

    def _checkpoints(self, places: Sequence[Place], digested: bool) -> dict[Place, StoredCheckpoint]:
        sql = f"""
            SELECT column1, column2, column3, coalesce(type, 'nothing'),
                CAST(coalesce(checkpoint, '') AS BLOB)
            FROM wanted CROSS JOIN checkpoints WHERE {AT_PLACE}"""
        return {
            Place(thread, namespace, checkpoint): StoredCheckpoint(Blob(kind, data))
            for thread, namespace, checkpoint, kind, data in self._for_each(places, sql)
        }

    def _check(self) -> None:
        with self.reading():
            found = {table: self._columns(table) for table in _COLUMNS}
        if "thread_ts" in found["checkpoints"]:
            raise UserError(f"{self.target} was written before LangGraph 0.2, and cannot be opened.")
        if not all(needed <= found[table] for table, needed in _COLUMNS.items()):
            raise UserError(f"{self.target} is not a checkpoint store: it lacks the tables of SqliteSaver.")
        if "task_path" not in found["writes"]:
            self.sql = replace(_DIALECT, task_path="''")

    def _columns(self, table: str) -> set[str]:
        return {name for (name,) in self.query("SELECT name FROM pragma_table_info(?)", [table])}

    def _files(self) -> list[tuple[int, int]]:
        files = [self._path, self._log] if self._log.exists() else [self._path]
        return [(each.st_mtime_ns, each.st_size) for each in map(Path.stat, files)]

    def _address(self) -> str:
        """Even a read-only connection creates whichever of the -wal and -shm files is missing."""
        files = self._files()
        if len(files) > 1 and self._shared.exists():
            return f"{uri_of(self._path)}?mode=ro"
        if len(files) == 1 or not files[1][1]:
            return f"{uri_of(self._path)}?immutable=1"
        # A log without its index: the files were copied here, and no application has them open.
        if self._copy is None or files != self._copied:
            self.close()
            self._copy = TemporaryDirectory(prefix="graph-inspector-")
            for each in (self._path, self._log):
                shutil.copyfile(each, Path(self._copy.name, each.name))
            self._copied = files
        return f"{uri_of(Path(self._copy.name, self._path.name))}?mode=ro"


def uri_of(path: PurePath) -> str:
    """SQLite refuses a URI with a host, so the server of a Windows share goes into the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _holds(data: bytes | None, text: str) -> bool:
    return text.casefold() in (data or b"").decode(errors="replace").casefold()
