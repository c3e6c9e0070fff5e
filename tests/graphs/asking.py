from langgraph.func import entrypoint, task
from langgraph.types import Send, interrupt
from parts import Inner, chain, logs, mark, parallel
from pydantic import BaseModel


def asks(question, key="log"):
    return lambda state: {key: [[question, interrupt(question)]]}


def one():
    return chain(a=logs("a"), ask=asks("colour?"), z=logs("z"))


def twice():
    return chain(ask=lambda state: {"log": [interrupt("hours?"), interrupt("paddles?")]})


def side_by_side():
    return parallel(left=asks("left?"), right=asks("right?"), quiet=logs("quiet"))


def sent():
    builder = chain(a=logs("a")).add_node("each", lambda state: {"log": [interrupt(state["n"])]})
    return builder.add_conditional_edges("a", lambda state: [Send("each", {"n": n}) for n in range(3)])


def nested():
    deep = chain(Inner, d1=logs("d1", "seen"), ask=lambda state: {"y": interrupt("deep?")})
    return chain(a=logs("a"), middle=chain(Inner, m1=logs("m1", "seen"), deep=deep.compile()).compile())


def before_its_subgraph():
    inner = chain(Inner, i1=logs("i1", "seen"), i2=logs("i2", "seen")).compile()

    def call(state):
        return {"log": [interrupt("before?"), inner.invoke({})["seen"], interrupt("after?")]}

    return chain(call=call)


def picky():
    return chain(ask=lambda state: {"x": interrupt("a record?")["field"]})


def with_schema():
    class Reply(BaseModel):
        amount: int

    return chain(ask=lambda state: {"x": interrupt("how much?", response_schema=Reply).amount})


def functional():
    @task
    def prepare():
        mark("prepare")
        return "ready"

    @task
    def ask():
        return interrupt("in a task?")

    @entrypoint()
    def flow(given):
        return {"log": [prepare().result(), ask().result(), interrupt("in the entrypoint?")]}

    return flow


def after_a_breakpoint():
    return one().compile(interrupt_before=["ask"])
