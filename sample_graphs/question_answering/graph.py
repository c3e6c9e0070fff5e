"""Answers from a handbook with an LCEL chain. If retrieval is poor, it rewrites the query and retries."""

from pathlib import Path
from typing import Annotated, Any, Literal

from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import ChatPromptTemplate
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from question_answering import script
from shared.model_choice import Context, chat_model, structured
from shared.search import keywords, search

HANDBOOK = sorted((Path(__file__).parent / "handbook").glob("*.md"))
GOOD_MATCH, MOST_REWRITES = 0.6, 2
ANSWER = ChatPromptTemplate(
    [("system", "Answer from these passages alone:\n{passages}"), ("user", "{question}")]
)
REWRITE = ChatPromptTemplate(
    [("system", "Reword this as a few keywords that a library's handbook would use."), ("user", "{query}")]
)
EXAMPLES = [
    "What is the penalty for overdue novels?",
    "When does the library open on Saturday?",
    "Can I bring a dog?",
]


class Answer(BaseModel):
    """An answer and where it comes from."""

    answer: str
    source: str = Field(description="The file name of the passage that was used")


class Input(TypedDict):
    question: Annotated[str, Field(examples=EXAMPLES)]


class State(Input):
    query: str
    rewrites: int
    passages: list[str]
    match: float
    answer: str
    source: str | None


def prepare(state: State) -> dict[str, Any]:
    return {"query": state["question"], "rewrites": 0}


def retrieve(state: State) -> dict[str, Any]:
    """`match` is the share of the query's keywords that the best passage has."""
    wanted, found = keywords(state["query"]), search(state["query"], HANDBOOK)
    match = len(wanted & keywords(found[0][1])) / len(wanted) if found else 0
    return {"passages": [f"- {name}: {text}" for name, text in found], "match": round(match, 2)}


def rewrite(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    chain = REWRITE | chat_model(runtime.context, script.rewrite) | StrOutputParser()
    return {"query": str(chain.invoke({"query": state["query"]})), "rewrites": state["rewrites"] + 1}


def answer(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    chain = ANSWER | structured(chat_model(runtime.context, script.answer), Answer)
    return chain.invoke(
        {"passages": "\n".join(state["passages"]), "question": state["question"]}
    ).model_dump()


def give_up(state: State) -> dict[str, Any]:
    return {"answer": "The handbook does not say.", "source": None}


def grade(state: State) -> Literal["good", "poor", "still poor"]:
    if state["match"] >= GOOD_MATCH:
        return "good"
    return "poor" if state["rewrites"] < MOST_REWRITES else "still poor"


builder = StateGraph(State, input_schema=Input, context_schema=Context)
builder.add_sequence([prepare, retrieve])
builder.add_node(rewrite)
builder.add_node(answer)
builder.add_node(give_up)
builder.add_edge(START, "prepare")
builder.add_conditional_edges(
    "retrieve", grade, {"poor": "rewrite", "good": "answer", "still poor": "give_up"}
)
builder.add_edge("rewrite", "retrieve")
builder.add_edge("answer", END)
builder.add_edge("give_up", END)
graph = builder.compile(name="question_answering")
