import operator
from functools import partial
from itertools import pairwise
from typing import Annotated, Literal

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import before_model, wrap_model_call, wrap_tool_call
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.tools import tool
from langgraph.func import entrypoint
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.types import Command, Send
from typing_extensions import TypedDict

from inspector.probe.describe import describe
from inspector.probe.execution_mode import needs_async
from inspector.probe.topology import read_topology


class State(TypedDict):
    items: Annotated[list[str], operator.add]


def idle(state):
    return {}


async def idle_async(state):
    return {}


def begin(first=idle, *others, **options):
    """A builder that starts at `a`, and has the other nodes unconnected."""
    builder = StateGraph(State).add_node("a", first, **options).add_edge(START, "a")
    for name in others:
        builder.add_node(name, idle)
    return builder


def edges(graph):
    return {(edge.source, edge.target): (edge.kind, edge.label) for edge in read_topology(graph).edges}


def leaving(source, builder):
    return {target: edge for (start, target), edge in edges(builder.compile()).items() if start == source}


def nodes(graph):
    return {node.id: node for node in read_topology(graph).nodes}


def undeclared_goto(state):
    return Command(goto="b")


@pytest.mark.parametrize(
    "builder",
    [
        begin(idle, "b").add_conditional_edges("a", lambda state: "b"),
        begin(idle, "b").add_conditional_edges("a", lambda state: [Send("b", state)]),
        begin(undeclared_goto, "b"),
    ],
    ids=["router", "send", "goto"],
)
def test_undeclared_targets_are_marked_unknown_and_no_edge_is_invented_or_lost(builder):
    graph = builder.add_edge("b", END).compile()
    assert edges(graph).keys() == {(START, "a"), ("b", END)}
    assert [node.id for node in nodes(graph).values() if node.unknown_targets] == ["a"]


def test_a_routers_return_type_declares_its_targets():
    def route(state) -> Literal["b", "__end__"]:
        return "b"

    builder = begin(idle, "b").add_conditional_edges("a", route)
    assert leaving("a", builder) == {"b": ("router", "b"), END: ("router", "end")}


def test_goto_targets_come_from_the_return_type_or_from_destinations():
    def declared(state) -> Command[Literal["b"]]:
        return Command(goto="b")

    assert leaving("a", begin(declared, "b")) == {"b": ("goto", "")}
    labelled = begin(undeclared_goto, "b", destinations={"b": "hand over"})
    assert leaving("a", labelled) == {"b": ("goto", "hand over")}
    assert not nodes(labelled.compile())["a"].unknown_targets


def test_only_the_targets_that_a_router_sends_to_are_fan_outs():
    def route(state):
        return [Send("b", {"items": [item]}) for item in state["items"]] or "c"

    builder = begin(idle, "b", "c").add_conditional_edges("a", route, ["b", "c"])
    assert leaving("a", builder) == {"b": ("send", ""), "c": ("router", "c")}


def test_a_computed_send_is_a_fan_out_if_one_node_is_declared():
    def route(state):
        return [Send(item, state) for item in state["items"]]

    builder = begin(idle, "b").add_conditional_edges("a", route, ["b", END])
    assert leaving("a", builder) == {"b": ("send", ""), END: ("router", "end")}


def test_two_labels_for_one_target_are_both_kept():
    builder = begin(idle, "b").add_conditional_edges("a", idle, {"yes": "b", "maybe": "b", "no": END})
    assert leaving("a", builder) == {"b": ("router", "yes, maybe"), END: ("router", "no")}


def test_joins_deferred_nodes_and_edges_to_the_end_are_as_declared():
    builder = begin(idle, "b", "c").add_node("last", idle, defer=True)
    plain = [("a", "b"), ("a", "last"), ("a", END), ("c", "last"), ("last", END)]
    for source, target in plain:
        builder.add_edge(source, target)
    graph = builder.add_edge(["a", "b"], "c").compile(interrupt_before=["c"])
    assert edges(graph) == {
        **dict.fromkeys([(START, "a"), *plain], ("edge", "")),
        **dict.fromkeys([("a", "c"), ("b", "c")], ("join", "")),
    }
    assert [node.id for node in nodes(graph).values() if node.deferred] == ["last"]
    assert [node.id for node in nodes(graph).values() if node.pause_before] == ["c"]


def test_a_path_of_300_steps_is_whole():
    names = [f"n{number}" for number in range(300)]
    builder = StateGraph(State).add_sequence([(name, idle) for name in names]).add_edge(START, "n0")
    assert edges(builder.compile()).keys() == set(pairwise([START, *names]))


def test_an_entrypoint_is_one_node_with_its_source():
    @entrypoint()
    def workflow(text: str):
        return text

    assert edges(workflow).keys() == {(START, "workflow"), ("workflow", END)}
    assert nodes(workflow)["workflow"].source.path == __file__


def test_subgraphs_nest_whether_they_are_nodes_or_are_called_by_nodes():
    innermost = begin().add_edge("a", END).compile()

    def call(state):
        return innermost.invoke(state)

    graph = begin(begin(call).compile(checkpointer=False)).compile()
    assert [node.id for node in nodes(graph).values() if node.kind == "subgraph"] == ["a", "a:a"]
    assert {("a:__start__", "a:a"), ("a:a:a", "a:a:__end__")} < edges(graph).keys()


@pytest.mark.parametrize("node", [idle, partial(idle)])
def test_a_nodes_source_is_its_function(node):
    source, line = nodes(begin(node).compile())["a"].source, idle.__code__.co_firstlineno
    assert (source.path, source.first_line, source.last_line) == (__file__, line, line + 1)


def test_a_key_of_an_arbitrary_class_leaves_the_other_keys_their_schema():
    class Connection:
        pass

    class Mixed(MessagesState):
        connection: Connection
        count: int

    described = describe("mixed", StateGraph(Mixed).add_node(idle).add_edge(START, "idle").compile())
    assert described.input_schema["properties"]["count"]["type"] == "integer"
    assert described.chat_key == "messages"
    assert {key.name: key.reducer for key in described.keys}["messages"] == "add_messages"


@tool
def search(query: str):
    """Finds documents."""


@tool
async def fetch(url: str):
    """Reads a page."""


@before_model
def trim(state, runtime):
    return None


def passing(request, handler):
    return handler(request)


async def passing_async(request, handler):
    return await handler(request)


def agent(*middleware, tools=(search,)):
    return create_agent(GenericFakeChatModel(messages=iter(())), tools, middleware=middleware)


def test_an_agent_shows_its_hooks_its_loop_and_its_tools():
    graph, hook = agent(trim, wrap_model_call(passing)), "trim.before_model"
    assert nodes(graph).keys() == {START, hook, "model", "tools", END}
    assert {(START, hook), (hook, "model"), ("model", "tools"), ("tools", hook), ("model", END)} <= edges(
        graph
    ).keys()
    assert dict(nodes(graph)["tools"].related)["search"].path == __file__


MODES = {
    "sync node": (lambda: begin().compile(), False),
    "async node": (lambda: begin(idle_async).compile(), True),
    "async router": (lambda: begin().add_conditional_edges("a", idle_async).compile(), True),
    "async node in a subgraph": (lambda: begin(begin(idle_async).compile()).compile(), True),
    "async tool": (lambda: agent(tools=[fetch]), True),
    "sync model wrapper": (lambda: agent(wrap_model_call(passing)), False),
    "async model wrapper": (lambda: agent(wrap_model_call(passing_async)), True),
    "sync tool wrapper": (lambda: agent(wrap_tool_call(passing)), False),
    "async tool wrapper": (lambda: agent(wrap_tool_call(passing_async)), True),
    "sync wrapper in a subgraph": (lambda: begin(agent(wrap_model_call(passing))).compile(), False),
}


@pytest.mark.parametrize(("make", "expected"), MODES.values(), ids=MODES)
def test_a_graph_runs_in_the_mode_that_its_code_supports(make, expected):
    assert needs_async(make()) is expected
