"""Searches three sources at once, then writes a report, which a reviewer may send back twice."""

import operator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from langchain_core.language_models import BaseChatModel
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from research_report import script
from shared.model_choice import Context, chat_model, structured
from shared.search import search

SOURCES = Path(__file__).parent / "sources"
MOST_REWRITES = 2
ORGANISE = "Merge these notes into a list of points, from evidence to opinion. Keep each point's [source]."
WRITE = "Write a short report from the outline. If there is feedback, act on all of it."
REVIEW = "Review this report. It must cite [papers], [news] and [forum], and end in a conclusion."


@dataclass
class Roles(Context):
    review_model: Annotated[str, Field(description="Another model for the reviewer")] = ""
    writer_temperature: Annotated[float, Field(ge=0, le=2, description="The other roles use 0")] = 0.7


class Review(BaseModel):
    """A verdict on a draft."""

    problems: list[str] = Field(description="What must change; empty if the draft is good")


class Input(TypedDict):
    topic: Annotated[str, Field(examples=["heat pumps", "rooftop beekeeping", "cargo bikes"])]


class State(Input):
    # The three searches write this key in one step, so it needs a reducer.
    notes: Annotated[dict[str, list[str]], operator.or_]
    outline: str
    draft: str
    drafts: int
    feedback: list[str]
    report: str


def model_for(role: Literal["organise", "write", "review"], roles: Roles | None) -> BaseChatModel:
    roles = roles or Roles()
    if role == "write":
        return chat_model(roles, script.write, temperature=roles.writer_temperature, max_tokens=900)
    if role == "review":
        return chat_model(
            replace(roles, model=roles.review_model or roles.model), script.review, temperature=0
        )
    return chat_model(roles, script.organise, temperature=0)


def look_in(source: str, topic: str) -> dict[str, Any]:
    return {"notes": {source: [text for _, text in search(topic, [SOURCES / f"{source}.md"])]}}


def papers(state: State) -> dict[str, Any]:
    return look_in("papers", state["topic"])


def news(state: State) -> dict[str, Any]:
    return look_in("news", state["topic"])


def forum(state: State) -> dict[str, Any]:
    return look_in("forum", state["topic"])


def organise(state: State, runtime: Runtime[Roles]) -> dict[str, Any]:
    notes = "\n".join(f"- {text} [{source}]" for source, texts in state["notes"].items() for text in texts)
    outline = model_for("organise", runtime.context).invoke([("system", ORGANISE), ("user", notes)])
    return {"outline": outline.text, "drafts": 0, "feedback": []}


def write(state: State, runtime: Runtime[Roles]) -> dict[str, Any]:
    brief = f"Topic: {state['topic']}\n\n{state['outline']}\n\nFeedback: {' '.join(state['feedback'])}"
    draft = model_for("write", runtime.context).invoke([("system", WRITE), ("user", brief)])
    return {"draft": draft.text, "drafts": state["drafts"] + 1}


def review(state: State, runtime: Runtime[Roles]) -> dict[str, Any]:
    reviewer = structured(model_for("review", runtime.context), Review)
    return {"feedback": reviewer.invoke([("system", REVIEW), ("user", state["draft"])]).problems}


def publish(state: State) -> dict[str, Any]:
    caveats = [f"> Unresolved: {problem}" for problem in state["feedback"]]
    return {"report": "\n\n".join([state["draft"], *caveats])}


def route_review(state: State) -> Literal["rewrite", "done"]:
    return "rewrite" if state["feedback"] and state["drafts"] <= MOST_REWRITES else "done"


builder = StateGraph(State, input_schema=Input, context_schema=Roles)
for source in (papers, news, forum):
    builder.add_node(source)
    builder.add_edge(START, source.__name__)
builder.add_sequence([organise, write, review])
builder.add_node(publish)
builder.add_edge(["papers", "news", "forum"], "organise")
builder.add_conditional_edges("review", route_review, {"rewrite": "write", "done": "publish"})
builder.add_edge("publish", END)
graph = builder.compile(name="research_report")
