import subprocess
from itertools import combinations
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspector.layout import level, worker
from inspector.layout.cache import CAPACITY, LayoutCache
from inspector.layout.geometry import Request, Size, key_of, shown_part
from inspector.layout.nesting import lay_out
from inspector.probe.description import END, START, Edge, Node, Topology
from tests.support.topologies import SHAPES, SUPERVISOR, SUPPORT_DESK, UNKNOWN_TARGETS, chain, graph, tree

LABEL = Size(50, 16)


def request(topology, direction="down", collapsed=()):
    sizes = {"start": Size(60, 22), "end": Size(9, 9)}
    return Request(
        topology,
        tuple((node.id, sizes.get(node.kind, Size(140, 44))) for node in topology.nodes),
        tuple((key_of(edge), LABEL) for edge in topology.edges if edge.label or edge.kind == "join"),
        frozenset(collapsed),
        direction,
    )


def mesh(count, **inner):
    names = [f"n{number}" for number in range(count)]
    return graph((START, "n0"), *((one, other) for one in names for other in (*names, END)), **inner)


def boxes_of(*args, **kwargs):
    return {box.node: box for box in lay_out(request(*args, **kwargs)).boxes}


def holds(box, point, slack):
    x, y = point
    return -slack < x - box.left < box.width + slack and -slack < y - box.top < box.height + slack


def overlap(one, other):
    return (
        one.left < other.left + other.width
        and other.left < one.left + one.width
        and one.top < other.top + other.height
        and other.top < one.top + one.height
    )


def samples(route):
    for index in range(0, len(route.points) - 1, 3):
        for t in (0.1, 0.3, 0.5, 0.7, 0.9):
            weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3)
            axes = zip(*route.points[index : index + 4], strict=True)
            yield tuple(sum(w * value for w, value in zip(weights, axis, strict=True)) for axis in axes)


def assert_sound(topology, direction):
    geometry = lay_out(request(topology, direction))
    shown = shown_part(topology, frozenset())
    boxes = {box.node: box for box in geometry.boxes}
    parents = {node.id: node.parent for node in shown.nodes}
    assert boxes.keys() == parents.keys()
    assert sorted(route.edge for route in geometry.routes) == sorted(map(key_of, shown.edges))

    for one, other in combinations(geometry.boxes, 2):
        assert overlap(one, other) == other.node.startswith(f"{one.node}:")
    for route in geometry.routes:
        source, target = route.edge
        for node, point in ((source, route.points[0]), (target, route.tip)):
            assert holds(boxes[node], point, 0.1) and not holds(boxes[node], point, -0.1)
        siblings = [box for node, box in boxes.items() if parents[node] == parents[source]]
        for x, y in (*samples(route), route.label):
            assert -0.1 < x < geometry.size.width + 0.1 and -0.1 < y < geometry.size.height + 0.1
            assert not any(holds(box, (x, y), -0.1) for box in siblings)
            assert not parents[source] or holds(boxes[parents[source]], (x, y), 0)


@st.composite
def topologies(draw, depth=2):
    names = [f"n{number}" for number in range(draw(st.integers(1, 7)))]
    ends = st.tuples(st.sampled_from([START, *names]), st.sampled_from([*names, END]))
    kinds, labels = st.sampled_from(["edge", "router", "join", "send"]), st.sampled_from(["", "label"])
    edges = [
        Edge(*pair, draw(kinds), draw(labels)) for pair in draw(st.lists(ends, max_size=16, unique=True))
    ]
    nodes = [Node(name, unknown_targets=draw(st.booleans())) for name in names]
    inner = {names[-1]: draw(topologies(depth - 1))} if depth and draw(st.booleans()) else {}
    return graph(*edges, nodes=nodes, **inner)


@pytest.mark.parametrize("direction", ["down", "right"])
@pytest.mark.parametrize("shape", SHAPES)
def test_common_shapes_lose_nothing_and_overlap_nowhere(shape, direction):
    assert_sound(SHAPES[shape], direction)


@settings(max_examples=150)
@given(topologies(), st.sampled_from(["down", "right"]))
def test_random_graphs_lose_nothing_and_overlap_nowhere(topology, direction):
    assert_sound(topology, direction)


@pytest.mark.parametrize(("direction", "axis"), [("down", "top"), ("right", "left")])
def test_a_supervisor_comes_between_the_start_and_its_workers(direction, axis):
    at = {node: getattr(box, axis) for node, box in boxes_of(SUPERVISOR, direction).items()}
    assert at[START] < at["supervisor"] < at["researcher"] == at["coder"] == at["writer"]


def test_unreached_nodes_sit_below_the_node_whose_targets_are_unknown():
    boxes = boxes_of(UNKNOWN_TARGETS)
    assert boxes["classify"].top < boxes["shipping"].top == boxes["returns"].top


def uneven_fan():
    branches = ("first", "second", "wide")
    return graph(
        (START, "split"),
        *(("split", name) for name in branches),
        *((name, "merge") for name in branches),
        ("wide", "check"),
        ("check", "review"),
        ("review", "merge"),
        wide=chain("x", "y", "z"),
    )


def test_a_fan_opens_and_closes_at_the_middle_of_its_row():
    boxes = boxes_of(uneven_fan())
    row = [boxes[name] for name in ("first", "second", "wide")]
    middle = (min(box.left for box in row) + max(box.left + box.width for box in row)) / 2
    for name in (START, "split", "merge"):
        assert boxes[name].left + boxes[name].width / 2 == pytest.approx(middle)


def test_a_long_edge_with_nothing_in_its_way_bends_once():
    routes = {route.edge: route for route in lay_out(request(uneven_fan())).routes}
    for name in ("first", "second"):
        assert len({x for x, _ in routes[name, "merge"].points}) == 2


def test_an_end_that_nothing_reaches_has_no_box():
    assert boxes_of(graph((START, "a"))).keys() == {START, "a"}


def test_a_collapsed_subgraph_is_one_box_of_the_given_size():
    boxes = boxes_of(SUPPORT_DESK, collapsed={"after_sales"})
    assert not any(":" in node for node in boxes)
    assert (boxes["after_sales"].width, boxes["after_sales"].height) == (140, 44)


def test_a_small_subgraph_turns_sideways_only_if_the_graph_then_fits_better():
    assert boxes_of(SUPPORT_DESK)["after_sales:order"].flow == "right"
    abreast = graph(*((START, name) for name in "abc"), **dict.fromkeys("abc", chain("x", "y", "z")))
    assert boxes_of(abreast)["a:x"].flow == "down"


@pytest.mark.parametrize("count", [6, 7, 13])
def test_a_graph_in_which_all_link_to_all_is_a_ring_that_no_edge_cuts(count):
    topology = mesh(count, n2=chain("x", "y"))
    assert_sound(topology, "down")
    web = {route.edge[0] for route in lay_out(request(topology)).routes if route.in_web}
    assert web == {f"n{number}" for number in range(count)}


def test_a_supervisor_of_many_workers_stays_in_rows():
    star = graph(
        (START, "boss"), *(pair for n in range(30) for pair in (("boss", f"n{n}"), (f"n{n}", "boss")))
    )
    assert not any(route.in_web for route in lay_out(request(star)).routes)


@settings(max_examples=50)
@given(topologies())
def test_the_layout_for_huge_graphs_loses_nothing_and_overlaps_nowhere(topology):
    with patch.object(level, "GRAPHVIZ_SLOTS", 0):
        assert_sound(topology, "down")


def test_an_empty_topology_has_an_empty_geometry():
    assert lay_out(request(Topology())).boxes == ()


def test_a_chain_deeper_than_the_recursion_limit_is_laid_out_in_silence(capfd):
    assert len(boxes_of(chain(*(f"n{number}" for number in range(1200))))) == 1202
    assert capfd.readouterr().err == ""


def test_the_worker_gives_the_same_geometry_from_a_folder_with_its_own_inspector(tmp_path):
    (tmp_path / "inspector.py").write_text("raise SystemExit('the wrong module')")
    large = request(tree(200))
    assert worker.needs_worker(large) and not worker.needs_worker(request(SUPPORT_DESK))
    done = subprocess.run(worker.COMMAND, input=worker.encode(large), capture_output=True, cwd=tmp_path)
    assert worker.decode(done.stdout) == lay_out(large)


def test_the_cache_forgets_the_layout_used_longest_ago():
    cache, requests = LayoutCache(), [request(chain(f"n{number}")) for number in range(CAPACITY + 1)]
    for each in requests:
        cache.put(each, lay_out(each))
        cache.get(requests[0])
    assert cache.get(request(chain("n0"))) == lay_out(requests[0])
    assert cache.get(requests[1]) is None
