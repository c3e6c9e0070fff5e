"""Topologies of common shapes, written by hand."""

from dataclasses import replace

from inspector.probe.description import END, START, Edge, Node, Topology


def graph(*edges, nodes=(), **inner):
    """An edge is `(source, target[, kind[, label]])`. Keywords turn nodes into subgraphs."""
    edges = [each if isinstance(each, Edge) else Edge(*each) for each in edges]
    declared = {START: Node(START, "start")}
    declared |= {name: Node(name) for edge in edges for name in (edge.source, edge.target) if name != START}
    declared |= {node.id: node for node in nodes}
    declared.pop(END, None)
    declared[END] = Node(END, "end")

    every = []
    for name, node in declared.items():
        if name not in inner:
            every.append(node)
            continue
        every.append(replace(node, kind="subgraph"))
        every += [replace(each, id=f"{name}:{each.id}") for each in inner[name].nodes]
        edges += [
            replace(each, source=f"{name}:{each.source}", target=f"{name}:{each.target}")
            for each in inner[name].edges
        ]
    return Topology(tuple(every), tuple(edges))


def chain(*names, **inner):
    return graph(*zip((START, *names), (*names, END), strict=True), **inner)


def tree(count):
    """Each node routes to three more."""
    return graph((START, "n0"), *((f"n{(i - 1) // 3}", f"n{i}", "router") for i in range(1, count)))


SUPPORT_DESK = graph(
    (START, "intent"),
    ("intent", "after_sales", "router", "after_sales"),
    ("intent", "reply", "router", "other"),
    ("after_sales", "approval", "router", "over 500"),
    ("after_sales", "reply", "router"),
    ("approval", "reply"),
    ("reply", END),
    after_sales=chain("order", "logistics", "policy"),
)
AGENT = graph(
    (START, "agent"),
    ("agent", "tools", "router", "call"),
    ("agent", END, "router", "done"),
    ("tools", "agent"),
)
SUPERVISOR = graph(
    (START, "supervisor"),
    *(("supervisor", worker, "goto") for worker in ("researcher", "coder", "writer", END)),
    *((worker, "supervisor") for worker in ("researcher", "coder", "writer")),
)
MAP_REDUCE = graph(
    (START, "split"), ("split", "summarise", "send"), ("summarise", "combine"), ("combine", END)
)
JOIN = graph(
    *((START, source) for source in ("web", "papers", "news")),
    ("papers", "rank"),
    *((source, "write", "join") for source in ("web", "rank", "news")),
    ("write", "review"),
    ("review", "write", "router", "rewrite"),
    ("review", END, "router", "accept"),
)
NESTED = chain("plan", "outer", outer=chain("middle", middle=chain("prepare", "inner", inner=AGENT)))
SELF_LOOP = graph(
    (START, "count"),
    ("count", "count", "router", "again"),
    ("count", "report", "router", "enough"),
    ("report", END),
    nodes=[Node("report", deferred=True, pause_before=True)],
)
UNKNOWN_TARGETS = graph(
    (START, "classify"),
    Edge("classify", "billing", "router", observed=True),
    ("billing", END),
    ("shipping", END),
    ("returns", "classify"),
    nodes=[Node("classify", unknown_targets=True)],
)
FUNCTIONAL = graph(
    (START, "workflow"),
    ("workflow", END),
    *(Edge("workflow", task, "call", observed=True) for task in ("fetch", "grade")),
    nodes=[Node(task, "task", observed=True) for task in ("fetch", "grade")],
)
ODD_NAMES = (
    'say "hi" \\N',
    "<b>bold</b> & co",
    "查询订单物流状态",
    "two\nlines\x07",
    "a_very_long_name_" * 5,
)
ODD_TEXT = graph(
    (START, ODD_NAMES[0]),
    *((ODD_NAMES[0], name, "router", name) for name in ODD_NAMES[1:]),
    *((name, END) for name in ODD_NAMES[1:]),
)

SHAPES = {
    "support desk": SUPPORT_DESK,
    "agent": AGENT,
    "supervisor": SUPERVISOR,
    "map-reduce": MAP_REDUCE,
    "join": JOIN,
    "nested": NESTED,
    "self-loop": SELF_LOOP,
    "unknown targets": UNKNOWN_TARGETS,
    "functional": FUNCTIONAL,
    "odd text": ODD_TEXT,
}
