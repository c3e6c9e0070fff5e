"""Each pitfall is a factory that builds its broken form, or its fixed one if the run's context says so."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

from langchain_core.runnables import RunnableConfig
from langgraph.graph.state import CompiledStateGraph
from pydantic import Field

Graph: TypeAlias = CompiledStateGraph[Any, Any, Any, Any]


@dataclass
class Switch:
    fixed: Annotated[bool, Field(description="Run the fixed code")] = False


def is_fixed(config: RunnableConfig) -> bool:
    return bool(config.get("configurable", {}).get("fixed"))
