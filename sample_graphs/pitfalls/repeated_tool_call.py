"""The model is never shown its tool's result, so it asks for it again and again."""

from typing import Annotated, Any, Literal

from langchain_core.messages import AIMessage, AnyMessage, BaseMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langgraph.graph import END, START, StateGraph, add_messages
from langgraph.prebuilt import ToolNode, tools_condition
from pydantic import Field
from typing_extensions import TypedDict

from shared.scripted_model import ScriptedModel, calling, this_turn
from switch import Graph, Switch, is_fixed

MOST_CALLS = 4


class State(TypedDict):
    messages: Annotated[
        list[AnyMessage], Field(examples=["How many letters are in strawberry?"]), add_messages
    ]


@tool
def count_letters(word: str) -> str:
    """Count the letters of a word."""
    return f"{word} has {len(word)} letters."


def script(messages: list[BaseMessage]) -> AIMessage:
    question, results = this_turn(messages)
    word = question.strip(" ?.").rpartition(" ")[2]
    return AIMessage(results[-1].text) if results else calling("count_letters", word=word)


llm = ScriptedModel(script=script).bind_tools([count_letters])


def model_broken(state: State) -> dict[str, Any]:
    return {"messages": [llm.invoke([each for each in state["messages"] if each.type == "human"])]}


def model_fixed(state: State) -> dict[str, Any]:
    return {"messages": [llm.invoke(state["messages"])]}


def check_budget(state: State) -> Literal["go on", "out of calls"]:
    _, results = this_turn([*state["messages"]])
    return "go on" if len(results) < MOST_CALLS else "out of calls"


def make_graph(config: RunnableConfig) -> Graph:
    builder = StateGraph(State, context_schema=Switch)
    builder.add_node("model", model_fixed if is_fixed(config) else model_broken)
    builder.add_node("tools", ToolNode([count_letters]))
    builder.add_edge(START, "model")
    builder.add_conditional_edges("model", tools_condition)
    builder.add_conditional_edges("tools", check_budget, {"go on": "model", "out of calls": END})
    return builder.compile()
