"""A support desk that routes by intent. A large refund waits for a person's approval."""

import operator
from typing import Annotated, Any, Literal

from langchain_core.messages import AnyMessage, SystemMessage
from langgraph.graph import END, START, StateGraph, add_messages
from langgraph.runtime import Runtime
from langgraph.types import Overwrite, interrupt
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from shared.model_choice import Context, chat_model, structured
from support_desk import after_sales, script, shop
from support_desk.refund_decision import read_decision

APPROVAL_LIMIT = 500
INTENT_PROMPT = "You sort a kitchen shop's support chat. Classify the customer's latest message."
REPLY_PROMPT = "You answer a kitchen shop's customers. Be brief, and promise nothing beyond these facts:"
EXAMPLES = [
    "Refund order 4471, the kettle arrived broken.",
    "Where is my parcel for order 9920?",
    "What did I pay for order 7315?",
    "I would like to return order 5208.",
]

Intent = Literal["order", "delivery", "refund", "other"]


class Request(BaseModel):
    """What the customer wants now."""

    intent: Intent
    order_id: str | None = Field(default=None, description="The order number, if the customer gave one")
    amount: float | None = Field(default=None, ge=0, description="The refund asked for, if a sum is named")


class Input(TypedDict):
    # The reducer must come last in Annotated.
    messages: Annotated[list[AnyMessage], Field(examples=EXAMPLES), add_messages]


class State(Input):
    intent: Intent
    order_id: str
    amount: float | None
    facts: Annotated[list[str], operator.add]


def intent(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    llm = chat_model(runtime.context, script.classify)
    request = structured(llm, Request).invoke([SystemMessage(INTENT_PROMPT), *state["messages"]])
    # Every key of the last turn is set afresh here, so that none leaks into this one.
    return {
        "intent": request.intent,
        "order_id": request.order_id or "",
        "amount": request.amount if request.intent == "refund" else None,
        "facts": Overwrite([]),
    }


def order_lookup(state: State) -> dict[str, Any]:
    return {"facts": [shop.describe_order(state["order_id"])]}


def delivery_tracking(state: State) -> dict[str, Any]:
    return {"facts": [shop.describe_parcel(state["order_id"])]}


def approval(state: State) -> dict[str, Any]:
    amount = state["amount"] or 0
    ask = {"question": f"Refund {amount:.2f} for order {state['order_id']}?", "amount": amount}
    decision = read_decision(interrupt(ask), amount)
    while decision is None:
        hint = f'Answer yes or no, or {{"approved": true, "amount": N}} with N up to {amount:.2f}.'
        decision = read_decision(interrupt({**ask, "hint": hint}), amount)
    facts = [f"A supervisor {'approved' if decision.approved else 'declined'} the refund."]
    if decision.note:
        facts.append(f"Their note: {decision.note}")
    return {"amount": (decision.amount or amount) if decision.approved else None, "facts": facts}


def reply(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    facts = state["facts"]
    # The sum is put into words only here, so that an edit of `amount` reaches the customer.
    if state["amount"]:
        facts = [*facts, f"We will refund **{state['amount']:.2f}**."]
    prompt = SystemMessage("\n- ".join([REPLY_PROMPT, *facts]))
    llm = chat_model(runtime.context, script.answer)
    return {"messages": [llm.invoke([prompt, *state["messages"]])]}


def route_intent(state: State) -> Intent:
    return state["intent"]


def route_refund(state: State) -> str:
    return "over 500" if (state["amount"] or 0) > APPROVAL_LIMIT else "up to 500"


builder = StateGraph(State, input_schema=Input, context_schema=Context)
builder.add_node(intent)
builder.add_node(order_lookup)
builder.add_node(delivery_tracking)
builder.add_node("after_sales", after_sales.graph)
builder.add_node(approval)
builder.add_node(reply)
builder.add_edge(START, "intent")
builder.add_conditional_edges(
    "intent",
    route_intent,
    {"order": "order_lookup", "delivery": "delivery_tracking", "refund": "after_sales", "other": "reply"},
)
builder.add_conditional_edges("after_sales", route_refund, {"over 500": "approval", "up to 500": "reply"})
builder.add_edge("order_lookup", "reply")
builder.add_edge("delivery_tracking", "reply")
builder.add_edge("approval", "reply")
builder.add_edge("reply", END)
graph = builder.compile(name="support_desk")
