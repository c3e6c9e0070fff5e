"""Tells stores from projects, and opens them."""

from pathlib import Path
from typing import TYPE_CHECKING

from inspector.model.errors import UserError

if TYPE_CHECKING:
    from inspector.stores.foreign.store import CheckpointStore


def is_store(target: str) -> bool:
    if _is_postgres(target):
        return True
    try:
        path = Path(target).expanduser()
        return path.suffix.lower() not in (".py", ".json") and path.is_file()
    except (OSError, RuntimeError):
        return False


def open_store(target: str) -> "CheckpointStore":
    from inspector.project.extras import install_command
    from inspector.stores.foreign.sqlite_rows import SqliteRows
    from inspector.stores.foreign.store import CheckpointStore

    if not _is_postgres(target):
        return CheckpointStore(SqliteRows(Path(target).expanduser().resolve()))
    try:
        from inspector.stores.foreign.postgres_rows import PostgresRows
    except ImportError:
        raise UserError(
            f"Postgres needs an extra. In Graph Inspector's checkout, run {install_command('postgres')}"
        ) from None
    return CheckpointStore(PostgresRows(target))


def _is_postgres(target: str) -> bool:
    return target.startswith(("postgresql://", "postgres://"))
