"""The support desk's subgraph: gathers an order's records and works out the refund that is due."""

from typing import Any

from langgraph.graph import END, START, StateGraph
from typing_extensions import TypedDict

from support_desk import shop

RETURN_DAYS = 30


class Claim(TypedDict):
    order_id: str
    amount: float | None


class Verdict(TypedDict):
    amount: float | None
    facts: list[str]


class State(Claim):
    order: shop.Order | None
    parcel: shop.Parcel | None
    facts: list[str]


def order(state: State) -> dict[str, Any]:
    return {"order": shop.ORDERS.get(state["order_id"])}


def logistics(state: State) -> dict[str, Any]:
    return {"parcel": shop.PARCELS.get(state["order_id"])}


def policy(state: State) -> dict[str, Any]:
    facts = [shop.describe_order(state["order_id"])]
    if not (state["order"] and state["parcel"]):
        return {"amount": None, "facts": facts}
    facts.append(shop.describe_parcel(state["order_id"]))
    days = state["parcel"]["days_since_delivery"]
    if days is None or days > RETURN_DAYS:
        return {
            "amount": None,
            "facts": [*facts, f"We refund only in the {RETURN_DAYS} days after delivery."],
        }
    price, asked = state["order"]["price"], state["amount"]
    return {"amount": price if asked is None else min(asked, price), "facts": facts}


# `facts` is left out of the input: the parent appends whatever comes back, and would duplicate its own.
builder = StateGraph(State, input_schema=Claim, output_schema=Verdict)
builder.add_sequence([order, logistics, policy])
builder.add_edge(START, "order")
builder.add_edge("policy", END)
graph = builder.compile(name="after_sales")
