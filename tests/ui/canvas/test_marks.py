import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QApplication

from inspector.model.activity import Activity, EdgeActivity, NodeActivity
from inspector.probe.description import END, Node, Topology
from inspector.ui.canvas.card_item import TEXT_LEFT
from inspector.ui.canvas.text import STRONG_DETAIL
from tests.support.topologies import MAP_REDUCE, SELF_LOOP

DONE = NodeActivity("done", 1)


class Repaints(QObject):
    def __init__(self, widget):
        QApplication.processEvents()
        super().__init__(widget)
        self.region = QRegion()
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.region += event.region()
        return False


def looks(canvas):
    return {node: item.look for node, item in canvas.view.scene.nodes.items()}


@pytest.mark.parametrize(
    ("activity", "line"),
    [
        (NodeActivity("done", 1, 0.41, 212), "0.4 s · 212 tokens"),
        (NodeActivity("current", 1, 0.012, 12_345), "12 ms · 12.3k tokens"),
        (NodeActivity("done", 1, 150, tasks=12), "12 tasks · 2 min 30 s"),
        (DONE, "done"),
        (NodeActivity("running", 1, 0.4), "running…"),
        (NodeActivity("waiting"), "waiting for you"),
        (NodeActivity("failed"), "failed"),
        (NodeActivity("next"), "next"),
    ],
)
def test_a_status_is_said_in_words(canvas, activity, line):
    canvas.set_activity(Activity({"intent": activity, "after_sales": activity}))
    canvas.grab()
    assert (looks(canvas)["intent"].line, looks(canvas)["reply"].line) == (line, "not run")


def test_without_a_thread_nothing_is_dimmed(canvas):
    canvas.set_topology(SELF_LOOP)
    canvas.set_activity(Activity({"count": DONE}))
    assert looks(canvas)["report"].dimmed
    canvas.set_activity(Activity())
    assert not any(look.dimmed for look in looks(canvas).values())
    assert looks(canvas)["report"].line == "deferred"


def test_the_end_is_lit_once_an_edge_to_it_is_taken(canvas):
    for edges, dimmed in (({}, True), ({("reply", END): EdgeActivity()}, False), ({}, True)):
        canvas.set_activity(Activity({"reply": DONE}, edges))
        assert looks(canvas)[END].dimmed == dimmed


def test_a_fan_out_shows_its_count(canvas):
    canvas.set_topology(MAP_REDUCE)
    canvas.set_activity(Activity({"split": DONE}, {("split", "summarise"): EdgeActivity(sends=12)}))
    assert canvas.view.scene.edges["split", "summarise"].look.note == "×12"


def test_only_what_changed_is_repainted(qtbot, canvas):
    nodes = {"intent": DONE, "reply": NodeActivity("running")}
    canvas.set_activity(Activity(nodes))
    repaints = Repaints(canvas.view.viewport())
    nodes["reply"] = DONE
    canvas.set_activity(Activity(nodes))
    qtbot.waitUntil(lambda: repaints.region.contains(canvas.node_centre("reply")))
    assert not repaints.region.contains(canvas.node_centre("intent"))


def test_a_comparison_names_each_side_until_activity_is_shown_again(canvas):
    shared = {("__start__", "intent"): EdgeActivity()}
    left = Activity({"intent": DONE, "approval": DONE}, shared | {("intent", "after_sales"): EdgeActivity()})
    right = Activity({"intent": DONE, "reply": DONE}, shared | {("intent", "reply"): EdgeActivity()})
    canvas.set_comparison(left, right)
    canvas.grab()
    lines = [looks(canvas)[node].line for node in ("intent", "approval", "reply", "after_sales")]
    assert lines == ["both", "only A", "only B", "not run"]
    notes = {edge: item.look.note for edge, item in canvas.view.scene.edges.items() if item.look.note}
    assert notes == {("intent", "after_sales"): "A", ("intent", "reply"): "B"}
    assert canvas.legend.isVisible()

    canvas.set_activity(left)
    assert canvas.legend.isHidden() and looks(canvas)["reply"].line == "not run"


def test_a_long_middleware_name_gets_two_lines(canvas):
    long, short = "HumanInTheLoopMiddleware.after_model", "tools.search"
    canvas.set_topology(Topology((Node(long), Node(short))))
    nodes = canvas.view.scene.nodes
    assert nodes[long].rect.height() > nodes[short].rect.height()
    assert nodes[long].rect.width() > STRONG_DETAIL.width("HumanInTheLoopMiddleware") + TEXT_LEFT


def test_a_sides_letter_keeps_clear_of_nodes_and_of_its_arrowhead(canvas):
    scene = canvas.view.scene
    canvas.set_comparison(Activity({}, dict.fromkeys(scene.edges, EdgeActivity(1))), Activity())
    letter = scene.edges["reply", END].label_rect()
    assert not letter.isEmpty() and letter.left() > scene.nodes[END].rect.center().x() + 4
    assert not any(letter.intersects(item.rect) for item in scene.nodes.values())
