"""Map-reduce: `Send` starts one task for each review of a product, and a reducer collects their results."""

import operator
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Overwrite, Send
from pydantic import BaseModel, Field, TypeAdapter
from typing_extensions import TypedDict

from map_reduce import script
from shared.model_choice import Context, chat_model, structured

REVIEWS = TypeAdapter(dict[str, list[str]]).validate_json(
    Path(__file__).with_name("reviews.json").read_bytes()
)


class Rating(BaseModel):
    """What a review says."""

    mood: Literal["pleased", "unhappy"]
    about: Literal["quality", "noise", "price", "delivery"]


class Input(TypedDict):
    product: Annotated[str, Field(examples=["kettle", "toaster", "blender"])]


class State(Input):
    reviews: list[str]
    ratings: Annotated[list[dict[str, str]], operator.add]
    summary: str


class Task(TypedDict):
    """All that one `rate` task sees."""

    review: str


def load_reviews(state: State) -> dict[str, Any]:
    return {"reviews": REVIEWS.get(state["product"].lower(), []), "ratings": Overwrite([])}


def fan_out(state: State) -> list[Send] | str:
    return [Send("rate", Task(review=review)) for review in state["reviews"]] or "no reviews"


def rate(state: Task, runtime: Runtime[Context]) -> dict[str, Any]:
    rater = structured(chat_model(runtime.context, script.rate), Rating)
    rating = rater.invoke([("system", "Rate this product review."), ("user", state["review"])])
    return {"ratings": [rating.model_dump()]}


def summarise(state: State) -> dict[str, Any]:
    ratings = state["ratings"]
    complaints = Counter(rating["about"] for rating in ratings if rating["mood"] == "unhappy")
    summary = f"{len(ratings) - complaints.total()} of {len(ratings)} reviewers are pleased."
    if complaints:
        summary += f" The commonest complaint is {complaints.most_common(1)[0][0]}."
    return {"summary": summary if ratings else f"Nobody has reviewed the {state['product']}."}


builder = StateGraph(State, input_schema=Input, context_schema=Context)
builder.add_node(load_reviews)
builder.add_node("rate", rate, input_schema=Task)
builder.add_node(summarise)
builder.add_edge(START, "load_reviews")
builder.add_conditional_edges("load_reviews", fan_out, {"rate": "rate", "no reviews": "summarise"})
builder.add_edge("rate", "summarise")
builder.add_edge("summarise", END)
graph = builder.compile(name="map_reduce")
