"""The Store as an overlay: reads fall through to the graph's own, and writes stay in the workspace."""

import json
import sqlite3
import threading
import time
from collections.abc import Generator, Iterable
from datetime import UTC, datetime
from typing import Any

from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.store.base import (
    BaseStore,
    GetOp,
    IndexConfig,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)
from langgraph.store.memory import InMemoryStore

_Address = tuple[tuple[str, ...], str]
# One operation, written once for both modes: it yields what it needs of a store and is sent the results.
_Plan = Generator[tuple[BaseStore, list[Op]], list[Any], Any]
_ALL = 1_000_000


class OverlayStore(BaseStore):
    # Items never expire here, but code that gives a time to live must still run.
    supports_ttl = True

    def __init__(
        self,
        database: sqlite3.Connection,
        serde: SerializerProtocol,
        scope: str,
        base: BaseStore | None,
        index: IndexConfig | None,
    ) -> None:
        self._database = database
        self._serde = serde
        self.scope = scope
        self.base = base
        self._index = index
        self._lock = threading.Lock()
        self._last_row = 0
        # None marks a deleted item, which hides the one in the base.
        self.written: dict[_Address, Item | None] = {}
        self._plain = InMemoryStore()
        self._semantic: InMemoryStore | None = None
        self._unindexed: dict[_Address, PutOp] = {}

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        plan, results = self._plan(ops), None
        try:
            while True:
                store, needed = plan.send(results)  # type: ignore[arg-type]
                results = store.batch(needed)
        except StopIteration as done:
            return list(done.value)

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        plan, results = self._plan(ops), None
        try:
            while True:
                store, needed = plan.send(results)  # type: ignore[arg-type]
                results = await store.abatch(needed)
        except StopIteration as done:
            return list(done.value)

    def _plan(self, ops: Iterable[Op]) -> _Plan:
        results: list[Result] = []
        for op in ops:
            self._catch_up()
            if isinstance(op, PutOp):
                self._put(op)
                results.append(None)
            elif isinstance(op, GetOp):
                results.append((yield from self._get(op)))
            elif isinstance(op, SearchOp):
                results.append((yield from self._search(op)))
            else:
                results.append((yield from self._list_namespaces(op)))
        return results

    def _put(self, op: PutOp) -> None:
        old, now = self.written.get((op.namespace, op.key)), time.time()
        value = (None, None) if op.value is None else self._serde.dumps_typed(dict(op.value))
        created = old.created_at.timestamp() if old else now
        with self._lock, self._database:
            self._database.execute(
                "INSERT OR REPLACE INTO memory"
                " (scope, namespace, key, created, updated, indexed, type, value)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (self.scope, json.dumps(op.namespace), op.key, created, now, json.dumps(op.index), *value),
            )

    def _catch_up(self) -> None:
        """Takes in what this and other processes have written since."""
        with self._lock:
            query = "SELECT * FROM memory WHERE row > ? AND +scope = ? ORDER BY row"
            for row in self._database.execute(query, (self._last_row, self.scope)).fetchall():
                self._last_row = row["row"]
                address = namespace, key = tuple(json.loads(row["namespace"])), row["key"]
                value = row["type"] and self._serde.loads_typed((row["type"], row["value"]))
                created, updated = (datetime.fromtimestamp(row[each], UTC) for each in ("created", "updated"))
                item = Item(value=value, key=key, namespace=namespace, created_at=created, updated_at=updated)
                self.written[address] = None if value is None else item
                self._unindexed[address] = PutOp(namespace, key, value, json.loads(row["indexed"]))
                self._plain.batch([self._unindexed[address]])

    def _get(self, op: GetOp) -> _Plan:
        if self.base is None or (op.namespace, op.key) in self.written:
            return self.written.get((op.namespace, op.key))
        # Refreshing a time to live would write to the base.
        return (yield self.base, [op._replace(refresh_ttl=False)])[0]

    def _search(self, op: SearchOp) -> _Plan:
        wide = op._replace(offset=0, limit=op.offset + op.limit + len(self.written), refresh_ttl=False)
        local = self._plain
        if op.query and self._index:
            # Embedding can cost money, so it waits until a search needs it.
            local = self._semantic = self._semantic or InMemoryStore(index=self._index)
            pending = dict(self._unindexed)
            for put in pending.values():
                yield local, [put]
            self._unindexed = {at: put for at, put in self._unindexed.items() if pending.get(at) is not put}
        theirs = (yield self.base, [wide])[0] if self.base is not None else []
        ours = (yield local, [wide])[0] if self.written else []
        found = [item for item in theirs if (item.namespace, item.key) not in self.written]
        found += [self._with_times(item) for item in ours]
        if op.query:
            found.sort(key=lambda item: (item.score is None, -(item.score or 0)))
        return found[op.offset : op.offset + op.limit]

    def _list_namespaces(self, op: ListNamespacesOp) -> _Plan:
        found: set[tuple[str, ...]] = set()
        for store in (self._plain, self.base):
            if store is not None:
                found.update((yield store, [op._replace(offset=0, limit=_ALL)])[0])
        return sorted(found)[op.offset : op.offset + op.limit]

    def _with_times(self, found: SearchItem) -> SearchItem:
        item = self.written[found.namespace, found.key] or found
        return SearchItem(item.namespace, item.key, item.value, item.created_at, item.updated_at, found.score)
