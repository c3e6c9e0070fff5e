"""What the probe reports about a graph."""

from dataclasses import dataclass, field
from typing import Any, Literal

START = "__start__"
END = "__end__"

NodeKind = Literal["start", "end", "node", "subgraph", "task"]
EdgeKind = Literal["edge", "router", "goto", "join", "send", "call"]
# A "value" takes one write a step. A "passing" one is cleared a step later, and so is a "topic".
ChannelKind = Literal["value", "reducer", "delta", "passing", "topic", "other"]
# A reducer "keeps" one argument whatever the other holds, "compares" them to choose, "mutates" one in
# place, or takes "either" with `or` or `and`.
ReducerHabit = Literal["keeps", "compares", "mutates", "either"]
JsonSchema = dict[str, Any]


def short_name(node: str) -> str:
    """As its own graph's code spells it. A node's id begins with those of the subgraphs around it."""
    return node.rpartition(":")[2]


def is_within(node: str, host: str) -> bool:
    """Whether it is that node, or lies inside it."""
    return f"{node}:".startswith(f"{host}:")


@dataclass(frozen=True)
class SourceSpan:
    """The lines, counted from 1, that define a function or a graph."""

    path: str
    first_line: int
    last_line: int


@dataclass(frozen=True)
class Node:
    """`id` is `outer:inner` inside a subgraph. Node names cannot hold a colon."""

    id: str
    kind: NodeKind = "node"
    source: SourceSpan | None = None
    # Its routers, and for a tool node its tools, by name.
    related: tuple[tuple[str, SourceSpan], ...] = ()
    deferred: bool = False
    # A router or `Command(goto)` of this node declares no targets, so edges may be missing.
    unknown_targets: bool = False
    pause_before: bool = False
    pause_after: bool = False
    # Seen at run time only.
    observed: bool = False

    @property
    def name(self) -> str:
        return short_name(self.id)

    @property
    def parent(self) -> str:
        """The id of the enclosing subgraph, or "" at the top."""
        return self.id.rpartition(":")[0]

    @property
    def is_terminal(self) -> bool:
        return self.kind in ("start", "end")


@dataclass(frozen=True)
class Edge:
    """Joins two nodes of one parent. A topology has at most one edge for each ordered pair."""

    source: str
    target: str
    kind: EdgeKind = "edge"
    label: str = ""
    observed: bool = False

    @property
    def conditional(self) -> bool:
        return self.kind not in ("edge", "join")


@dataclass(frozen=True)
class Topology:
    """Every node and edge at every depth. A subgraph precedes its children."""

    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()


@dataclass(frozen=True)
class StateKey:
    name: str
    # The subgraph whose state has the key, or "" at the top.
    owner: str = ""
    reducer: str | None = None
    channel: ChannelKind = "other"
    # Of a reducer that the user wrote.
    reducer_source: SourceSpan | None = None
    reducer_habits: tuple[ReducerHabit, ...] = ()
    is_output: bool = True


@dataclass(frozen=True)
class StateUse:
    """What the source of a node or a router does with the state. All but the flags list keys."""

    reads: tuple[str, ...] = ()
    # The state goes where the analysis cannot follow, so any key may be read.
    escapes: bool = False
    # It returns the state that it was given.
    echoes: bool = False
    # What its input schema leaves out.
    unseen: tuple[str, ...] = ()
    # Asked whether they are empty.
    tests: tuple[str, ...] = ()
    # It puts the items that they held into its update, or else only some of those.
    hands_back: tuple[str, ...] = ()
    narrows: tuple[str, ...] = ()
    # Given nothing but an empty constant.
    clears: tuple[str, ...] = ()
    # Their values are changed in place.
    mutates: tuple[str, ...] = ()
    # Set on the state itself, which reaches nobody, and never returned.
    strands: tuple[str, ...] = ()
    # The line at which it sets or changes a key.
    lines: tuple[tuple[str, int], ...] = ()

    def could_read(self, key: str) -> bool:
        return key in self.reads or (self.escapes and key not in self.unseen)


@dataclass(frozen=True)
class Router:
    name: str
    use: StateUse
    source: SourceSpan | None = None
    # Those of its path map, if it has one.
    answers: tuple[str, ...] = ()
    # Without a schema of its own, it also gets whatever its node returned.
    sees_update: bool = False


@dataclass(frozen=True)
class Behaviour:
    """What a node's code and wiring say that it can do."""

    node: str
    use: StateUse = StateUse()
    routers: tuple[Router, ...] = ()
    # The targets of its static edges.
    successors: tuple[str, ...] = ()
    # Its source has a `Command(goto=END)`.
    goes_to_end: bool = False


@dataclass(frozen=True)
class Join:
    sources: tuple[str, ...]
    target: str


@dataclass(frozen=True)
class GraphDescription:
    name: str
    topology: Topology
    keys: tuple[StateKey, ...] = ()
    input_schema: JsonSchema = field(default_factory=dict)
    context_schema: JsonSchema | None = None
    # The input key that takes messages, if the graph can be chatted with.
    chat_key: str | None = None
    langgraph_version: str = ""
    behaviours: tuple[Behaviour, ...] = ()
    joins: tuple[Join, ...] = ()


@dataclass(frozen=True)
class RecordedCode:
    """What a run ran with. `files` maps each of the user's files to the digest of its text."""

    description: GraphDescription
    files: dict[str, str]


@dataclass(frozen=True)
class Frame:
    path: str
    line: int
    function: str
    code: str


@dataclass(frozen=True)
class Failure:
    """An error as users need it: the cause, their own lines of the traceback, and what to do."""

    summary: str
    frames: tuple[Frame, ...] = ()
    advice: str = ""
    traceback: str = ""
    # An environment variable that seems to be missing.
    variable: str | None = None
    # The key whose value could not be checkpointed.
    unstorable_key: str | None = None


@dataclass(frozen=True)
class GraphRef:
    """Where a graph is: `attribute`, which may be dotted, of the file `path` or else of `module`."""

    name: str
    attribute: str
    path: str | None = None
    module: str | None = None
    description: str = ""
    # Why it cannot be opened, if that is known without importing it.
    problem: str | None = None
