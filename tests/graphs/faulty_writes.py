"""Graphs that lose, repeat or hide a write."""

import operator
import threading
from dataclasses import replace
from functools import partial
from typing import Annotated

from faulty_parts import Data, Desk, Model, gives, line, looping, wired
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, Overwrite, Send
from parts import chain, parallel
from pydantic import BaseModel
from typing_extensions import TypedDict

_CHAT = [("user", "one"), ("ai", "two"), ("user", "three")]


def _sends(node, *arguments):
    builder = wired("", work=node)
    return builder.add_conditional_edges(
        START, lambda state: [Send("work", each) for each in arguments], ["work"]
    )


def list_replaced_in_a_model():
    async def second(state: Model):
        return Command(update={"items": [f"tyres {state.n}"]})

    return chain(Model, a=gives(items=["brakes"]), b=second)


def list_replaced_through_the_returned_state():
    def second(state):
        state["items"] = ["tyres"]
        return state

    return line(a=gives(items=["brakes"]), between=lambda state: {**state, "n": 1}, b=second)


def list_replaced_past_helpers():
    def size(state, key):
        return len(state.get(key, ""))

    class Checker:
        def __call__(self, state):
            return {"items": [self.measure(state)]}

        def measure(self, state):
            return size(state, "text")

    def counting(key, state):
        return {"n": size(state, key)}

    return line(a=gives(items=["brakes"]), between=partial(counting, "text"), b=Checker())


def list_emptied():
    return line(a=gives(items=["brakes"]), b=gives(items=[]))


def map_replaced():
    return chain(Data, a=gives(items={"pads": 1}), b=lambda state: replace(state, items={"tyres": 2}))


def loop_keeps_only_its_last():
    return looping(lambda state: state["n"] < 3, a=lambda s: {"n": s.get("n", 0) + 1, "items": [s.get("n")]})


def list_replaced_in_a_subgraph():
    return line(a=gives(items=["brakes"]), sub=line(b=gives(items=["tyres"])).compile())


def subgraphs_list_replaced():
    return line(sub=line(a=gives(items=["brakes"])).compile(), b=gives(items=["tyres"]))


def sentence_replaced():
    return line(a=gives(text="Kettle, 640.00, paid by card"), b=gives(text="Delivered on 3 May"))


def chinese_sentence_replaced():
    return line(a=gives(text="订单已发货预计明天送达"), b=gives(text="退款"))


def record_replaced():
    return line(a=gives(text=Data("kettle", n=640)), b=gives(text=Data("parcel")))


def conversation_wiped():
    return line(
        a=gives(history=[HumanMessage("hello")]),
        b=lambda state: {"history": [AIMessage(f"you said {state['history'][-1].content}")]},
    )


def sent_tasks_race():
    return _sends(lambda given: {"advice": given}, "close", "open")


def overwrite_beats_a_sibling():
    return parallel(Desk, a=gives(log=["kept?"]), b=gives(log=Overwrite(["mine"])))


def merged_entries_clash():
    return parallel(Desk, a=gives(facts={"price": 1, "a": 1}), b=gives(facts={"price": 2}))


def nodes_conflict():
    return parallel(Model, a=gives(text="one"), b=lambda state: Command(update={"text": "two"}))


def sent_tasks_conflict():
    return _sends(lambda given: {"text": given}, "one", "two")


def conflict_in_a_subgraph():
    return line(sub=parallel(Desk, a=gives(n=1), b=gives(n=2)).compile())


def overwrites_conflict():
    return parallel(Desk, a=gives(log=Overwrite([1])), b=gives(log=Overwrite([2])))


def pairs_drop_a_key():
    return chain(Data, a=lambda state: Command(update=[("txet", "typo")]))


def command_drops_a_key():
    async def node(state):
        return Command(update={"txet": "typo"})

    return chain(Data, a=node)


def model_drops_a_key():
    class Answer(BaseModel):
        text: str
        score: int

    return line(a=lambda state: Answer(text="fine", score=3))


def parent_command_drops_a_key():
    inner = line(a=lambda state: Command(graph=Command.PARENT, update={"stauts": "x"}, goto="b"))
    return wired("START>sub", sub=inner.compile(), b=gives(n=1))


def key_stays_in_the_subgraph():
    class Inner(TypedDict, total=False):
        n: int
        score: int

    return line(sub=chain(Inner, a=gives(score=9)).compile(), b=lambda state: {"n": state.get("score", 0)})


def plain():
    return line(a=gives(n=1))


def list_extended_and_returned():
    return line(a=gives(notes=["one"]), b=lambda state: {"notes": state["notes"] + ["two"]})


def model_returned_whole():
    def second(state: Model):
        state.n = 2
        return state

    return chain(Model, a=gives(log=["one"]), b=second)


def list_changed_and_returned_to_a_reducer():
    def second(state):
        log = state["log"]
        log.append("two")
        return Command(update={"log": log})

    return line(a=gives(log=["one"]), b=second)


def filtered_list_appended():
    return line(a=gives(log=[1, 2, 3]), b=lambda state: {"log": [n for n in state["log"] if n > 2]})


def function_returns_its_subgraphs_state():
    inner = line(inner=gives(log=["two"])).compile()
    return line(a=gives(log=["one"]), b=lambda state: inner.invoke(state))


def messages_rebuilt_without_their_ids():
    def reply(state):
        return {"messages": [*((each.type, each.content) for each in state["messages"]), ("ai", "four")]}

    return line(a=gives(messages=_CHAT), b=reply)


def total_added_to_itself():
    return line(a=gives(total=5), sub=line(inner=gives(n=1)).compile())


def queue_never_drained():
    return line(
        a=gives(notes=["letter"]),
        post=lambda state: {"n": len(state["notes"]), "notes": []},
        b=lambda state: {"text": state["notes"]},
    )


def errors_outlive_their_fix():
    def validate(state):
        return {"log": [] if state.get("n") else ["empty"], "n": state.get("n", 0) + 1}

    return looping(lambda state: len(state["log"]) > 0 and state["n"] < 4, validate=validate)


def none_clears_nothing():
    return line(
        a=gives(advice="stop"), reset=lambda state: {"advice": None}, b=lambda s: {"text": s["advice"]}
    )


def slice_trims_nothing():
    return line(a=gives(messages=_CHAT), b=lambda state: {"messages": state["messages"][-2:]})


def entry_left_out_of_a_merge():
    def forget(state):
        facts = dict(state["facts"])
        del facts["old"]
        return {"facts": facts}

    return line(a=gives(facts={"old": 1, "new": 2, "other": 3}), b=forget)


def removal_stored_as_an_item():
    return line(a=gives(log=[HumanMessage("hi", id="1")]), b=gives(log=[RemoveMessage(id="1")]))


def overwrite_stays_in_the_subgraph():
    return line(a=gives(log=["old"]), sub=line(inner=gives(log=Overwrite([]))).compile())


def nested_value_changed():
    async def second(state):
        for row in state.items:
            row["price"] = 0
        return {"n": 1}

    return chain(Data, a=gives(items=[{"price": 5}]), b=second)


def value_changed_in_a_subgraph():
    class Out(TypedDict):
        n: int

    inner = StateGraph(Desk, output_schema=Out).add_node("inner", lambda state: state["items"].append(2))
    inner.add_edge(START, "inner")
    return line(a=gives(items=[1]), sub=inner.compile())


def prompt_built_in_the_state():
    def second(state):
        messages = state["messages"]
        messages.insert(0, HumanMessage("Be brief.", id="rule"))
        return {"messages": [AIMessage("ok")]}

    return line(a=gives(messages=_CHAT), b=second)


def field_assigned_and_not_returned():
    def node(state: Model):
        state.n += 1
        return {"text": "counted"}

    return chain(Model, a=node)


def router_counts():
    def again(state):
        state["n"] = state.get("n", 0) + 1
        return state["n"] < 3

    return looping(again, a=gives(done=False))


def reducer_changes_its_argument():
    def extend(old, new):
        old.extend(new)
        return old

    class State(TypedDict):
        seen: Annotated[list, extend]

    return chain(State, a=gives(seen=["once"])).add_conditional_edges("a", lambda state: END)


def lock_in_a_subgraph():
    return line(sub=line(a=lambda state: {"items": {"lock": threading.Lock()}}).compile())


def reducer_makes_an_object():
    class State(TypedDict):
        seen: Annotated[list, lambda old, new: operator.add(old, [iter(new)])]

    return chain(State, a=gives(seen=["once"]))


def document_in_the_state():
    return line(a=gives(text="page " * 100_000), b=gives(n=1))
