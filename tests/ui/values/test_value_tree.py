import json

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip, QTreeWidgetItemIterator

from inspector.model.diff import ABSENT
from inspector.model.secrets import MASK, Mask
from inspector.model.values import Secret, tagged
from inspector.ui.values.value_tree import KeyRow, ValueTree

ORDER = {"items": [{"price": 5}, {"price": 6}], "api_key": "hunter2hunter2"}


@pytest.fixture
def tree(qtbot):
    tree = ValueTree()
    qtbot.addWidget(tree)
    tree.resize(430, 300)
    tree.show()
    return tree


def show(tree, mask=None, **state):
    tree.set_rows([KeyRow(key, value) for key, value in state.items()], mask or Mask())
    tree.grab()


def centre(tree):
    return tree.visualItemRect(tree.currentItem()).center()


def menu(tree):
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, centre(tree), tree.mapToGlobal(centre(tree)))
    QApplication.sendEvent(tree.viewport(), event)
    popup = QApplication.activePopupWidget()
    popup.hide()
    return {action.text(): action for action in popup.actions() if action.text()}


def test_previews_count_what_is_long_and_name_types(tree):
    chat = [{"role": "user", "content": "hi"}] * 3
    show(tree, chat=chat, many=list(range(12)), few=[1, 2], order=tagged({"n": 1}, "Order"))
    items = [tree.topLevelItem(row) for row in range(4)]
    assert [item.summary(Mask(), 80) for item in items] == ["3 messages", "12 items", "[1, 2]", "{n: 1}"]
    assert items[3].type_label() == "Order"


def test_a_click_selects_and_the_arrow_opens(tree, qtbot):
    show(tree, order=ORDER)
    with qtbot.waitSignal(tree.path_selected) as signal:
        qtbot.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=centre_of_first(tree))
    assert signal.args == [("order",)]
    qtbot.keyClick(tree, Qt.Key.Key_Right)
    qtbot.keyClick(tree, Qt.Key.Key_Down)
    assert tree.selected_path == ("order", "items")


def centre_of_first(tree):
    return tree.visualItemRect(tree.topLevelItem(0)).center()


def test_selection_and_expansion_outlive_their_rows(tree, qtbot):
    path = ("order", "items", 1, "price")
    show(tree, order=ORDER)
    assert tree.select_path(path)
    with qtbot.assertNotEmitted(tree.path_selected):
        for state in ({"other": 1}, {"order": None}, {"order": {"items": [1]}}, {}):
            show(tree, **state)
            assert tree.selectedItems() == []
            assert tree.value_at(path) is ABSENT
            assert not tree.select_path(path)
            show(tree, first=0, order=ORDER)
            assert [(item.path, item.value) for item in tree.selectedItems()] == [(path, 6)]
            assert tree.visualItemRect(tree.currentItem()).isValid()


def test_a_closed_row_stays_closed_and_opens_on_fresh_values(tree):
    show(tree, order={"n": 1})
    tree.select_path(("order", "n"))
    tree.topLevelItem(0).setExpanded(False)
    show(tree, order={"n": 2})
    assert tree.selected_path == ("order",)
    assert not tree.topLevelItem(0).isExpanded()
    tree.topLevelItem(0).setExpanded(True)
    assert tree.topLevelItem(0).child(0).value == 2


def test_the_top_row_stays_in_view_when_rows_appear_above(tree):
    keys = {f"k{n}": n for n in range(100)}
    show(tree, **keys)
    tree.select_path(("k0",))
    tree.verticalScrollBar().setValue(40)
    show(tree, a=1, b=2, **keys)
    assert tree.itemAt(0, 0).path == ("k40",)


@pytest.mark.parametrize("as_dict", [False, True])
def test_huge_containers_open_in_pages(tree, as_dict):
    show(tree, big={f"k{n}": n for n in range(100_000)} if as_dict else list(range(100_000)))
    assert tree.select_path(("big", "k87654" if as_dict else 87_654))
    assert tree.currentItem().value == 87_654
    assert sum(1 for _ in QTreeWidgetItemIterator(tree)) < 500


def test_secrets_stay_out_of_tooltips_and_copies(tree, qtbot):
    rows = [
        KeyRow("order", ORDER, writers=lambda: (("<b>a", "a"), ("b", "b"))),
        KeyRow("vault", Secret({"pin": 1})),
    ]
    tree.set_rows(rows, Mask())
    assert not tree.select_path(("vault", "pin"))
    tree.select_path(("order",))
    QApplication.sendEvent(tree.viewport(), QHelpEvent(QEvent.Type.ToolTip, centre(tree), centre(tree)))
    assert "Written by &lt;b&gt;a, b" in QToolTip.text()
    assert MASK in QToolTip.text()
    QToolTip.hideText()
    tree.select_path(("order", "api_key"))
    qtbot.keyClick(tree, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert json.loads(QGuiApplication.clipboard().text()) == MASK
    tree.set_rows(rows, Mask(reveal=True))
    menu(tree)["Copy as JSON"].trigger()
    assert json.loads(QGuiApplication.clipboard().text()) == "hunter2hunter2"
    menu(tree)["Copy path"].trigger()
    assert QGuiApplication.clipboard().text() == "order.api_key"


@pytest.mark.parametrize("editable", [False, True])
def test_editing_is_offered_only_when_allowed(tree, qtbot, editable):
    requests = []
    tree.edit_requested.connect(requests.append)
    tree.set_editable(editable)
    show(tree, amount=640)
    tree.select_path(("amount",))
    qtbot.keyClick(tree, Qt.Key.Key_F2)
    qtbot.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=centre(tree))
    qtbot.mouseDClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=centre(tree))
    if edit := menu(tree).get("Edit…"):
        edit.trigger()
    assert requests == [("amount",)] * (3 if editable else 0)


def test_five_hundred_keys_keep_their_rows_from_step_to_step(tree):
    steps = [[KeyRow(f"k{n}", [step, n]) for n in range(500)] for step in range(20)]
    tree.set_rows(steps[0], Mask())
    last = tree.topLevelItem(499)
    for rows in steps:
        tree.set_rows(rows, Mask())
    assert tree.topLevelItem(499) is last
    assert tree.value_at(("k499", 0)) == 19
