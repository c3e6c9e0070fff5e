"""Keeps a replayed thread in memory, and notes which nodes ran and which of them wait."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import ChannelVersions, Checkpoint, CheckpointMetadata
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.errors import ParentCommand

from inspector.debugger.keeping.forms import Visit
from inspector.model.decoding import Decoder
from inspector.probe import names
from inspector.probe.stand_ins import LenientSerializer


class Departure(BaseException):
    """The run has left its recording. It is no `Exception`, so that retries and fallbacks let it pass."""


def inert(value: Any) -> Any:
    """As it would be read from a checkpoint."""
    kind, data = LenientSerializer(JsonPlusSerializer()).dumps_typed(value)
    return Decoder().decode(data, kind)


class Watcher(BaseCallbackHandler):
    run_inline = True

    def __init__(self, most_nodes: int) -> None:
        self.departure: str | None = None
        # By task id: its node, and whether a function called it.
        self.tasks: dict[str, tuple[str, bool]] = {}
        # The namespace of each task that left its subgraph with `Command.PARENT`, of which nothing is saved.
        self.left: list[str] = []
        self._namespaces: dict[UUID, str] = {}
        self._most_nodes = most_nodes

    def departed(self, reason: str) -> Departure:
        self.departure = self.departure or reason
        return Departure(reason)

    def on_chain_start(
        self, serialized: Any, inputs: Any, *, run_id: UUID, metadata: dict[str, Any] | None = None, **_: Any
    ) -> None:
        if metadata and (namespace := metadata.get("langgraph_checkpoint_ns")):
            node = names.owner_of(namespace)
            self._namespaces[run_id] = namespace
            self.tasks.setdefault(
                names.task_of(namespace), (node, names.is_called(metadata["langgraph_path"]))
            )
            if len(self.tasks) > self._most_nodes:
                raise self.departed(
                    f"The graph is still at {node} after {self._most_nodes} nodes. It seems to loop."
                )

    def on_chain_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        if isinstance(error, ParentCommand) and run_id in self._namespaces:
            self.left.append(self._namespaces[run_id])

    def on_chat_model_start(self, *_: Any, **__: Any) -> None:
        """Without this, LangChain would report chat models to `on_llm_start`."""

    def on_llm_start(self, *_: Any, **__: Any) -> None:
        raise self.departed(
            "The graph called a model that is not a chat model, for which nothing is recorded."
        )


class Saver(InMemorySaver):
    def __init__(self, watcher: Watcher) -> None:
        super().__init__()
        self._watcher = watcher
        # The nodes that each checkpoint schedules, oldest first.
        self.scheduled: dict[str, set[str]] = {}
        # The latest checkpoint of each namespace.
        self.heads: dict[str, str] = {}
        # By interrupt id: how deep the task that asks lies, and its id.
        self.asking: dict[str, tuple[tuple[int, int], str]] = {}
        self._hosts: dict[str, str | None] = {}
        self._tasks: dict[str, tuple[str, str, str]] = {}

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        namespace, values = config["configurable"]["checkpoint_ns"], checkpoint["channel_values"]
        owner = names.owner_of(namespace)
        self.scheduled[checkpoint["id"]] = {names.node_id(owner, name) for name in names.scheduled(values)}
        self.heads[namespace] = checkpoint["id"]
        # An edit is made from outside the task that its subgraph runs in.
        host = config["configurable"].get(names.TASK_ID_KEY)
        self._hosts[checkpoint["id"]] = host or self._hosts.get(
            config["configurable"].get("checkpoint_id", "")
        )
        # Every value is saved again, as in a SQLite file, so that a change in place is not lost.
        held = {key: version for key, version in checkpoint["channel_versions"].items() if key in values}
        return super().put(config, checkpoint, metadata, held | new_versions)

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        namespace = config["configurable"]["checkpoint_ns"]
        if task_path:
            self._tasks[task_id] = namespace, config["configurable"]["checkpoint_id"], task_path
        for interrupt in dict(writes).get(names.INTERRUPT, ()):
            # It reaches every task around the one that asked.
            here = (len(namespace), task_path.count(names.PUSH)), task_id
            self.asking[interrupt.id] = max(here, self.asking.get(interrupt.id, here))
        super().put_writes(config, writes, task_id, task_path)

    def visits(self) -> dict[str, Visit]:
        around = ((names.task_of(each), each.rpartition("|")[0]) for each in self._watcher.left)
        left = {task: (inner, self.heads[inner], "") for task, inner in around if inner in self.heads}
        visits = {}
        for task, (namespace, checkpoint, path) in (left | self._tasks).items():
            if task in self._watcher.tasks:
                node, is_called = self._watcher.tasks[task]
            elif name := names.pulled_node(path):
                # No callback sees a node whose result was cached.
                node, is_called = names.node_id(names.owner_of(namespace), name), False
            else:
                continue
            visits[task] = Visit(node, namespace, checkpoint, self._hosts.get(checkpoint), path, is_called)
        return visits
