"""From whatever a project names (a graph, a builder or a factory) to a compiled graph."""

import inspect
import re
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AbstractContextManager, ExitStack
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel
from langgraph.store.base import BaseStore

from .engine import Engine
from .failures import Refusal

# A builder function that wants a model, say, must be refused rather than handed the config.
_CONFIG_NAME = re.compile(r"conf|cfg|^_|^c$")
_CONFIG_TYPE = re.compile(r"\b(dict|Dict|Mapping)\b")


def unwrap(value: Any, stack: ExitStack, engine: Engine) -> tuple[Any, bool]:
    """What an awaitable or a context manager gives, and whether it was async. `stack` keeps it open."""
    if inspect.isawaitable(value):
        return unwrap(engine.wait(value), stack, engine)[0], True
    if isinstance(value, AbstractAsyncContextManager):
        return stack.enter_context(engine.hold(value)), True
    if isinstance(value, AbstractContextManager):
        return stack.enter_context(value), False
    return value, False


def is_factory(value: Any) -> bool:
    return callable(value) and not isinstance(value, Pregel | StateGraph)


def call_factory(factory: Callable[..., Any], config: RunnableConfig, store: BaseStore, context: Any) -> Any:
    """`context` is None when the graph is wanted only to be drawn."""
    arguments: dict[str, Any] = {}
    for name, parameter in inspect.signature(factory).parameters.items():
        annotation = str(parameter.annotation)
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if "ServerRuntime" in annotation:
            arguments[name] = _server_runtime(factory, name, store, context)
        elif "RunnableConfig" in annotation or (name == "config" and parameter.default is None):
            arguments[name] = config
        elif parameter.default is parameter.empty:
            is_config = _CONFIG_NAME.search(name) or _CONFIG_TYPE.search(annotation)
            if not is_config or any(each is config for each in arguments.values()):
                raise Refusal(
                    f"The factory {getattr(factory, '__name__', factory)} needs an argument, {name!r}.",
                    "A factory may take nothing, a config, a ServerRuntime, or both.",
                )
            arguments[name] = config
    return factory(**arguments)


def compiled(value: Any, name: str) -> Pregel[Any]:
    if isinstance(value, StateGraph):
        return value.compile()
    if isinstance(value, Pregel):
        return value
    raise Refusal(
        f"{name} is of type {type(value).__name__}, which is not a graph.",
        "Name a compiled graph, a StateGraph, an @entrypoint, or a function that returns one.",
    )


def _server_runtime(factory: Callable[..., Any], parameter: str, store: BaseStore, context: Any) -> Any:
    from langgraph_sdk import runtime

    if context is None:
        return runtime._ReadRuntime(access_context="assistants.read", store=store)
    annotation = inspect.signature(factory, eval_str=True).parameters[parameter].annotation
    for cls in getattr(annotation, "__args__", ()):
        context = cls(**context) if isinstance(cls, type) else context
    return runtime._ExecutionRuntime(access_context="threads.create_run", store=store, context=context)
