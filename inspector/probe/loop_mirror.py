"""Writes the steps of one of a program's loops to the journal: the top graph's, or one call of a subgraph."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph._internal._typing import MISSING
from langgraph.channels import UntrackedValue
from langgraph.checkpoint.base import Checkpoint
from langgraph.checkpoint.base.id import uuid6
from langgraph.pregel._algo import task_path_str
from langgraph.pregel._loop import PregelLoop
from langgraph.types import Command

from . import names
from .blobs import Write
from .checkpoints import with_counted_versions
from .journal import Journal
from .notebook import Notebook, TaskNotes
from .placing import stands_for
from .program_answers import ProgramAnswers
from .saver import BranchSaver
from .stand_ins import LenientSerializer, mark_stand_ins

# Their checkpoints only point into the saver's other rows. Both load their bare values too.
_INDIRECT = ("DeltaChannel", "TranscriptChannel")


class LoopMirror:
    def __init__(
        self,
        loop: PregelLoop,
        journal: Journal,
        serde: LenientSerializer,
        saver: BranchSaver,
        notebook: Notebook,
        answers: ProgramAnswers,
        aliases: dict[str, str],
    ) -> None:
        """`aliases` gives the journal's step for a checkpoint that a `Command` has changed."""
        self._journal = journal
        self._serde = serde
        self._saver = saver
        self._notebook = notebook
        self._answers = answers
        self._aliases = aliases
        self._namespace = "|".join(loop.checkpoint_ns)
        self._owner = names.owner_of(self._namespace)
        self._loaded = loop.checkpoint["id"]
        self._has_ticked = False
        # The journal's id of the loop's latest step.
        self.checkpoint: str | None = None
        if loop.checkpoint["channel_versions"]:
            self._take_up(loop)

    def on_input(self, loop: PregelLoop) -> None:
        given = loop.input
        if loop.is_nested or not isinstance(given, Command) or not (given.update or given.goto):
            return
        edited = [key for key, _ in given._update_as_tuples() if key in loop.channels]
        if loop.checkpoint["id"] != self._loaded:
            with self._journal.transaction():
                self._mark_edited(edited)
            return
        step = loop.checkpoint_metadata["step"]
        own = self._aliases[self._loaded] = str(uuid6(clock_seq=step))
        changes = {"id": own, "ts": datetime.now(UTC).isoformat(), "updated_channels": None}
        with self._journal.transaction():
            self._save(loop, changes, source="update", stands_for=self._loaded)
            self._mark_edited(edited)

    def on_checkpoint(self, loop: PregelLoop) -> None:
        with self._journal.transaction():
            if not loop.is_nested:
                self._journal.drop_waiting_interrupts()
            self._save(loop, {})

    def on_tasks(self, loop: PregelLoop) -> None:
        if self._has_ticked or self.checkpoint is None or not hasattr(loop, "tasks"):
            return
        self._has_ticked = True
        # Only the running graph knows an entrypoint's name.
        if loop.checkpoint_metadata.get("source") == "input":
            self._saver.amend(self.checkpoint, {}, [task.name for task in loop.tasks.values()])
        if loop.checkpoint["id"] == self._loaded:
            self._add_earlier_tasks(loop)

    def on_writes(self, loop: PregelLoop, task: str, writes: Sequence[Write]) -> None:
        if not (writes and self.checkpoint and task in getattr(loop, "tasks", ())):
            return
        kept = [write for write in writes if not isinstance(loop.specs.get(write[0]), UntrackedValue)]
        with self._journal.lock:
            self._answers.note_used(task, dict(writes).get(names.RESUME, ()))
            path = task_path_str(loop.tasks[task].path)
            self._saver.put_writes(self._config(loop), kept or [(names.NO_WRITES, None)], task, path)

    def _take_up(self, loop: PregelLoop) -> None:
        with self._journal.transaction():
            head = self._journal.head(self._namespace)
            if head and stands_for(head, self._loaded):
                self.checkpoint = self._aliases[self._loaded] = head["id"]
            elif self._journal.find(self._loaded):
                self.checkpoint = self._loaded
            else:
                self.checkpoint = head["id"] if head else None
                self._save(loop, {})
                if head and (row := self._journal.find(self._loaded)):
                    self._mark_edited(json.loads(row["changed"]))

    def _add_earlier_tasks(self, loop: PregelLoop) -> None:
        """What the program's checkpointer holds of this step, where the journal lacks it."""
        with self._journal.lock:
            row = self._journal.find(self.checkpoint)
            own = self._journal.tasks_of(row) if row and row["branch"] == self._journal.branch else []
            for task in loop.tasks.values():
                saved = {key: value for each, key, value in loop.checkpoint_pending_writes if each == task.id}
                if task.id in (each["id"] for each in own) or not (task.writes or names.INTERRUPT in saved):
                    continue
                notes = TaskNotes(names.node_id(self._owner, task.name))
                self._notebook.tasks[task.id] = notes
                if task.writes:
                    self.on_writes(loop, task.id, list(task.writes))
                elif self.checkpoint:
                    depth = len(self._namespace)
                    self._answers.add_earlier(self.checkpoint, task.id, notes.node, depth, saved)

    def _save(self, loop: PregelLoop, changes: dict[str, Any], **marks: str) -> None:
        checkpoint: Any = {**_whole(loop), **changes}
        # Other savers copy configurable values into the metadata, API keys among them.
        metadata: Any = {key: loop.checkpoint_metadata.get(key, "loop") for key in ("source", "step")} | marks
        parents = loop.checkpoint_metadata.get("parents", {})
        metadata["parents"] = {place: self._aliases.get(each, each) for place, each in parents.items()}
        before = self._serde.stand_ins
        self._saver.put(self._config(loop), checkpoint, metadata, {})
        self.checkpoint = checkpoint["id"]
        if self._serde.stand_ins != before and (row := self._journal.find(self.checkpoint)):
            mark_stand_ins(self._journal.database, row["row"])

    def _mark_edited(self, keys: list[str]) -> None:
        self._journal.database.execute(
            "UPDATE checkpoints SET edited = ? WHERE branch = ? AND id = ?",
            (json.dumps(keys), self._journal.branch, self.checkpoint),
        )

    def _config(self, loop: PregelLoop) -> RunnableConfig:
        return {
            "configurable": {
                "thread_id": "",
                "checkpoint_ns": self._namespace,
                "checkpoint_id": self.checkpoint,
                names.TASK_ID_KEY: loop.config["configurable"].get(names.TASK_ID_KEY),
            }
        }


def _whole(loop: PregelLoop) -> Checkpoint:
    """LangGraph fills in a checkpoint's values only when it is about to save it."""
    checkpoint, values = loop.checkpoint, {}
    for key in checkpoint["channel_versions"]:
        if (channel := loop.channels.get(key)) is None:
            continue
        if any(cls.__name__ in _INDIRECT for cls in type(channel).__mro__):
            values[key] = channel.get() if channel.is_available() else MISSING
        else:
            values[key] = channel.checkpoint()
    held = {key: value for key, value in values.items() if value is not MISSING}
    return with_counted_versions({**checkpoint, "channel_values": held})
