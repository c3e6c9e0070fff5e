"""Graphs that go the wrong way, and agents that misuse their tools."""

from contextlib import suppress

from faulty_parts import Desk, Model, Scripted, agent, asking, gives, line, looping, search, wired
from langchain_core.messages import AIMessage, RemoveMessage, ToolMessage
from langgraph.graph import END, START
from langgraph.types import Command, Send, interrupt
from parts import chain
from typing_extensions import TypedDict


class _Narrow(TypedDict):
    text: str


def router_misspells_a_node():
    return wired("START>a", a=gives(), review=gives()).add_conditional_edges("a", lambda state: "reveiw")


def answer_missing_from_the_map():
    builder = wired("START>a", a=gives(), b=gives())
    return builder.add_conditional_edges("a", lambda state: "Yes", {"yes": "b", "no": END})


def router_returns_nothing():
    return line(a=gives()).add_conditional_edges("a", lambda state: None)


def goto_nowhere_in_a_subgraph():
    return line(sub=line(a=lambda state: Command(goto="nowhere")).compile())


def send_nowhere():
    return line(a=gives()).add_conditional_edges("a", lambda state: [Send("wroker", n) for n in range(3)])


def typo_starves_a_join():
    builder = wired("START>a START>b a+tumble>fold", a=gives(), b=gives(), tumble=gives(), fold=gives())
    return builder.add_conditional_edges("b", lambda state: "tumbel")


def goto_and_edge_collide():
    async def check(state):
        return Command(goto="refuse")

    return wired("START>a a>lend", a=check, lend=gives(text="lent"), refuse=gives(text="refused"))


def goto_and_router():
    builder = wired("START>a", a=lambda state: Command(goto="b"), b=gives(), c=gives())
    return builder.add_conditional_edges("a", lambda state: "c")


def goto_end_and_edge():
    return line(a=lambda state: Command(goto=END), b=gives(n=1))


def router_with_a_narrow_schema():
    def route(state: _Narrow):
        return END if state.get("done") else "b"

    return wired("START>a", a=gives(done=True), b=gives()).add_conditional_edges("a", route)


def router_crashes_on_a_hidden_key():
    def narrow(state: _Narrow):
        return {"text": "seen"}

    return line(first=gives(n=1), a=narrow).add_conditional_edges(
        "a", lambda state: END if state["n"] else "a"
    )


def merge_runs_twice_in_a_subgraph():
    nodes = {name: gives(log=[name]) for name in ("short", "long", "longer", "longest", "merge", "after")}
    edges = "START>short START>long long>longer longer>longest short>merge longest>merge merge>after"
    return line(sub=wired(edges, **nodes).compile())


def merge_beside_its_own_branch():
    return wired(
        "START>a a>b a>merge b>merge",
        a=gives(n=1),
        b=gives(text="late"),
        merge=lambda state: {"log": [state.get("text")]},
    )


def merge_fails_for_want_of_a_branch():
    return wired(
        "START>a START>b b>c a>merge c>merge",
        a=gives(n=1),
        b=gives(),
        c=lambda state: {"text": "late"},
        merge=lambda state: {"log": [state["text"]]},
    )


def join_waits_in_a_subgraph():
    inner = wired("a+b>c c+a>d", a=gives(), b=gives(), c=gives(), d=gives())
    return line(sub=inner.add_conditional_edges(START, lambda state: "a").compile())


def loop_changes_nothing():
    return looping(lambda state: not state.get("done"), a=gives(text="draft"), b=gives(n=1))


def loop_swings():
    return looping(lambda state: state.n < 5, Model, a=lambda state: {"n": 1 - state.n})


def loop_changes_the_wrong_key():
    return looping(lambda state: not state.get("done"), a=gives(log=["tried"]))


def loop_hits_the_recursion_limit():
    builder = looping(lambda state: state["total"] != 7, a=gives(total=2))
    return builder.compile().with_config(recursion_limit=9)


def prompt_keeps_growing():
    model = Scripted(replies=["word " * 900])
    return looping(
        lambda state: len(state["messages"]) < 14,
        a=lambda state: {"messages": [model.invoke(state["messages"])]},
    )


def agent_repeats_a_call():
    return agent(*[("search", "kettle")] * 3, "Here it is.")


def agent_never_stops():
    return agent(("search", "kettle")).compile().with_config(recursion_limit=12)


def node_repeats_a_call():
    return looping(lambda state: state["total"] < 4, a=lambda state: {"text": search.invoke("a"), "total": 1})


def agent_ignores_an_error():
    return agent(("search", "crash"), "Your kettle arrives on Monday.")


def agent_ignores_no_results():
    return agent(("search", "nothing"), "您的订单周一送达。")


def call_skipped():
    return line(a=gives(messages=[asking("search", "x")]), b=gives(messages=[AIMessage("Done.")]))


def call_left_at_the_end():
    return line(a=gives(messages=[asking("search", "x")]))


def result_with_the_wrong_id():
    return line(
        a=gives(messages=[asking("search", "x")]), b=gives(messages=[ToolMessage("y", tool_call_id="other")])
    )


def call_trimmed_away():
    return line(
        a=gives(messages=[asking("search", "x"), ToolMessage("y", tool_call_id="call")]),
        trim=lambda state: {"messages": [RemoveMessage(id=state["messages"][-2].id)]},
    )


def prompt_cut_between_call_and_result():
    return agent(("search", "a"), ("search", "b"), "Both found.", window=-3)


def tool_before_interrupt():
    return chain(Desk, a=lambda state: {"text": search.invoke("canoe"), "done": interrupt("Book it?")})


def model_before_interrupt_in_a_subgraph():
    async def draft(state):
        reply = await Scripted(replies=["Dear Sir"]).ainvoke("Write")
        return {"done": interrupt(reply.content)}

    return line(sub=line(a=draft).compile())


def interrupt_caught():
    async def ask(state):
        with suppress(Exception):
            return {"done": interrupt("Sure?")}
        return {"done": True}

    return line(a=ask)
