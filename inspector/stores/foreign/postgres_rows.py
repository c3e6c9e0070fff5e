"""The tables that `PostgresSaver` wrote."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from inspector.model.errors import UserError
from inspector.probe import names
from inspector.stores.foreign.postgres_link import PostgresLink
from inspector.stores.foreign.records import Blob, Place
from inspector.stores.foreign.rows import AT_PLACE, SEPARATOR, Dialect, Rows, StoredCheckpoint

_DIALECT = Dialect(
    writes="checkpoint_writes",
    value="coalesce(blob, '')",
    value_size="length(blob)",
    task_path="task_path",
    channel_size="octet_length(channel)",
    joined_channels=f"string_agg(channel, '{SEPARATOR}' ORDER BY idx)",
    metadata="convert_to(metadata::text, 'UTF8')",
    matches=f"""(strpos(lower(thread_id), lower(?)) > 0 OR thread_id IN (
        SELECT thread_id FROM checkpoint_writes JOIN (
            SELECT thread_id, min(checkpoint_id) AS checkpoint_id FROM checkpoints
            WHERE checkpoint_ns = '' GROUP BY thread_id
        ) AS firsts USING (thread_id, checkpoint_id) WHERE channel <> '{names.SENDS}'
        AND strpos(lower(encode(blob, 'escape')), lower(encode(convert_to(?, 'UTF8'), 'escape'))) > 0))""",
)

# A checkpoint, the blobs of its channels, and the Sends that older savers left among its parent's writes.
_CHECKPOINTS = f"""
SELECT column1, column2, column3, part.* FROM wanted CROSS JOIN LATERAL (
    SELECT * FROM checkpoints WHERE {AT_PLACE} LIMIT 1
) AS c CROSS JOIN LATERAL (
    SELECT 'body', '', 'json', convert_to(checkpoint::text, 'UTF8')
    UNION ALL SELECT 'value', channel, type, CASE
        WHEN ? AND length(blob) > 4096 AND channel !~ '^(join:|branch:|{names.SENDS}$)'
        THEN sha256(blob) ELSE coalesce(blob, '') END
    FROM jsonb_each_text(CASE jsonb_typeof(checkpoint -> 'channel_versions')
        WHEN 'object' THEN checkpoint -> 'channel_versions' END) AS v
    CROSS JOIN LATERAL (
        SELECT * FROM checkpoint_blobs
        WHERE thread_id = column1 AND checkpoint_ns = column2 AND channel = v.key AND version = v.value
        LIMIT 1
    ) AS b WHERE type <> 'empty'
    UNION ALL (
        SELECT 'send', channel, type, blob FROM checkpoint_writes
        WHERE checkpoint -> 'v' < '4' AND thread_id = column1 AND checkpoint_ns = column2
        AND checkpoint_id = parent_checkpoint_id AND channel = '{names.SENDS}'
        ORDER BY {{task_path}} task_id, idx
    )
) AS part"""


class PostgresRows(Rows):
    can_digest = True

    def __init__(self, url: str) -> None:
        self._link = PostgresLink(url)
        self.name, self.target, self.sql = self._link.name, self._link.target, _DIALECT
        try:
            self._check()
        except UserError:
            self.close()
            raise

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        return self._link.query(sql, parameters)

    def stamp(self) -> object:
        """Moves with any commit on the server, and reads no table."""
        return self.query("SELECT txid_current_snapshot()::text")

    def close(self) -> None:
        self._link.close()

    def _checkpoints(self, places: Sequence[Place], digested: bool) -> dict[Place, StoredCheckpoint]:
        sql = _CHECKPOINTS.format(task_path="task_path," if self.sql is _DIALECT else "")
        found: dict[Place, StoredCheckpoint] = {}
        # Bodies first.
        for *key, part, channel, kind, data in sorted(
            self._for_each(places, sql, digested), key=lambda row: row[3]
        ):
            place, blob = Place(*key), Blob(kind, data)
            if part == "body":
                found[place] = StoredCheckpoint(blob)
            elif part == "value":
                found[place].values[channel] = blob
            else:
                found[place].sends.append(blob)
        return found

    def _check(self) -> None:
        sql = """SELECT name || '.' || attname
            FROM unnest(ARRAY['checkpoints', 'checkpoint_blobs', 'checkpoint_writes']) AS name
            JOIN pg_attribute ON attrelid = to_regclass(name)"""
        found = {column for (column,) in self.query(sql)}
        if "checkpoints.thread_ts" in found:
            raise UserError(f"{self.target} was written before LangGraph 0.2, and cannot be opened.")
        if not {"checkpoints.checkpoint_ns", "checkpoint_blobs.version", "checkpoint_writes.idx"} <= found:
            raise UserError(
                f"{self.target} is not a checkpoint store: it lacks the tables of PostgresSaver."
                " For tables in another schema, add options=-csearch_path%3DSCHEMA to the URL's query."
            )
        if "checkpoint_writes.task_path" not in found:
            self.sql = replace(_DIALECT, task_path="''")
