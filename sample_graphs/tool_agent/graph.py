"""A tool-calling agent built by hand: the model and its tools take turns until the model answers."""

from pathlib import Path
from typing import Annotated, Any, Literal

from langchain_core.messages import AIMessage, AnyMessage, SystemMessage
from langchain_core.tools import tool
from langgraph.graph import END, START, StateGraph, add_messages
from langgraph.prebuilt import ToolNode
from langgraph.runtime import Runtime
from pydantic import Field
from typing_extensions import TypedDict

from shared.model_choice import Context, chat_model
from shared.search import search
from tool_agent import calculator, script

DOCUMENTS = sorted((Path(__file__).parent / "documents").glob("*.md"))
PROMPT = (
    "Answer questions about LangGraph from the documents, and name your source. "
    "Use the calculator for all arithmetic. If a tool fails or finds nothing, say so."
)
EXAMPLES = [
    "What does a reducer do?",
    "What is (17 + 25) * 12?",
    "How do I resume after an interrupt, and what is 2 ** 16?",
]


class State(TypedDict):
    # The reducer must come last in Annotated.
    messages: Annotated[list[AnyMessage], Field(examples=EXAMPLES), add_messages]


@tool
def search_documents(query: str) -> str:
    """Search the notes on LangGraph by keywords."""
    passages = [f"{text} (from `{source}`)" for source, text in search(query, DOCUMENTS)]
    return "\n\n".join(passages) or "No document matches that."


@tool
def calculate(expression: str) -> str:
    """Work out an arithmetic expression, such as (2 + 3) * 4 ** 2."""
    value = calculator.evaluate(expression)
    return str(value) if isinstance(value, int) else f"{value:.15g}"


TOOLS = [search_documents, calculate]


def explain(error: Exception) -> str:
    """A tool's error goes back to the model, which can try again or tell the user."""
    return str(error)


def model(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    llm = chat_model(runtime.context, script.respond).bind_tools(TOOLS)
    return {"messages": [llm.invoke([SystemMessage(PROMPT), *state["messages"]])]}


def route_reply(state: State) -> Literal["tool calls", "answer"]:
    last = state["messages"][-1]
    return "tool calls" if isinstance(last, AIMessage) and last.tool_calls else "answer"


builder = StateGraph(State, context_schema=Context)
builder.add_node(model)
builder.add_node("tools", ToolNode(TOOLS, handle_tool_errors=explain))
builder.add_edge(START, "model")
builder.add_conditional_edges("model", route_reply, {"tool calls": "tools", "answer": END})
builder.add_edge("tools", "model")
graph = builder.compile(name="tool_agent")
