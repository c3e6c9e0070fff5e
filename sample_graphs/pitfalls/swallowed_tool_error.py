"""A tool's error is turned into an empty result, and the model answers as if all were well."""

from typing import Annotated, Any

from langchain_core.messages import AIMessage, AnyMessage, BaseMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langgraph.graph import START, StateGraph, add_messages
from langgraph.prebuilt import ToolNode, tools_condition
from pydantic import Field
from typing_extensions import TypedDict

from shared.scripted_model import ScriptedModel, calling, this_turn
from switch import Graph, Switch, is_fixed

OPEN_DAYS = ("Friday", "Saturday")


class State(TypedDict):
    messages: Annotated[list[AnyMessage], Field(examples=["Book a table for Monday."]), add_messages]


@tool
def book_table(day: str) -> str:
    """Book a table on a day of the week."""
    if day not in OPEN_DAYS:
        raise ValueError(f"The restaurant is closed on {day}.")
    return f"Booked for {day}."


def on_error_broken(error: ValueError) -> str:
    return ""


def on_error_fixed(error: ValueError) -> str:
    return f"Error: {error}"


def script(messages: list[BaseMessage]) -> AIMessage:
    request, results = this_turn(messages)
    if not results:
        return calling("book_table", day=request.strip(" ?.").rpartition(" ")[2])
    if results[-1].text.startswith("Error: "):
        return AIMessage(f"Sorry, the booking failed. {results[-1].text.removeprefix('Error: ')}")
    return AIMessage("Your table is booked. Enjoy your meal!")


def model(state: State) -> dict[str, Any]:
    return {"messages": [ScriptedModel(script=script).bind_tools([book_table]).invoke(state["messages"])]}


def make_graph(config: RunnableConfig) -> Graph:
    on_error = on_error_fixed if is_fixed(config) else on_error_broken
    builder = StateGraph(State, context_schema=Switch)
    builder.add_node(model)
    builder.add_node("tools", ToolNode([book_table], handle_tool_errors=on_error))
    builder.add_edge(START, "model")
    builder.add_conditional_edges("model", tools_condition)
    builder.add_edge("tools", "model")
    return builder.compile()
