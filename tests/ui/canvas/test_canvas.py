import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from inspector.model.activity import Activity, EdgeActivity, NodeActivity
from inspector.ui.theme import theme
from tests.support.topologies import AGENT, NESTED, SHAPES, SUPPORT_DESK, chain, graph, tree

LEFT = Qt.MouseButton.LeftButton


def click(qtbot, canvas, scene_point):
    qtbot.mouseClick(canvas.view.viewport(), LEFT, pos=canvas.view.to_view().map(scene_point).toPoint())


def toggle(qtbot, canvas, subgraph):
    click(qtbot, canvas, canvas.view.scene.nodes[subgraph].toggle_rect().center())


def shows_everything(canvas):
    return QRectF(canvas.rect()).contains(canvas.view.to_view().mapRect(canvas.view.scene.rect))


def near(one, other):
    return (one - other).manhattanLength() <= 2


@pytest.mark.parametrize("direction", ["down", "right"])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_fits_clear_of_the_controls(canvas, shape, direction):
    canvas.set_direction(direction)
    canvas.set_topology(SHAPES[shape])
    canvas.fit()
    canvas.grab()
    assert shows_everything(canvas) and canvas.view.zoom <= 1.15
    assert not canvas.view.scene.touches(canvas.view.to_scene().mapRect(QRectF(canvas.controls.geometry())))


def test_a_graph_that_had_to_move_clear_of_the_controls_then_comes_to_rest(qtbot, canvas):
    canvas.set_topology(graph(*((f"n{a}", f"n{b}") for a in range(7) for b in range(7) if a != b)))
    canvas.resize(500, 240)
    for _ in range(5):
        QApplication.processEvents()
    with qtbot.assertNotEmitted(canvas.view.zoom_changed):
        for _ in range(5):
            QApplication.processEvents()


def test_an_equal_topology_is_not_drawn_again(qtbot, canvas):
    with qtbot.waitSignal(canvas.drawn):
        canvas.set_topology(chain("a"))
    with qtbot.assertNotEmitted(canvas.drawn):
        canvas.set_topology(chain("a"))


def test_a_click_selects_a_node_and_a_click_beside_it_selects_none(qtbot, canvas):
    for position, expected in (
        (canvas.node_centre("after_sales:order"), "after_sales:order"),
        (canvas.node_centre("after_sales"), "after_sales"),
        (QPoint(5, 300), None),
    ):
        with qtbot.waitSignal(canvas.node_selected) as selected:
            qtbot.mouseClick(canvas.view.viewport(), LEFT, pos=position)
        assert selected.args == [expected]


def test_selecting_from_outside_marks_the_node_without_a_signal(qtbot, canvas):
    with qtbot.assertNotEmitted(canvas.node_selected):
        canvas.select_node("reply")
    assert [node for node, item in canvas.view.scene.nodes.items() if item.selected] == ["reply"]


def test_a_click_on_a_marker_asks_for_a_breakpoint_which_is_then_a_red_dot(qtbot, canvas):
    marker = canvas.view.scene.nodes["approval"].marker_centre("before")
    with qtbot.waitSignal(canvas.breakpoint_toggled) as toggled, qtbot.assertNotEmitted(canvas.node_selected):
        click(qtbot, canvas, marker)
    assert toggled.args == ["approval", "before"]
    canvas.set_breakpoints(frozenset({("approval", "before")}))
    pixel = canvas.grab().toImage().pixelColor(canvas.view.to_view().map(marker).toPoint())
    assert pixel == QColor(theme.colours.danger)


def test_hovering_shows_where_breakpoints_go(qtbot, canvas):
    marker = canvas.view.to_view().map(canvas.view.scene.nodes["intent"].marker_centre("after")).toPoint()
    QTest.mouseMove(canvas.windowHandle(), canvas.node_centre("intent"))
    qtbot.waitUntil(lambda: canvas.grab().toImage().pixelColor(marker) == QColor(theme.colours.danger_soft))


def test_a_double_click_collapses_a_subgraph(canvas):
    QTest.mouseDClick(canvas.windowHandle(), LEFT, pos=canvas.node_centre("after_sales"))
    assert "after_sales:order" not in canvas.view.scene.nodes


def test_the_context_menu_toggles_a_breakpoint(qtbot, canvas):
    at, viewport = canvas.node_centre("intent"), canvas.view.viewport()
    QApplication.sendEvent(
        viewport, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, viewport.mapToGlobal(at))
    )
    menu = canvas.findChild(QMenu)
    action = next(each for each in menu.actions() if each.text() == "Pause after")
    with qtbot.waitSignal(canvas.breakpoint_toggled) as toggled:
        qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    assert toggled.args == ["intent", "after"]


def test_subgraphs_collapse_and_expand_at_any_depth(qtbot, canvas):
    canvas.set_topology(NESTED)
    toggle(qtbot, canvas, "outer:middle:inner")
    toggle(qtbot, canvas, "outer")
    assert not any(":" in node for node in canvas.view.scene.nodes)
    toggle(qtbot, canvas, "outer")
    assert "outer:middle:inner" in canvas.view.scene.nodes
    assert "outer:middle:inner:agent" not in canvas.view.scene.nodes
    assert shows_everything(canvas)


def test_a_toggle_stays_under_the_pointer_when_zoomed(qtbot, canvas):
    def position():
        return canvas.view.to_view().map(canvas.view.scene.nodes["after_sales"].toggle_rect().center())

    canvas.actual_size()
    before = position()
    toggle(qtbot, canvas, "after_sales")
    assert "after_sales:order" not in canvas.view.scene.nodes
    assert near(position(), before)


def test_a_very_large_graph_opens_collapsed(canvas):
    canvas.set_topology(chain("a", "b", a=tree(100), b=tree(100)))
    assert len(canvas.view.scene.nodes) == 4


def test_the_wheel_and_a_pinch_zoom_about_the_pointer(canvas):
    at, zoom = QPointF(canvas.node_centre("approval")), canvas.view.zoom
    wheel = (QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    pinch = (Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice(), 2)
    for event in (
        QWheelEvent(at, at, *wheel, Qt.ScrollPhase.NoScrollPhase, False),
        QNativeGestureEvent(*pinch, at, at, at, 0.2, QPointF()),
    ):
        QApplication.sendEvent(canvas.view.viewport(), event)
        assert canvas.view.zoom > zoom
        assert near(canvas.node_centre("approval"), at.toPoint())
        zoom = canvas.view.zoom
    assert canvas.controls.zoom_button.text() == f"{zoom:.0%}"


def test_dragging_pans_and_selects_nothing(qtbot, canvas):
    start, viewport = canvas.node_centre("intent"), canvas.view.viewport()
    with qtbot.assertNotEmitted(canvas.node_selected):
        qtbot.mousePress(viewport, LEFT, pos=start)
        qtbot.mouseMove(viewport, start + QPoint(60, 40))
        qtbot.mouseRelease(viewport, LEFT, pos=start + QPoint(60, 40))
    assert near(canvas.node_centre("intent"), start + QPoint(60, 40))


def test_it_stays_fitted_until_the_user_zooms(qtbot, canvas):
    canvas.fit()
    canvas.resize(420, 260)
    qtbot.waitUntil(lambda: canvas.view.size() == canvas.size())
    assert shows_everything(canvas)
    canvas.zoom_in()
    zoom = canvas.view.zoom
    canvas.resize(900, 600)
    canvas.set_topology(NESTED, keep_view=True)
    assert canvas.view.zoom == zoom
    canvas.set_topology(AGENT)
    assert canvas.view.zoom == 1.15


def test_nested_graphs_too_small_to_read_open_close_up_and_follow_the_run_until_fitted(canvas):
    canvas.set_topology(chain("a", "b", a=chain(*"cdefgh"), b=chain(*"ijklmn")))
    assert canvas.view.zoom == 0.75 and canvas.rect().contains(canvas.node_centre("__start__"))
    canvas.set_activity(Activity({"b:n": NodeActivity("running")}))
    assert canvas.view.zoom == 0.75 and canvas.rect().contains(canvas.node_centre("b:n"))
    canvas.fit()
    canvas.set_activity(Activity({"a:c": NodeActivity("running")}))
    assert shows_everything(canvas)


def test_a_canvas_that_shrinks_closes_up_on_the_active_node(qtbot, canvas):
    canvas.set_activity(Activity({"reply": NodeActivity("waiting")}))
    canvas.resize(700, 160)
    qtbot.waitUntil(lambda: canvas.view.zoom == 0.75)
    assert canvas.rect().contains(canvas.node_centre("reply"))


def test_in_a_web_only_taken_edges_and_those_of_the_selected_node_stand_out(canvas):
    canvas.set_topology(graph(*((f"n{a}", f"n{b}") for a in range(7) for b in range(7) if a != b)))
    canvas.set_activity(Activity({"n1": NodeActivity("done")}, {("n1", "n2"): EdgeActivity()}))
    canvas.select_node("n0")
    canvas.grab()
    strong = {key for key, edge in canvas.view.scene.edges.items() if not edge.is_faint}
    assert strong == {("n1", "n2"), *(("n0", f"n{b}") for b in range(1, 7))}


def test_the_direction_button_turns_the_graph(qtbot, canvas):
    with qtbot.waitSignal(canvas.direction_changed) as changed:
        qtbot.mouseClick(canvas.controls.direction_button, LEFT)
    assert changed.args == ["right"]
    assert canvas.node_centre("intent").x() < canvas.node_centre("reply").x()


def test_a_zoomed_view_follows_the_running_node(canvas):
    canvas.view.zoom_to(3)
    for node in ("reply", "intent"):
        assert not canvas.rect().contains(canvas.node_centre(node))
        canvas.set_activity(Activity({node: NodeActivity("running")}))
        assert canvas.rect().contains(canvas.node_centre(node))


def test_a_node_that_turns_into_a_subgraph_keeps_its_marks(canvas):
    canvas.set_topology(chain("work"))
    canvas.set_activity(Activity({"work": NodeActivity("running")}))
    canvas.select_node("work")
    canvas.set_topology(chain("work", work=AGENT), keep_view=True)
    item = canvas.view.scene.nodes["work"]
    assert item.selected and item.look.line == "running…"
    assert item.rect.contains(canvas.view.scene.nodes["work:tools"].rect)


def test_find_expands_centres_and_steps_through_matches(qtbot, canvas):
    toggle(qtbot, canvas, "after_sales")
    found = []
    canvas.node_selected.connect(found.append)
    qtbot.mouseClick(canvas.controls.find_button, LEFT)
    qtbot.keyClicks(canvas.finder.box, "LI")
    assert found[-1] == "after_sales:policy"
    assert near(canvas.node_centre("after_sales:policy"), canvas.rect().center())

    qtbot.keyClick(canvas.finder.box, Qt.Key.Key_Backspace)
    qtbot.keyClick(canvas.finder.box, Qt.Key.Key_Return)
    assert (found[-1], canvas.finder.count.text()) == ("after_sales:logistics", "2 of 5")
    assert sum(item.matched for item in canvas.view.scene.nodes.values()) == 5

    qtbot.keyClicks(canvas.finder.box, "zz")
    assert canvas.finder.count.text() == "No match"
    qtbot.keyClick(canvas.finder.box, Qt.Key.Key_Escape)
    assert canvas.finder.isHidden()


def test_it_follows_the_theme(canvas):
    theme.apply(dark=True)
    image = canvas.grab().toImage()
    assert QColor(theme.colours.canvas) in (image.pixelColor(1, 1), image.pixelColor(8, 8))


def test_a_large_graph_is_laid_out_while_the_window_goes_on(qtbot, canvas):
    with qtbot.waitSignal(canvas.drawn, timeout=20_000):
        canvas.set_topology(tree(1000))
        canvas.set_activity(Activity({"n7": NodeActivity("failed")}))
        assert canvas.progress.isVisible() and not canvas.view.scene.nodes
    canvas.grab()
    assert canvas.progress.isHidden() and shows_everything(canvas)
    assert canvas.view.scene.nodes["n7"].look.line == "failed"

    canvas.set_topology(SUPPORT_DESK)
    canvas.set_topology(tree(1000))
    assert len(canvas.view.scene.nodes) == 1001, "the second time it comes from the cache"


def test_a_layout_can_be_cancelled_and_tried_again(qtbot, canvas):
    canvas.set_topology(graph(*((f"n{a}", f"n{b}") for a in range(9) for b in range(9))))
    qtbot.mouseClick(canvas.progress.cancel_button, LEFT)
    assert "cancelled" in canvas.progress.message.text()
    with qtbot.waitSignal(canvas.drawn, timeout=20_000):
        qtbot.mouseClick(canvas.progress.retry_button, LEFT)
    assert len(canvas.view.scene.edges) == 81
