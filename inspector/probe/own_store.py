"""An application's own checkpoint store: finding it from the graph, and writing an answer there."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import wraps
from typing import Any
from urllib.parse import quote

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.pregel import Pregel
from langgraph.runtime import Runtime
from langgraph.types import Command

from . import names
from .control import RunControl
from .failures import Refusal, describe_failure
from .gate import Gate
from .loaded_graph import OpenGraph
from .notebook import Notebook
from .protocol import AnswerInStore, Event, Run, RunEnded
from .recorder import Recorder
from .vetting import VettedSerializer

_MOVED_ON = "The thread has moved on in the store since it was read, so nothing was written."


def store_of(graph: Pregel[Any]) -> str | None:
    """As a target that can be opened."""
    connection = getattr(graph.checkpointer, "conn", None)
    with suppress(Exception):
        if isinstance(connection, sqlite3.Connection):
            return connection.execute("PRAGMA database_list").fetchone()[2] or None
        if str(address := getattr(connection, "conninfo", "")).startswith("postgres"):
            return str(address)
        if info := getattr(connection, "info", None):
            user, password, host, name = (
                quote(each, safe="") for each in (info.user, info.password, info.host, info.dbname)
            )
            return f"postgresql://{user}{password and ':' + password}@{host}:{info.port}/{name}"
    return None


def answer_in_store(
    request: Run, answer: AnswerInStore, opened: OpenGraph, control: RunControl, send: Callable[[Event], None]
) -> RunEnded:
    """Resumes the thread as its application would, with the graph's own Store too."""
    gate = Gate(control, _Unrecorded())
    recorder = Recorder(Notebook(opened.graph, None), control, send, lambda namespace, task: None)
    config: RunnableConfig = {
        "configurable": {
            **opened.config["configurable"],
            names.STREAM_KEY: gate.stream,
            names.RUNTIME_KEY: Runtime(),
        },
        "callbacks": [recorder],
    }
    with _saver(answer.store, VettedSerializer(opened.serde, opened.graph)) as saver:
        head = saver.get_tuple({"configurable": {"thread_id": request.thread, "checkpoint_ns": ""}})
        if head is None or head.checkpoint["id"] != answer.head:
            raise Refusal(_MOVED_ON)
        graph = opened.graph.copy({"checkpointer": saver, "store": opened.store.base or opened.store})
        now = graph.get_state({"configurable": {"thread_id": request.thread}})
        if answer.interrupt not in [
            each.id for task in now.tasks if task.result is None for each in task.interrupts
        ]:
            raise Refusal(_MOVED_ON if now.interrupts else "This graph does not wait at that interrupt.")
        given: Any = Command(resume={answer.interrupt: answer.value})
        options: dict[str, Any] = {"context": opened.context(), "durability": "sync"}
        try:
            if opened.is_async:
                opened.engine.wait_stoppably(graph.ainvoke(given, config, **options), control)
            else:
                graph.invoke(given, config, **options)
        except BaseException as error:
            return (
                RunEnded("stopped", "user")
                if control.stopping
                else RunEnded("failed", failure=describe_failure(error, request.secrets))
            )
        if gate.reason:
            return RunEnded("stopped", gate.reason)
        after = graph.get_state({"configurable": {"thread_id": request.thread}})
        return (
            RunEnded("paused", "interrupt" if after.interrupts else "breakpoint")
            if after.tasks
            else RunEnded("finished")
        )


class _Unrecorded:
    resumed: frozenset[str] = frozenset()
    finished_tasks: frozenset[str] = frozenset()

    def amend(self, *_: Any) -> None:
        pass


@contextmanager
def _saver(store: str, serde: VettedSerializer) -> Iterator[BaseCheckpointSaver[Any]]:
    """The project's own saver package writes the rows, so that they are what its application expects."""
    connection: Any
    if store.startswith(("postgresql://", "postgres://")):
        from langgraph.checkpoint.postgres import PostgresSaver
        from psycopg import connect
        from psycopg.rows import dict_row

        cls: Any = PostgresSaver
        connection = connect(store, autocommit=True, prepare_threshold=None, row_factory=dict_row)
    else:
        from langgraph.checkpoint.sqlite import SqliteSaver

        cls, connection = SqliteSaver, sqlite3.connect(store, check_same_thread=False)
    with closing(connection):
        saver = cls(connection, serde=serde)
        for name in ("get_tuple", "put", "put_writes", "get_delta_channel_history"):
            if hasattr(saver, name):
                setattr(saver, f"a{name}", _in_a_thread(getattr(saver, name)))
        yield saver


def _in_a_thread(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    async def call(*arguments: Any, **options: Any) -> Any:
        return await asyncio.to_thread(method, *arguments, **options)

    return call
