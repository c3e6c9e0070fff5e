"""A node starts again from its first line when it is answered, so what precedes `interrupt()` runs twice."""

from typing import Annotated, Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langgraph.config import get_config, get_store
from langgraph.graph import END, START, StateGraph
from langgraph.types import interrupt
from pydantic import Field
from typing_extensions import TypedDict

from switch import Graph, Switch, is_fixed


class Input(TypedDict):
    price: Annotated[int, Field(examples=[40])]


class State(Input):
    confirmed: bool
    receipt: str


def charges() -> list[int]:
    """The Store plays the bank, with an account for each thread."""
    account = get_store().get(("bank",), get_config()["configurable"]["thread_id"])
    return account.value["charges"] if account else []


@tool
def charge_card(amount: int) -> str:
    """Take money from the customer's card."""
    get_store().put(("bank",), get_config()["configurable"]["thread_id"], {"charges": [*charges(), amount]})
    return f"Charged {amount}."


def pay_broken(state: State) -> dict[str, Any]:
    charge_card.invoke({"amount": state["price"]})
    confirmed = interrupt(f"Pay {state['price']}?", response_schema=bool)
    return {"confirmed": confirmed}


def pay_fixed(state: State) -> dict[str, Any]:
    confirmed = interrupt(f"Pay {state['price']}?", response_schema=bool)
    if confirmed:
        charge_card.invoke({"amount": state["price"]})
    return {"confirmed": confirmed}


def receipt(state: State) -> dict[str, Any]:
    return {"receipt": f"Your card was charged {sum(charges())} in all."}


def make_graph(config: RunnableConfig) -> Graph:
    builder = StateGraph(State, input_schema=Input, context_schema=Switch)
    builder.add_node("pay", pay_fixed if is_fixed(config) else pay_broken)
    builder.add_node(receipt)
    builder.add_edge(START, "pay")
    builder.add_edge("pay", "receipt")
    builder.add_edge("receipt", END)
    return builder.compile()
