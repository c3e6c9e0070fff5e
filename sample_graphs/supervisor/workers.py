"""The supervisor's workers. Each is given only a task, and hands back only a report."""

import csv
from pathlib import Path
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from shared.model_choice import Context, chat_model, structured
from supervisor import script

_lines = Path(__file__).with_name("products.csv").read_text(encoding="utf-8").splitlines()
PRODUCTS = {row["product"]: row for row in csv.DictReader(_lines)}


class Task(TypedDict):
    task: str


class Report(TypedDict):
    reports: list[str]


class SalesState(Task, Report):
    rank: str


class StockState(Task, Report):
    product: str


class Ranking(BaseModel):
    """Which end of the sales table is wanted."""

    rank: Literal["best", "worst"]


class Product(BaseModel):
    """The product that a task is about."""

    product: str = Field(description="Its name in the singular and in lower case; empty if none is named")


def plan_query(state: SalesState, runtime: Runtime[Context]) -> dict[str, Any]:
    return structured(chat_model(runtime.context, script.rank), Ranking).invoke(state["task"]).model_dump()


def run_query(state: SalesState) -> dict[str, Any]:
    pick = max if state["rank"] == "best" else min
    row = pick(PRODUCTS.values(), key=lambda each: int(each["sold_per_week"]))
    return {
        "reports": [f"The {state['rank']} seller is the {row['product']}, at {row['sold_per_week']} a week."]
    }


def name_product(state: StockState, runtime: Runtime[Context]) -> dict[str, Any]:
    prompt = [("system", f"We sell: {', '.join(PRODUCTS)}"), ("user", state["task"])]
    return structured(chat_model(runtime.context, script.name), Product).invoke(prompt).model_dump()


def count_shelf(state: StockState) -> dict[str, Any]:
    if not (row := PRODUCTS.get(state["product"])):
        return {"reports": ["We have no such product in stock."]}
    days = 7 * int(row["in_stock"]) // int(row["sold_per_week"])
    return {"reports": [f"The {row['product']} has {row['in_stock']} in stock, enough for {days} days."]}


# `reports` is left out of the input: the parent appends whatever comes back, and would duplicate its own.
sales = (
    StateGraph(SalesState, input_schema=Task, output_schema=Report, context_schema=Context)
    .add_node(plan_query)
    .add_node(run_query)
    .add_edge(START, "plan_query")
    .add_edge("plan_query", "run_query")
    .add_edge("run_query", END)
    .compile(name="sales")
)
stock = (
    StateGraph(StockState, input_schema=Task, output_schema=Report, context_schema=Context)
    .add_node(name_product)
    .add_node(count_shelf)
    .add_edge(START, "name_product")
    .add_edge("name_product", "count_shelf")
    .add_edge("count_shelf", END)
    .compile(name="stock")
)
