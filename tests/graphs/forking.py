import dataclasses
import datetime
import enum
import operator
import uuid
from typing import Annotated

from langchain_core.messages import AIMessage
from langgraph.cache.memory import InMemoryCache
from langgraph.channels import UntrackedValue
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.managed import RemainingSteps
from langgraph.types import CachePolicy, Command, Send
from parts import Inner, State, chain, logs, mark, parallel
from pydantic import BaseModel, Field, SecretStr
from typing_extensions import TypedDict


def line():
    return chain(a=logs("a", x=1), b=lambda state: {"y": state["x"] * 10, "log": ["b"]}, c=logs("c"))


def line_that_writes_less():
    return chain(a=logs("a"), b=lambda state: {"x": "new", "y": "new"} if state["n"] else {"x": "old"})


def routed():
    builder = chain(a=logs("a")).add_node("big", logs("big")).add_node("small", logs("small"))
    return builder.add_conditional_edges("a", lambda state: "big" if state["n"] > 5 else "small")


def routed_by_context():
    builder = chain(a=logs("a")).add_node("big", logs("big")).add_node("small", logs("small"))

    async def route(state, runtime):
        mark("route")
        return "big" if state["n"] > runtime.context["limit"] else "small"

    return builder.add_conditional_edges("a", route)


def guarded():
    return routed().compile(interrupt_before=["big"])


def goto_and_router():
    builder = chain(a=lambda state: Command(goto=["chosen", Send("sent", {"n": 7})], update={"log": ["a"]}))
    for name in ("chosen", "big", "small"):
        builder.add_node(name, logs(name))
    builder.add_node("sent", lambda state: {"log": [f"sent {state['n']}"]})
    return builder.add_conditional_edges("a", lambda state: "big" if state["n"] > 5 else "small")


def fan_out():
    builder = chain(a=logs("a")).add_node("each", lambda state: {"log": [state["n"]]})
    return builder.add_conditional_edges(
        "a", lambda state: [Send("each", {"n": n}) for n in range(state["n"])]
    )


def joined():
    builder = parallel(left=logs("left", x="left"), right=logs("right"))
    builder.add_node("join", logs("join")).add_edge(["left", "right"], "join")
    builder.add_node("last", logs("last"), defer=True).add_edge("left", "last")
    builder.add_node("extra", logs("extra")).add_node("peeked", logs("peeked"))
    return builder.add_conditional_edges(
        "right", lambda state: "peeked" if "x" in state else "extra" if state["n"] > 5 else END
    )


def nested():
    deep = chain(Inner, d1=logs("d1", "seen", x=1), d2=lambda state: mark("d2") or {"y": state["x"] + 1})
    middle = chain(Inner, m1=logs("m1", "seen"), deep=deep.compile(), m2=logs("m2", "seen"))
    return chain(a=logs("a"), middle=middle.compile(), z=lambda state: {"log": [f"z {state['y']}"]})


def hidden_subgraphs():
    def call(state):
        def build(name):
            return chain(
                Inner, **{f"{name}1": logs(f"{name}1", "seen"), f"{name}2": logs(f"{name}2", "seen")}
            )

        first = build("p").compile().invoke({"seen": []})
        return {"log": build("q").compile().invoke({"seen": first["seen"]})["seen"]}

    return chain(call=call)


def remembering_subgraph():
    inner = chain(Inner, keep=lambda state: {"seen": [state["x"]], "y": [*state.get("seen", []), state["x"]]})
    return chain(a=logs("a"), inner=inner.compile(checkpointer=True))


def handing_over():
    inner = chain(Inner, leave=lambda state: Command(graph=Command.PARENT, goto="other", update={"x": 1}))
    builder = chain(inner=inner.compile()).add_node("other", logs("other")).add_node("big", logs("big"))
    return builder.add_conditional_edges("inner", lambda state: "big" if state["n"] > 5 else END)


def with_delta_channel():
    from langgraph.channels import DeltaChannel

    def extend(items, batches):
        return [*items, *(item for batch in batches for item in batch)]

    class Deltas(TypedDict):
        log: Annotated[list, DeltaChannel(extend, snapshot_frequency=3)]

    return chain(Deltas, **{name: logs(name) for name in "abcde"})


def chat():
    def reply(state):
        return {"messages": [AIMessage(" + ".join(f"{m.type}:{m.content}" for m in state["messages"]))]}

    return chain(MessagesState, reply=reply)


class Size(enum.Enum):
    SMALL = "small"
    LARGE = "large"


class Item(BaseModel):
    name: str
    price: float = Field(ge=0)


@dataclasses.dataclass
class Order:
    id: uuid.UUID
    due: datetime.date
    size: Size
    items: list[Item]


class Typed(TypedDict, total=False):
    order: Order
    loose: dict
    count: int
    extra: list[Item]
    report: str


def typed():
    def fill(state):
        order = Order(uuid.UUID(int=1), datetime.date(2030, 1, 2), Size.SMALL, [Item(name="pot", price=3)])
        loose = {
            "at": datetime.datetime(2030, 1, 2, 3),
            7: b"\xff",
            "tags": {"a"},
            "pin": SecretStr("hunter2"),
        }
        return {"order": order, "loose": loose, "count": 1}

    def report(state):
        loose = {**state["loose"], "pin": state["loose"]["pin"].get_secret_value()}
        return {"report": repr((state["order"], loose, state.get("extra")))}

    return chain(Typed, fill=fill, report=report)


class Checked(BaseModel):
    n: int = Field(default=0, le=10)
    log: Annotated[list, operator.add] = []


def pydantic_state():
    return chain(Checked, a=logs("a"), b=logs("b"))


def functional():
    @task
    def double(n):
        mark(f"double {n}")
        return 2 * n

    inner = chain(Inner, i1=logs("i1", "seen"), i2=lambda state: {"y": state["x"] + 1}).compile()

    @entrypoint()
    def flow(given):
        y = inner.invoke({"x": double(given["n"]).result()})["y"]
        return {"total": double(y).result()}

    return flow


def starts_by_router():
    builder = StateGraph(State).add_node("big", logs("big")).add_node("small", logs("small"))
    return builder.add_conditional_edges(START, lambda state: "big" if state["n"] > 5 else "small")


def renamed(configurable):
    return chain(a=logs("a"), **{configurable.get("name", "b"): logs("b")})


def on_a_budget():
    class Budget(State):
        left: RemainingSteps

    builder = chain(Budget, note=lambda state: {"log": [state["left"]]})
    builder.add_conditional_edges("note", lambda state: "note" if state["left"] > 3 else END)
    return builder.compile().with_config(recursion_limit=7)


def untracked():
    class Connected(State):
        link: Annotated[object, UntrackedValue]

    return chain(Connected, a=lambda state: {"link": object()}, b=lambda state: {"x": "link" in state})


def handled_error():
    def fail(state):
        raise ValueError("handled")

    builder = StateGraph(State).add_node("bad", fail, error_handler=lambda state: Command(goto="fallback"))
    builder.add_node("fallback", logs("fallback")).add_node("z", logs("z")).add_edge(START, "bad")
    return builder.add_conditional_edges("bad", lambda state: "z")


def cached():
    builder = StateGraph(State).add_node("again", lambda state: {"n": 1}, cache_policy=CachePolicy())
    return builder.add_edge(START, "again").add_edge("again", "again").compile(cache=InMemoryCache())
