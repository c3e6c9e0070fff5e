"""A swarm has no supervisor: each agent answers what it can, and hands over with `Command(goto=...)`."""

from typing import Annotated, Literal

from langchain_core.messages import AnyMessage, SystemMessage, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.graph import END, START, StateGraph, add_messages
from langgraph.runtime import Runtime
from langgraph.types import Command
from pydantic import Field
from typing_extensions import TypedDict

from shared.model_choice import Context, chat_model
from swarm import script
from swarm.tools import find_hotels, find_trains, hand_over

MOST_CALLS = 4
PROMPT = "You are the {name} agent of a travel desk. Do your part, then hand over if the other's is left."
EXAMPLES = ["I need a train to Lyon and a hotel there.", "Any hotels in Turin?", "And a train to get there?"]


class Input(TypedDict):
    # The reducer must come last in Annotated.
    messages: Annotated[list[AnyMessage], Field(examples=EXAMPLES), add_messages]


class State(Input):
    active_agent: str


def take_turn(name: str, own_tool: BaseTool, state: State, context: Context) -> tuple[list[AnyMessage], bool]:
    """What the agent said and looked up, and whether it hands over."""
    tools = {each.name: each for each in (own_tool, hand_over)}
    llm = chat_model(context, script.respond).bind_tools(list(tools.values()))
    said: list[AnyMessage] = []
    for _ in range(MOST_CALLS):
        reply = llm.invoke([SystemMessage(PROMPT.format(name=name)), *state["messages"], *said])
        said.append(reply.model_copy(update={"name": name}))
        for call in reply.tool_calls:
            # A model may try the other agent's tool, having seen it in the conversation.
            refusal = ToolMessage("That tool is the other agent's.", tool_call_id=call["id"], status="error")
            said.append(tools[call["name"]].invoke(call) if call["name"] in tools else refusal)
        if not reply.tool_calls or any(call["name"] == hand_over.name for call in reply.tool_calls):
            return said, bool(reply.tool_calls)
    return said, False


def trains(state: State, runtime: Runtime[Context]) -> Command[Literal["hotels", "__end__"]]:
    said, hands_over = take_turn("trains", find_trains, state, runtime.context)
    if hands_over:
        return Command(update={"messages": said, "active_agent": "hotels"}, goto="hotels")
    return Command(update={"messages": said}, goto="__end__")


def hotels(state: State, runtime: Runtime[Context]) -> Command[Literal["trains", "__end__"]]:
    said, hands_over = take_turn("hotels", find_hotels, state, runtime.context)
    if hands_over:
        return Command(update={"messages": said, "active_agent": "trains"}, goto="trains")
    return Command(update={"messages": said}, goto="__end__")


def route_to_active(state: State) -> str:
    """The next message goes to whoever spoke last."""
    return state.get("active_agent", "trains")


builder = StateGraph(State, input_schema=Input, context_schema=Context)
builder.add_node(trains, destinations={"hotels": "hand over", END: "answer"})
builder.add_node(hotels, destinations={"trains": "hand over", END: "answer"})
builder.add_conditional_edges(START, route_to_active, ["trains", "hotels"])
graph = builder.compile(name="swarm")
