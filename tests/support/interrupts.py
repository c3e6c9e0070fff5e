"""Interrupts of every shape, and a real agent that pauses for approval."""

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.types import Command

from inspector.model.decoding import Decoder
from inspector.model.history import Interrupt

REFUND = ("refund", {"order": "4471", "amount": 640.0})
DELETE = ("delete_file", {"path": "report.txt"})
MODES = ("batched", "per_call")

_CONFIG = {"configurable": {"thread_id": "1"}}


def asking(value, schema=None, *, row=1, node="approval"):
    kind, data = JsonPlusSerializer().dumps_typed(value)
    return Interrupt(row, 1, "c", "t", node, f"id{row}", "waiting", 0, Decoder().decode(data, kind), schema)


def batch_request(args, allowed=("approve", "edit", "reject"), **config):
    return {
        "action_requests": [{"name": "act", "args": args}],
        "review_configs": [{"action_name": "act", "allowed_decisions": list(allowed), **config}],
    }


def inbox_request(*allowed, description=None):
    return {
        "action_request": {"action": "send_email", "args": {"to": "a@example.com", "copies": 1}},
        "config": {f"allow_{each}": each in allowed for each in ("accept", "edit", "respond", "ignore")},
        "description": description,
    }


FORM_REQUEST = {
    "key": "trip",
    "message": "Where to?",
    "mode": "form",
    "requested_schema": {
        "type": "object",
        "properties": {"city": {"type": "string"}, "nights": {"type": "integer", "default": 2}},
        "required": ["city"],
    },
}
URL_REQUEST = {
    "key": "login",
    "message": "Sign in first.",
    "mode": "url",
    "url": "http://127.0.0.1/login?s=1",
}


def elicitation(*requests):
    return {"type": "mcp_elicitation", "tool_name": "book", "requests": list(requests)}


class _Model(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


class PausedAgent:
    """Its model has asked for `calls`. A refund takes any decision, a deletion only yes or no."""

    def __init__(self, mode, *calls):
        self.ran = []

        @tool
        def refund(order: str, amount: float) -> str:
            """Refund an order."""
            self.ran.append(("refund", {"order": order, "amount": amount}))
            return "refunded"

        @tool
        def delete_file(path: str) -> str:
            """Delete a file."""
            self.ran.append(("delete_file", {"path": path}))
            return "deleted"

        tool_calls = [{"name": name, "args": args, "id": f"c{n}"} for n, (name, args) in enumerate(calls)]
        gates = {"refund": True, "delete_file": {"allowed_decisions": ["approve", "reject"]}}
        self._graph = create_agent(
            _Model(messages=iter([AIMessage("", tool_calls=tool_calls), AIMessage("Done.")])),
            [refund, delete_file],
            middleware=[HumanInTheLoopMiddleware(gates, interrupt_mode=mode)],
            checkpointer=InMemorySaver(),
        )
        self._state = self._graph.invoke({"messages": ["Go"]}, _CONFIG)
        self._ids = [each.id for each in self._state["__interrupt__"]]
        node = self._graph.get_state(_CONFIG).next[0]
        self.interrupts = [
            asking(each.value, each.response_schema, row=row, node=node)
            for row, each in enumerate(self._state["__interrupt__"])
        ]

    def answer(self, interrupt, answer):
        self._state = self._graph.invoke(Command(resume={self._ids[interrupt.row]: answer}), _CONFIG)

    @property
    def is_finished(self):
        return self._state["messages"][-1].content == "Done."

    @property
    def tool_results(self):
        return [message.text for message in self._state["messages"] if message.type == "tool"]
