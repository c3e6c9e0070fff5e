"""The one graph that a probe serves, made ready for each use without touching the user's object."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Any

import langsmith
from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.pregel import Pregel
from langgraph.runtime import Runtime
from langgraph.store.base import BaseStore
from pydantic import BaseModel, TypeAdapter, ValidationError

from . import names, tables
from .description import GraphRef
from .engine import Engine
from .execution_mode import needs_async
from .factories import call_factory, compiled, is_factory, unwrap
from .failures import Refusal
from .importing import resolve
from .memory import OverlayStore
from .protocol import Load, RunSettings
from .recorded_replies import Replies, replying

_POSITION_KEYS = ("checkpoint_id", "checkpoint_ns", "checkpoint_map")


@dataclass(frozen=True)
class OpenGraph:
    graph: Pregel[Any]
    serde: SerializerProtocol
    store: OverlayStore
    config: RunnableConfig
    settings: RunSettings
    engine: Engine
    is_async: bool
    replying: Callable[[Replies], AbstractContextManager[None]] = replying

    def context(self) -> Any:
        """As on an Agent Server, a run without a context gets the schema's defaults."""
        schema, given = self.graph.context_schema, self.settings.context
        if not (is_dataclass(schema) or (isinstance(schema, type) and issubclass(schema, BaseModel))):
            return given if given or schema else None
        try:
            if is_dataclass(schema):
                return schema(**given)
            return TypeAdapter(schema).validate_python(given)
        except (TypeError, ValidationError) as error:
            if not given:
                return None
            cause = error if isinstance(error, TypeError) else "{loc[0]}: {msg}".format(**error.errors()[0])
            raise Refusal(f"The context does not fit {schema.__name__}: {cause}") from None

    def invoke(self, runnable: Runnable[Any, Any], value: Any, configurable: dict[str, Any]) -> Any:
        runtime = {names.RUNTIME_KEY: Runtime(context=self.context(), store=self.store)}
        bound = (self.graph.config or {}).get("configurable", {})
        config: RunnableConfig = {
            "configurable": bound | self.config["configurable"] | runtime | configurable
        }
        return (
            self.engine.wait(runnable.ainvoke(value, config))
            if self.is_async
            else runnable.invoke(value, config)
        )


class LoadedGraph:
    def __init__(self, request: Load, engine: Engine) -> None:
        self.name = request.graph.name
        self._request = request
        self._engine = engine
        self._stores: dict[str, OverlayStore] = {}
        self._value = self._find(request)

    def _find(self, request: Load) -> Any:
        # This holds even if the project's own code loads a .env file that turns tracing on.
        langsmith.configure(enabled=request.tracing)
        value = resolve(request.graph, request.import_paths)
        return value if is_factory(value) else compiled(value, request.graph.attribute)

    def connect(self) -> sqlite3.Connection:
        return tables.connect_by_name(self._request.database)

    @contextmanager
    def open(self, thread: str = "", settings: RunSettings | None = None) -> Iterator[OpenGraph]:
        """Without settings, the graph is wanted only to be looked at."""
        given = settings or RunSettings()
        configurable = {**given.context, **given.configurable, **({"thread_id": thread} if thread else {})}
        if reserved := [key for key in configurable if key in _POSITION_KEYS or key.startswith("__pregel")]:
            raise Refusal(f"{reserved[0]} cannot be set. Select a step and replay from it instead.")
        config: RunnableConfig = {"configurable": configurable}
        with ExitStack() as stack:
            value, is_async = self._value, False
            shared = self._shared_store(stack, wanted=settings is not None)
            if is_factory(value):
                made = call_factory(value, config, shared, settings and settings.context)
                value, is_async = unwrap(made, stack, self._engine)
            graph = compiled(value, f"What {self._request.graph.attribute} returned")
            serde = getattr(graph.checkpointer, "serde", None) or self._default_serde()
            store = shared if graph.store is None else self._overlay(self.name, serde, graph.store, None)
            yield OpenGraph(graph, serde, store, config, given, self._engine, is_async or needs_async(graph))

    def _default_serde(self) -> SerializerProtocol:
        options = {key: value for key, value in self._request.serde.items() if key == "pickle_fallback"}
        return JsonPlusSerializer(**options)

    def _shared_store(self, stack: ExitStack, *, wanted: bool) -> OverlayStore:
        """The Store of langgraph.json, which the project's graphs share."""
        settings, base = self._request.store, None
        if settings.get("path") and wanted:
            base = self._import(settings["path"])
            if not isinstance(base, BaseStore):
                base = unwrap(base() if callable(base) else base, stack, self._engine)[0]
        index = dict(settings.get("index") or {})
        if wanted and ".py:" in str(index.get("embed")):
            index["embed"] = self._import(index["embed"])
        store = self._overlay("", self._default_serde(), base, index) if wanted else None
        return store or OverlayStore(
            stack.enter_context(closing(self.connect())), self._default_serde(), "", None, None
        )

    def _overlay(
        self, scope: str, serde: SerializerProtocol, base: BaseStore | None, index: Any
    ) -> OverlayStore:
        # It outlasts the run, so that items are embedded once.
        if scope not in self._stores:
            index = index or getattr(base, "index_config", None)
            self._stores[scope] = OverlayStore(self.connect(), serde, scope, base, index or None)
        self._stores[scope].base = base
        return self._stores[scope]

    def _import(self, target: str) -> Any:
        place, _, attribute = target.rpartition(":")
        path = str(Path(self._request.root, place).resolve()) if place.endswith(".py") else None
        return resolve(GraphRef(target, attribute, path, place), self._request.import_paths)
