"""LangGraph's view of one branch. Users' code still sees its own thread id."""

import asyncio
import json
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    PendingWrite,
)
from langgraph.pregel._loop import PregelLoop

from . import names
from .blobs import Serialized, Write
from .checkpoints import (
    Unstorable,
    amend_checkpoint,
    keep_exact,
    keep_exact_writes,
    load_checkpoint,
    save_checkpoint,
    serialize,
)
from .control import Stopped
from .description import START, Failure
from .display import packed_for_log
from .journal import Journal
from .notebook import Notebook, TaskNotes
from .protocol import CheckpointSaved, Event, Updated


class _NothingToSave:
    def result(self) -> None:
        pass

    def __await__(self) -> Iterator[None]:
        return iter(())


# With `durability="sync"`, a subgraph that has no checkpointer waits for a save that it never began.
PregelLoop._put_checkpoint_fut = _NothingToSave()  # type: ignore[assignment]


class BranchSaver(BaseCheckpointSaver[int]):
    def __init__(
        self,
        journal: Journal,
        notebook: Notebook,
        loops: Mapping[str, PregelLoop],
        send: Callable[[Event], None],
        describe: Callable[[BaseException], Failure],
    ) -> None:
        super().__init__(serde=journal.serde)
        self._journal = journal
        self._notebook = notebook
        self._loops = loops
        self._send = send
        self._describe = describe
        self._early_amendments: dict[str, tuple[dict[str, Serialized], Sequence[str]]] = {}
        # What existed before this run: the checkpoints it took up, and their finished tasks.
        self.resumed: set[str] = set()
        self.finished_tasks: set[str] = set()
        self.unstorable: list[Unstorable] = []

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        configurable = config["configurable"]
        with self._journal.lock:
            if wanted := configurable.get("checkpoint_id"):
                row = self._journal.find(wanted)
            elif row := self._journal.head(configurable.get("checkpoint_ns", "")):
                self.resumed.add(row["id"])
                if row["host_checkpoint"] not in (None, *configurable.get("checkpoint_map", {}).values()):
                    # A subgraph that keeps its state would "resume" its previous call and ignore its input.
                    configurable.pop(names.RESUMING_KEY, None)
            return self._tuple(row, configurable["thread_id"]) if row else None

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        newest = before["configurable"]["checkpoint_id"] if before else None
        saved = self.get_tuple(config) if config else None
        while saved and limit != 0:
            if (not newest or saved.checkpoint["id"] < newest) and (
                filter or {}
            ).items() <= saved.metadata.items():
                yield saved
                limit = limit and limit - 1
            saved = self.get_tuple(saved.parent_config) if saved.parent_config else None

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        # Unlike LangGraph's savers, this one does not copy configurable values, API keys among them.
        configurable = config["configurable"]
        namespace = configurable.get("checkpoint_ns", "")
        values = dict(checkpoint["channel_values"])
        for key, value in self._notebook.starting_values.get(names.owner_of(namespace), {}).items():
            values.setdefault(key, value)
        if loop := self._loops.get(namespace):
            metadata = {**metadata, names.LAST_STEP: loop.stop}  # type: ignore[misc]
        if metadata["source"] == "loop" and not namespace:
            # Nothing is under way. LangGraph's set, too, would grow for as long as the run lasts.
            self._notebook.tasks.clear()
            getattr(loop, "_written_task_ids", set()).clear()
        with self._journal.transaction():
            save_checkpoint(
                self._journal,
                {**checkpoint, "channel_values": values},
                metadata,
                namespace=namespace,
                parent=configurable.get("checkpoint_id"),
                host_task=configurable.get(names.TASK_ID_KEY),
            )
            if early := self._early_amendments.pop(checkpoint["id"], None):
                self._amend(checkpoint["id"], *early)
        self._send(CheckpointSaved(checkpoint["id"], names.owner_of(namespace), metadata["step"]))
        return _config(configurable["thread_id"], namespace, checkpoint["id"])

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[Write], task_id: str, task_path: str = ""
    ) -> None:
        namespace, checkpoint = (config["configurable"][key] for key in ("checkpoint_ns", "checkpoint_id"))
        owner = names.owner_of(namespace)
        name = names.pulled_node(task_path)
        notes = self._notebook.tasks.get(task_id) or TaskNotes(names.node_id(owner, name) if name else "")
        if notes.node == START:
            notes.dropped = self._notebook.dropped_input
        channels = dict(writes)
        error = None if names.HANDLED_ERROR in channels else channels.get(names.ERROR)
        if isinstance(error, Stopped | asyncio.CancelledError):
            return
        try:
            stored = [(key, serialize(self._journal, key, value, notes.node)) for key, value in writes]
        except Unstorable as unstorable:
            self.unstorable.append(unstorable)
            self._add_failure(checkpoint, task_id, task_path, notes, unstorable)
            raise
        if error is not None:
            # A node whose router failed has writes too. Keeping them would make a retry skip the router.
            self._add_failure(checkpoint, task_id, task_path, notes, error)
            return
        with self._journal.transaction():
            if names.INTERRUPT in channels:
                self._journal.add_task(checkpoint, task_id, notes, "waiting", path=task_path)
                depth = len(namespace) * 1000 + task_path.count(names.PUSH)
                for interrupt in channels[names.INTERRUPT]:
                    self._journal.add_interrupt(checkpoint, task_id, notes.node, depth, interrupt)
                return
            handled = self._describe(channels[names.ERROR]) if names.ERROR in channels else None
            row = self._journal.add_task(
                checkpoint,
                task_id,
                notes,
                "done",
                path=task_path,
                writes=stored,
                routes=names.routes(owner, writes),
                failure=handled,
            )
            keep_exact_writes(self._journal, row, writes, stored, notes.node)
        self._notebook.tasks.pop(task_id, None)
        update = tuple((key, packed_for_log(value)) for key, value in stored if names.is_state(key))
        self._send(Updated(task_id, notes.node, update))

    def add_handover(self, checkpoint: str, task: str) -> None:
        """LangGraph saves nothing of a task that leaves its subgraph with `Command.PARENT`."""
        with self._journal.transaction():
            self._journal.add_task(checkpoint, task, self._notebook.tasks[task], "left")

    def amend(self, checkpoint: str, values: Mapping[str, Any], scheduled: Sequence[str]) -> None:
        stored = {key: serialize(self._journal, key, value) for key, value in values.items()}
        with self._journal.transaction():
            self._amend(checkpoint, stored, scheduled)
            if self._journal.exact.has_any:
                keep_exact(self._journal, checkpoint, values)

    # A local commit takes less time than handing it to a thread would.
    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return self.get_tuple(config)

    async def alist(self, config: RunnableConfig | None, **options: Any) -> AsyncIterator[CheckpointTuple]:
        for saved in self.list(config, **options):
            yield saved

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return self.put(config, checkpoint, metadata, new_versions)

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[Write], task_id: str, task_path: str = ""
    ) -> None:
        self.put_writes(config, writes, task_id, task_path)

    def _amend(self, checkpoint: str, values: dict[str, Serialized], scheduled: Sequence[str]) -> None:
        if row := self._journal.find(checkpoint):
            amend_checkpoint(self._journal, row, values, scheduled)
        else:
            # LangGraph saves an input's checkpoint in the background.
            self._early_amendments[checkpoint] = values, scheduled

    def _add_failure(
        self, checkpoint: str, task: str, path: str, notes: TaskNotes, error: BaseException
    ) -> None:
        with self._journal.transaction():
            self._journal.add_task(
                checkpoint, task, notes, "failed", path=path, failure=self._describe(error)
            )

    def _tuple(self, row: sqlite3.Row, thread: str) -> CheckpointTuple:
        finished = {task["id"]: task["writes"] for task in self._journal.tasks_of(row) if task["writes"]}
        self.finished_tasks.update(finished)
        pending: list[PendingWrite] = [
            (task, *write) for task, blob in finished.items() for write in self._journal.load_writes(blob)
        ]
        # Answers reach their tasks as saved writes, so `None`, `False` and `{}` arrive as they were given.
        answers = self._journal.answers_at(row)
        pending += [(task, names.RESUME, given) for task, given in answers.items() if task not in finished]
        return CheckpointTuple(
            _config(thread, row["namespace"], row["id"]),
            load_checkpoint(self._journal, row),
            json.loads(row["metadata"]),
            _config(thread, row["namespace"], row["parent"]) if row["parent"] else None,
            pending,
        )


def _config(thread: str, namespace: str, checkpoint: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread, "checkpoint_ns": namespace, "checkpoint_id": checkpoint}}
