"""Graphs that come close to a fault, and have none. Each takes a greeting as its input."""

import json
import operator
from functools import wraps
from typing import Annotated

from faulty_parts import Data, Desk, Model, Scripted, agent, asking, gives, line, looping, search, wired
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage, SystemMessage, ToolMessage
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langgraph.channels import EphemeralValue, Topic
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, Overwrite, RetryPolicy, Send, interrupt
from parts import chain, parallel
from typing_extensions import TypedDict

_CHAT = [("user", "one"), ("ai", "two"), ("user", "three")]


def _reduced(reducer, kind=list):
    return TypedDict("Reduced", {"value": Annotated[kind, reducer], "messages": list})


def _read_between(reader):
    return line(a=gives(items=["one"]), between=reader, b=gives(items=["two"]))


def labels_numbers_and_flags():
    return line(
        a=gives(text="waiting for approval", n=1, done=False, items="等待经理审批"),
        b=gives(text="approved", n=2, done=True, items="完成"),
    )


def progress_in_sentences():
    return line(a=gives(status="Looking up the order in the shop."), b=gives(status="Writing the reply now."))


def record_filled_in():
    return line(
        a=gives(items={"name": "kettle", "price": None}), b=gives(items={"name": "kettle", "price": 6})
    )


def position_moved():
    return line(a=gives(items=[1, 2]), b=gives(items=[3, 4]))


def read_by_a_library():
    return _read_between(lambda state: {"text": json.dumps(state, default=str)})


def read_by_a_computed_key():
    return _read_between(lambda state: {"n": sum(len(state[key]) for key in ("items",))})


def read_by_unpacking():
    return _read_between(lambda state: {"text": "{items}".format(**state)})


def read_behind_a_decorator():
    def logged(function):
        @wraps(function)
        def wrapper(*args, **kwargs):
            return function(*args, **kwargs)

        return wrapper

    return _read_between(logged(lambda state: {"n": len(state["items"])}))


def read_by_a_chain():
    return _read_between(RunnableLambda(operator.itemgetter("items")) | (lambda items: {"n": len(items)}))


def read_in_a_subgraph():
    return _read_between(line(inner=lambda state: {"n": len(state["items"])}).compile())


def read_in_a_subgraph_that_saves_nothing():
    return _read_between(line(inner=lambda state: {"n": len(state["items"])}).compile(checkpointer=False))


def read_where_it_was_written():
    inner = line(a=gives(items=["one"]), use=lambda state: {"n": len(state["items"])})
    return line(sub=inner.compile(), b=gives(items=["two"]))


def read_by_a_router():
    builder = wired("START>a", a=gives(items=["one"]), b=gives(items=["two"]))
    return builder.add_conditional_edges("a", lambda state: "b" if state["items"] else END)


def read_through_a_property():
    class Sized(Model):
        @property
        def size(self):
            return len(self.items)

    return chain(Sized, a=gives(items=["one"]), between=lambda state: {"n": state.size}, b=gives(items=[2]))


def changed_in_place_and_returned():
    def add(state):
        state.items.append("two")
        return {"items": state.items}

    def reply(state):
        state["messages"].append(AIMessage("ok"))
        return state

    return line(sub=chain(Data, a=gives(items=["one"]), b=add).compile(), reply=reply)


def copy_changed_under_the_same_name():
    def node(state):
        items = state.items
        items = list(items)
        items.append("two")
        return {"n": len(items)}

    return line(sub=chain(Model, a=node).compile())


def tool_asks_before_it_acts():
    @tool
    def book(query: str):
        """Books, once a person agrees."""
        return f"booked: {interrupt(query)}"

    return line(a=gives(messages=[asking("book", "canoe")]), tools=ToolNode([book]))


def scratch_key_for_a_template():
    def node(state):
        state["text"] = "scratch"
        return {"status": "{text}".format(**state)}

    return line(a=node)


def conversation_without_a_reducer():
    return line(
        a=gives(history=[HumanMessage("hi")]),
        b=lambda state: {"history": [*state["history"], AIMessage("hello"), AIMessage("well?")]},
        keep_last=lambda state: {"history": state["history"][-1:]},
        condense=lambda state: {"history": [SystemMessage(f"So far: {state['history']}")]},
    )


def conversation_trimmed():
    return line(
        a=gives(messages=_CHAT),
        trim=lambda state: {"messages": [RemoveMessage(id=each.id) for each in state["messages"][:-2]]},
        b=lambda state: {"messages": Overwrite(state["messages"][-1:])},
    )


def whole_conversation_returned():
    def reply(state):
        return {"messages": state["messages"] + [AIMessage("ok")]}

    return line(a=reply, b=reply, sub=line(inner=reply).compile(), c=lambda state: {"messages": []}, d=reply)


def subgraph_trims_for_its_own_use():
    inner = line(
        trim=lambda state: {"messages": [RemoveMessage(id=state["messages"][0].id)]},
        reply=lambda state: {"messages": [AIMessage(str(len(state["messages"])))]},
    )
    return line(a=gives(messages=_CHAT), sub=inner.compile())


def parallel_writes_combined():
    return parallel(
        Desk,
        a=gives(log=["a"], total=1, facts={"a": 1, "same": 0}, advice="go", notes=["x"]),
        b=gives(log=["b"], total=2, facts={"b": 2, "same": 0}, advice=None, notes=[]),
        c=gives(advice="go"),
    )


def reducer_picks_the_best():
    schema = _reduced(lambda old, new: old if len(old) > len(new) else new, str)
    return parallel(
        schema, a=gives(value="A short one, this is."), b=gives(value="This one is somewhat longer.")
    )


def reducer_takes_any_flag():
    return parallel(_reduced(lambda old, new: old or new, bool), a=gives(value=False), b=gives(value=True))


def reducer_keeps_a_window():
    schema = _reduced(lambda old, new: (old + new)[-2:])
    return chain(schema, a=gives(value=[1, 2]), b=gives(value=[3, 4]), c=gives(value=[5]))


def reducer_drops_repeats():
    schema = _reduced(lambda old, new: list(dict.fromkeys(old + new)))
    return chain(
        schema, a=gives(value=[1, 2]), b=lambda state: {"value": [*state["value"], 3]}, c=gives(value=[1, 2])
    )


def reducer_resets_on_empty():
    schema = _reduced(lambda old, new: old + new if new else [])
    return chain(
        schema, a=gives(value=[1]), reset=lambda state: {"value": []}, b=lambda s: {"value": s["value"]}
    )


def same_item_each_lap():
    return looping(
        lambda state: len(state["log"]) < 8, a=lambda s: {"log": ["tick", "tock"], "n": len(s["log"])}
    )


def private_subgraph_says_the_same_twice():
    class Given(TypedDict):
        n: int

    inner = StateGraph(Desk, input_schema=Given).add_node("inner", gives(log=["checked"]))
    inner = inner.add_edge(START, "inner").compile()
    return line(a=inner, b=inner)


def empty_list_means_nothing_new():
    return line(
        a=gives(log=["worn"]),
        b=lambda state: {"log": []},
        c=lambda state: {"log": [] if "worn" in state["log"] else ["worn"]},
        d=lambda state: {"text": state["log"]},
    )


def pages_without_hits():
    def fetch(state):
        page = state.get("n", 0)
        return {"n": page + 1, "log": [page] if page in (0, 4) else []}

    return looping(lambda state: len(state["log"]) < 2, fetch=fetch)


def channels_that_empty_themselves():
    class State(TypedDict, total=False):
        flash: Annotated[list, EphemeralValue]
        events: Annotated[list, Topic(str)]
        messages: list

    return chain(State, a=gives(flash=[1], events="x"), b=gives(flash=[2], events="x"), c=gives(), d=gives())


def sent_tasks_return_their_argument():
    builder = wired("work>collect", work=lambda given: {**given, "log": [given["part"]]}, collect=gives())
    return builder.add_conditional_edges(START, lambda state: [Send("work", {"part": n}) for n in (1, 1, 2)])


def key_only_for_the_router():
    builder = wired("START>a", a=lambda state: {"next": "b"}, b=gives())
    return builder.add_conditional_edges("a", lambda state: state["next"])


def subgraph_with_keys_of_its_own():
    class Inner(MessagesState):
        scratch: str

    inner = chain(Inner, inner=gives(scratch="mine")).compile()
    return line(a=inner, b=lambda state: inner.invoke(state))


def command_for_the_parent():
    inner = chain(MessagesState, a=lambda state: Command(graph=Command.PARENT, update={"n": 1}, goto="b"))
    return wired("START>sub", sub=inner.compile(), b=gives())


def two_subgraphs_in_one_function():
    first = line(a=gives(n=1), b=gives()).compile()
    second = chain(Data, a=gives(items=[1]), other=lambda state: {"items": [len(state.items)]}).compile()
    return line(both=lambda state: {"n": first.invoke({})["n"] + len(second.invoke({"n": 0}))})


def goto_agrees_with_the_edge():
    return line(a=lambda state: Command(goto="b"), b=lambda state: Command(update={"n": 1}), c=gives())


def router_sees_what_its_node_wrote():
    class Narrow(TypedDict):
        text: str

    def node(state: Narrow):
        return {"done": True}

    return line(a=node).add_conditional_edges("a", lambda state: END if state["done"] else "a")


def uneven_branches_joined():
    return wired("START>a START>b b>c a+c>merge", a=gives(), b=gives(), c=gives(), merge=gives(log=["once"]))


def uneven_branches_deferred():
    builder = wired("START>a START>b b>c a>merge c>merge", a=gives(), b=gives(), c=gives())
    return builder.add_node("merge", gives(log=["once"]), defer=True)


def logger_after_every_stage():
    return wired(
        "START>a a>b a>audit b>audit", a=gives(n=1), b=gives(n=2), audit=lambda state: {"log": [state["n"]]}
    )


def fan_out_in_a_loop():
    builder = wired(
        "START>plan plan>a plan>b a>merge b>merge", plan=gives(), a=gives(), b=gives(), merge=gives(total=1)
    )
    return builder.add_conditional_edges("merge", lambda state: "plan" if state["total"] < 3 else END)


def join_that_nobody_reaches():
    return wired("START>other a+b>c", other=gives(), a=gives(), b=gives(), c=gives())


def long_loop_cut_short():
    return looping(lambda state: state["n"] < 1000, a=lambda state: {"n": state.get("n", 0) + 1})


def polling_without_a_trace():
    answers = iter([True] * 6 + [False])
    return looping(lambda state: next(answers), a=gives(status="waiting"))


def agent_searches_for_several_things():
    return agent(("search", "a"), ("search", "b"), ("search", "a"), ("send_note", "x"), "All sent.")


def agent_polls():
    states = iter(["queued", "queued", "queued", "ready"])

    @tool
    def job(query: str):
        """Tells how a job is doing."""
        return next(states)

    return agent(*[("job", "7")] * 4, "It is ready.", tools=[job])


def agent_retries():
    return agent(("search", "crash"), ("search", "kettle"), "Your kettle arrives on Monday.")


def agent_admits_an_error():
    return agent(("search", "crash"), "I couldn't reach the index.")


def agent_admits_no_results():
    return agent(("search", "nothing"), "抱歉，没有找到订单。")


def dangling_call_mended():
    def mend(state):
        *earlier, last = state["messages"]
        return {"messages": Overwrite([*earlier, ToolMessage("skipped", tool_call_id="call"), last])}

    return line(
        a=gives(messages=[asking("search", "x"), HumanMessage("never mind")]),
        mend=mend,
        b=gives(messages=[AIMessage("Fine.")]),
    )


def parent_answers_its_subgraphs_call():
    inner = line(a=gives(messages=[asking("search", "x")])).compile()
    return line(sub=inner, b=gives(messages=[ToolMessage("y", tool_call_id="call")]))


def tool_after_interrupt():
    return line(a=lambda state: {"done": interrupt("Book it?"), "text": search.invoke("canoe")})


def effect_in_a_task():
    @task
    def draft():
        return Scripted(replies=["Dear Sir"]).invoke("Write").content

    @entrypoint()
    def letter(given):
        return interrupt(draft().result())

    return letter


def retried_node():
    failures = iter([True, True, False])

    def flaky(state):
        search.invoke("canoe")
        if next(failures):
            raise ConnectionError

    policy = RetryPolicy(initial_interval=0, jitter=False)
    return StateGraph(Desk).add_node(flaky, retry_policy=policy).add_edge(START, "flaky")


def interrupt_inside_a_narrow_except():
    def ask(state):
        try:
            return {"n": int(interrupt("How many?"))}
        except ValueError:
            return {"n": 0}

    return line(a=ask)
