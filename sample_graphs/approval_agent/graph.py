"""`create_agent` with a person's approval before its one destructive tool.

The drive is a listing in drive.json, and what was deleted is kept in the state, so no real file is at risk.
"""

import operator
from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated, Any, NotRequired

from langchain.agents import AgentState, create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.agents.middleware.types import OmitFromInput
from langchain.tools import ToolRuntime, tool
from langchain_core.messages import AnyMessage, ToolMessage
from langchain_core.runnables import RunnableConfig
from langgraph.graph import add_messages
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command
from pydantic import Field, TypeAdapter

from approval_agent import script
from shared.model_choice import Context, chat_model, context_of

MEGABYTES = TypeAdapter(dict[str, int]).validate_json(Path(__file__).with_name("drive.json").read_bytes())
PROMPT = "You tidy a shared drive. List files before you delete them, and never retry a refused deletion."
EXAMPLES = ["Delete the old .bak files.", "Which files are left?"]


class State(AgentState[Any]):
    # Repeated only to offer examples. The reducer must come last in Annotated.
    messages: Annotated[list[AnyMessage], Field(examples=EXAMPLES), add_messages]
    deleted: NotRequired[Annotated[list[str], OmitFromInput, operator.add]]


def remaining(state: State) -> dict[str, int]:
    return {name: size for name, size in MEGABYTES.items() if name not in state.get("deleted", [])}


@tool
def list_files(pattern: str, runtime: ToolRuntime[Context, State]) -> str:
    """List the files that match a pattern, such as *.pdf."""
    files = remaining(runtime.state)
    return (
        "\n".join(f"- {name} ({files[name]} MB)" for name in files if fnmatch(name, pattern)) or "None match."
    )


@tool
def delete_file(name: str, runtime: ToolRuntime[Context, State]) -> Command[Any] | str:
    """Delete a file for good."""
    if name not in remaining(runtime.state):
        return f"There is no {name}."
    result = ToolMessage(f"Deleted {name}, freeing {MEGABYTES[name]} MB.", tool_call_id=runtime.tool_call_id)
    return Command(update={"deleted": [name], "messages": [result]})


def make_graph(config: RunnableConfig) -> CompiledStateGraph[Any, Context, Any, Any]:
    """A factory, since an agent is given its model when it is made."""
    return create_agent(
        chat_model(context_of(config), script.respond),
        tools=[list_files, delete_file],
        system_prompt=PROMPT,
        middleware=[HumanInTheLoopMiddleware[Any, Context, Any]({"delete_file": True})],
        state_schema=State,
        context_schema=Context,
        name="approval_agent",
    )
