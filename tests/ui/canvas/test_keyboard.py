from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu

from tests.support.topologies import chain

Key = Qt.Key


def selected(canvas):
    return next((node for node, item in canvas.view.scene.nodes.items() if item.selected), None)


def press(qtbot, canvas, *keys):
    for key in keys:
        qtbot.keyClick(canvas.view, key)


def test_up_and_down_visit_every_node_along_the_flow_and_keep_it_in_view(qtbot, canvas):
    canvas.set_topology(chain("a", "b", a=chain("x", "y")))
    canvas.view.zoom_to(3)
    visited = []
    for _ in canvas.view.scene.nodes:
        press(qtbot, canvas, Key.Key_Down)
        visited.append(selected(canvas))
        assert visited[-1] == "a" or canvas.rect().contains(canvas.node_centre(visited[-1]))
    assert visited == ["__start__", "a", "a:__start__", "a:x", "a:y", "a:__end__", "b", "__end__"]
    press(qtbot, canvas, Key.Key_Up)
    assert selected(canvas) == canvas.view.accessibleDescription() == "b"
    press(qtbot, canvas, Key.Key_Escape)
    assert selected(canvas) is None


def test_enter_collapses_and_expands_the_selected_subgraph(qtbot, canvas):
    canvas.select_node("after_sales")
    for is_open in (False, True):
        press(qtbot, canvas, Key.Key_Return)
        assert ("after_sales:order" in canvas.view.scene.nodes) == is_open


def test_the_menu_key_opens_the_menu_of_the_selected_node(qtbot, canvas):
    canvas.select_node("reply")
    event = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(1, 1), QPoint(1, 1))
    QApplication.sendEvent(canvas.view, event)
    with qtbot.waitSignal(canvas.breakpoint_toggled) as toggled:
        for key in (Key.Key_Down, Key.Key_Return):
            qtbot.keyClick(canvas.view.findChild(QMenu), key)
    assert toggled.args == ["reply", "before"]


def test_keys_zoom_pan_and_fit(qtbot, canvas):
    zoom, centre = canvas.view.zoom, canvas.node_centre("reply")
    qtbot.keyClick(canvas.view, Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert canvas.node_centre("reply").x() < centre.x()
    press(qtbot, canvas, Key.Key_Plus)
    assert canvas.view.zoom > zoom
    press(qtbot, canvas, Key.Key_0)
    assert (canvas.view.zoom, canvas.node_centre("reply")) == (zoom, centre)


def test_closing_the_finder_gives_the_focus_to_the_graph(qtbot, canvas):
    canvas.show_find()
    qtbot.keyClick(canvas.finder.box, Key.Key_Escape)
    assert canvas.focusWidget() is canvas.view


def test_every_button_has_a_name_in_words(canvas):
    for each in canvas.findChildren(QAbstractButton):
        assert (each.accessibleName() or each.text())[0].isalpha()
