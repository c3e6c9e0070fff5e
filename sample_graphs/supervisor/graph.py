"""A supervisor hands tasks to two workers, each a subgraph, until it can answer."""

import operator
from typing import Annotated, Any, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Overwrite
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from shared.model_choice import Context, chat_model, structured
from supervisor import script, workers

MOST_TASKS = 4
SUPERVISE = (
    "You lead two workers in a kitchen shop. `sales` ranks products by units sold; `stock` checks the "
    "shelves for one named product. Give one task at a time, and choose `done` once the reports suffice."
)
EXAMPLES = [
    "Do we have enough of our best seller in stock?",
    "What is our worst seller?",
    "Is the toaster in stock?",
]


class Assignment(BaseModel):
    """Who works next, and on what."""

    worker: Literal["sales", "stock", "done"]
    task: str = ""


class Input(TypedDict):
    question: Annotated[str, Field(examples=EXAMPLES)]


class State(Input):
    worker: str
    task: str
    reports: Annotated[list[str], operator.add]
    answer: str


def briefing(state: State) -> str:
    return "\n- ".join([state["question"], *state["reports"]])


def new_case(state: State) -> dict[str, Any]:
    """An appending reducer would keep the reports on the thread's last question."""
    return {"reports": Overwrite([])}


def supervisor(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    if len(state["reports"]) >= MOST_TASKS:
        return {"worker": "done"}
    llm = structured(chat_model(runtime.context, script.supervise), Assignment)
    return llm.invoke([("system", SUPERVISE), ("user", briefing(state))]).model_dump()


def answer(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    llm = chat_model(runtime.context, script.answer)
    return {"answer": llm.invoke([("system", "Answer from the reports."), ("user", briefing(state))]).text}


def route_task(state: State) -> str:
    return state["worker"]


builder = StateGraph(State, input_schema=Input, context_schema=Context)
builder.add_node(new_case)
builder.add_node(supervisor)
builder.add_node("sales", workers.sales)
builder.add_node("stock", workers.stock)
builder.add_node(answer)
builder.add_edge(START, "new_case")
builder.add_edge("new_case", "supervisor")
builder.add_conditional_edges(
    "supervisor", route_task, {"sales": "sales", "done": "answer", "stock": "stock"}
)
builder.add_edge("sales", "supervisor")
builder.add_edge("stock", "supervisor")
builder.add_edge("answer", END)
graph = builder.compile(name="supervisor")
