"""Runs a project's graph on one thread, with recorded replies in place of its chat models."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Self
from unittest.mock import patch

from langchain_core.runnables import RunnableConfig
from langgraph.pregel import Pregel
from langgraph.runtime import Runtime
from langgraph.types import Command, StateUpdate

from inspector.debugger.keeping.forms import comparable, in_order_sent, is_message, node_path
from inspector.model.patching import make_patch
from inspector.model.secrets import Mask
from inspector.probe import names
from inspector.probe.anatomy import graph_at
from inspector.probe.description import END, GraphRef
from inspector.probe.engine import Engine
from inspector.probe.loaded_graph import LoadedGraph, OpenGraph
from inspector.probe.patches import apply_patch
from inspector.probe.protocol import Load, RunSettings
from inspector.probe.recorded_replies import replying
from inspector.probe.typed_values import typed_edit, typed_input

from .answering import Recording
from .surroundings import surroundings
from .watching import Departure, Saver, Watcher, inert

# A project's modules outlast each test, and their async clients are bound to the first loop.
_engine = cache(Engine)


class _Project(LoadedGraph):
    def __init__(self, request: Load, stack: ExitStack) -> None:
        super().__init__(request, _engine())
        self._stack = stack

    def connect(self) -> sqlite3.Connection:
        return self._stack.enter_context(closing(super().connect()))


class Replay:
    """`send`, `answer` and `go_on` run until the graph ends or asks, and pass its static breakpoints.

    With `until` they stop before that node runs, or before its `visit`-th run from now.
    """

    def __init__(
        self,
        *,
        project: Path,
        graph: str,
        recording: Path,
        thread: str,
        import_paths: Sequence[str] = (),
        environment: Mapping[str, str | None] | None = None,
        env_file: str | None = None,
        store: dict[str, Any] | None = None,
        serde: dict[str, Any] | None = None,
    ) -> None:
        root, recorded = project.resolve(), json.loads(recording.read_text(encoding="utf-8"))
        place, _, attribute = graph.rpartition(":")
        ref = GraphRef(
            graph, attribute, str((root / place).resolve()) if place.endswith(".py") else None, place
        )
        paths = tuple(str((root / each).resolve()) for each in import_paths)
        self._load = Load(ref, str(root), paths, ":memory:", store or {}, serde or {}, tracing=False)
        self._surroundings = surroundings(root, environment or {}, env_file)
        self._thread = thread
        self._settings = RunSettings()
        self._items = recorded["store"]
        self._watcher = Watcher(most_nodes=10 * recorded["nodes"] + 500)
        self._saver = Saver(self._watcher)
        self._replies = Recording(recorded["calls"], self._watcher)
        # The values that were too long for the test's own file.
        self.expected: dict[str, Any] = recorded["expected"]
        # Each key's value as JSON, after the last call.
        self.state: dict[str, Any] = {}

    def __enter__(self) -> Self:
        with ExitStack() as stack, self._failing():
            stack.enter_context(self._surroundings)
            stack.enter_context(replying(self._replies))
            self._project = _Project(self._load, stack)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def path(self) -> list[str]:
        """The nodes that have run. One inside a subgraph is `outer:inner`, and follows `outer`."""
        return node_path(self._saver.visits())

    @property
    def waiting(self) -> list[str]:
        """The nodes that wait for an answer."""
        return sorted(self._watcher.tasks[task][0] for _, task in self._saver.asking.values())

    def use(self, context: dict[str, Any] | None = None, configurable: dict[str, Any] | None = None) -> None:
        """For all later calls."""
        self._settings = RunSettings(context or {}, configurable or {})

    def send(self, value: Any, *, until: str | None = None, visit: int = 1) -> None:
        self._saver.asking.clear()
        self._run(lambda graph: typed_input(graph, value), until, visit)

    def answer(
        self, node: str, value: Any, *, number: int = 1, until: str | None = None, visit: int = 1
    ) -> None:
        """Where several tasks of the node wait, `number` counts them in the order in which they were sent."""
        asking = self._saver.asking
        ids = {task: each for each, (_, task) in asking.items() if self._watcher.tasks[task][0] == node}
        if len(ids) < number:
            raise AssertionError(f"{node} does not wait for this answer. The path so far: {self.path}")
        asked = ids[in_order_sent(ids, self._saver.visits())[number - 1]]
        del asking[asked]
        self._run(lambda _: Command(resume={asked: value}), until, visit)

    def go_on(self, *, until: str | None = None, visit: int = 1) -> None:
        self._run(lambda _: None, until, visit)

    def edit(self, values: Mapping[str, Any], *, inside: str = "", reroute: Sequence[str] = ()) -> None:
        """Replaces whole values, whatever their reducers. The nodes in `reroute` then choose their next."""
        saver = self._saver
        namespace = max(
            (each for each in saver.heads if names.owner_of(each) == inside), key=saver.heads.__getitem__
        )
        config: RunnableConfig = {"configurable": {"thread_id": self._thread, "checkpoint_ns": namespace}}
        with self._open() as (opened, root):
            # `update_state` would pass the values through reducers, and drop what a goto has scheduled.
            saved, graph = saver.get_tuple(config), graph_at(root, inside)
            assert saved is not None and graph is not None
            held, versions = saved.checkpoint["channel_values"], saved.checkpoint["channel_versions"]
            for key, value in values.items():
                held[key] = typed_edit(graph, key, _like(value, held.get(key), key), held.get(key))
                versions[key] = saver.get_next_version(max(versions.values()), None)  # type: ignore[arg-type]
            saver.put(saved.parent_config or config, saved.checkpoint, saved.metadata, {})
            if reroute:
                runtime = Runtime(context=opened.context(), store=opened.store)
                config["configurable"] |= {**opened.config["configurable"], names.RUNTIME_KEY: runtime}
                updates = [[StateUpdate(None, node) for node in reroute]]
                if opened.is_async:
                    opened.engine.wait(root.abulk_update_state(config, updates))
                else:
                    root.bulk_update_state(config, updates)
            self._read_state(root)

    def _run(self, given: Callable[[Pregel[Any]], Any], until: str | None, visit: int) -> None:
        saver, known = self._saver, len(self._saver.scheduled)
        with self._open() as (opened, graph), _pausing(graph, until):
            value = given(graph)
            while True:
                self._invoke(opened, graph, value)
                if sum(until in nodes for nodes in list(saver.scheduled.values())[known:]) >= visit:
                    break
                if saver.asking or not self._snapshot(graph).next:
                    if until:
                        raise AssertionError(f"The graph did not come to {until}. Its path: {self.path}")
                    break
                value = None
            self._read_state(graph)

    def _invoke(self, opened: OpenGraph, graph: Pregel[Any], value: Any) -> None:
        config: RunnableConfig = {**opened.config, "callbacks": [self._watcher]}
        if opened.is_async:
            opened.engine.wait(graph.ainvoke(value, config, context=opened.context()))
        else:
            graph.invoke(value, config, context=opened.context())

    def _snapshot(self, graph: Pregel[Any]) -> Any:
        # By its id, a checkpoint comes without the writes of a step that is under way.
        place = {"thread_id": self._thread, "checkpoint_ns": "", "checkpoint_id": self._saver.heads[""]}
        return graph.get_state({"configurable": place})

    def _read_state(self, graph: Pregel[Any]) -> None:
        state, only = inert(self._snapshot(graph).values), graph.stream_channels
        if isinstance(only, str) and not (only == END and isinstance(state, dict)):
            state = {names.KEY_LABELS.get(only, only): state}
        self.state = {str(key): comparable(value, Mask(), key) for key, value in state.items()}

    @contextmanager
    def _open(self) -> Iterator[tuple[OpenGraph, Pregel[Any]]]:
        with self._failing(), self._project.open(self._thread, self._settings) as opened:
            while self._items:
                namespace, key, value = self._items.pop(0)
                opened.store.put(tuple(namespace), key, value)
            self._saver.serde = opened.serde
            yield opened, opened.graph.copy({"checkpointer": self._saver, "store": opened.store})

    @contextmanager
    def _failing(self) -> Iterator[None]:
        """The graph's own code may catch the departure, or fail of something that follows from it."""
        try:
            yield
        except (Departure, Exception, BaseExceptionGroup):
            if not self._watcher.departure:
                raise
        if self._watcher.departure:
            raise AssertionError(self._watcher.departure) from None


@contextmanager
def _pausing(root: Pregel[Any], node: str | None) -> Iterator[None]:
    """A breakpoint that is given with the call would not reach into a subgraph."""
    owner, _, name = (node or "").rpartition(":")
    graph = graph_at(root, owner) or root
    with patch.object(graph, "interrupt_before_nodes", [name] if name else graph.interrupt_before_nodes):
        yield


def _like(value: Any, old: Any, key: str) -> Any:
    """Whatever the edit left alone keeps its type."""
    before = inert(old)
    if old is None or (isinstance(before, list) and any(map(is_message, before))):
        return value
    return apply_patch(make_patch(before, value, Mask(), key), old, key)
