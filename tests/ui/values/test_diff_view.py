import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QPushButton

from inspector.model.diff import ABSENT
from inspector.model.secrets import MASK, Mask
from inspector.model.values import Secret, tagged
from inspector.ui.theme import theme
from inspector.ui.values.diff_view import DiffView
from inspector.ui.values.pill import Pill, pill_width

INSIDE = QPoint(60, 12)


@pytest.fixture
def view(qtbot):
    view = DiffView()
    qtbot.addWidget(view)
    view.resize(430, 400)
    view.show()
    return view


def rows(view):
    view.grab()
    return [
        side.sign + "".join(f"«{text}»" if look == "changed" else text for text, look in side.pieces)
        for block in view.blocks
        for side in block.sides
    ]


def test_changed_words_are_marked_under_their_path(view):
    view.show_diff({"note": "paid by card"}, {"note": "paid by cash"}, Mask(), name="order")
    assert rows(view) == ['−"paid by «card»"', '+"paid by «cash»"']
    assert view.blocks[0].caption == "order.note"


def test_an_added_message_reads_as_a_message_and_is_tagged_once(view):
    call = {"type": "ai", "content": "", "tool_calls": [{"name": "find", "args": {"password": "x"}}]}
    view.show_diff([], [{"type": "human", "content": "Hi"}, call], Mask(), after_tag=("agent", "agent"))
    assert rows(view) == ["+user: Hi", f"+assistant: calls find {{password: {MASK}}}"]
    assert [block.sides[0].tag for block in view.blocks] == [("agent", "agent"), None]


def test_an_unchanged_value_is_shown_and_no_value_is_not(view):
    view.show_diff("a\nb", "a\nb", Mask())
    assert rows(view) == ['"a\nb"']
    view.show_diff(ABSENT, ABSENT, Mask())
    assert rows(view) == []


def test_rows_that_look_alike_say_why_they_differ(view):
    view.show_diff("2026-05-03", tagged("2026-05-03", "date"), Mask())
    assert rows(view) == ['−"2026-05-03"  str', '+"2026-05-03"  date']


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("api_key", "first", "second"),
        ("vault", Secret("first"), Secret("second")),
        ("url", "postgres://me:first@db", "postgres://me:second@db"),
    ],
)
def test_a_changed_secret_shows_as_changed_but_masked(view, name, before, after):
    view.show_diff(before, after, Mask(), name=name)
    old, new = rows(view)
    assert MASK in old
    assert new.endswith("new secret")
    assert "first" not in old
    assert "second" not in new
    view.show_diff(before, after, Mask(reveal=True), name=name)
    assert "second" in rows(view)[1]


def test_no_cut_lays_part_of_a_secret_open(view):
    secret = "QZ" * 20
    for shift in range(0, 45, 3):
        filler = f"{secret} " * 200 + " " * shift
        for before in (f"{filler}a {filler}", f"a {filler}c", ABSENT):
            view.show_diff(before, f"{filler}b {filler}", Mask().knowing([secret]))
            assert not set("QZ") & set("".join(rows(view)))


def test_a_click_unfolds_what_did_not_change(view, qtbot):
    filler = "word " * 100
    view.show_diff(f"{filler}old", f"{filler}new", Mask())
    assert len(rows(view)[1]) < 120
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=INSIDE)
    assert rows(view)[1] == f'+"{filler}«new»"'


def test_fifty_differences_come_at_a_time(view, qtbot):
    view.show_diff([], list(range(70)), Mask())
    bar, more = view.verticalScrollBar(), view.findChild(QPushButton)
    bar.setValue(bar.maximum())
    assert rows(view)[-1] == "+49"
    assert view.viewport().rect().contains(more.geometry())
    qtbot.mouseClick(more, Qt.MouseButton.LeftButton)
    bar.setValue(bar.maximum())
    assert rows(view)[-1] == "+69"
    assert not more.isVisible()


@pytest.mark.parametrize("dark", [False, True])
def test_side_by_side_puts_the_old_on_the_left(view, dark):
    view.show_diff(1, 2, Mask(), side_by_side=True)
    theme.apply(dark=dark)
    image = view.grab().toImage()
    assert image.pixelColor(150, 12) == QColor(theme.colours.danger_soft)
    assert image.pixelColor(380, 12) == QColor(theme.colours.success_soft)


def test_copies_are_masked(view):
    view.show_diff({"password": "a", "n": 1}, {"password": "b", "n": 1}, Mask(), name="login")
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, INSIDE, view.mapToGlobal(INSIDE))
    QApplication.sendEvent(view.viewport(), event)
    menu, copies = QApplication.activePopupWidget(), {}
    menu.hide()
    for action in menu.actions():
        action.trigger()
        copies[action.text()] = QGuiApplication.clipboard().text()
    assert json.loads(copies["Copy new part as JSON"]) == MASK
    assert json.loads(copies["Copy old value as JSON"]) == {"password": MASK, "n": 1}
    assert copies["Copy path"] == "login.password"


def test_of_fifty_megabytes_only_an_excerpt_is_laid_out(view):
    text = "lorem ipsum " * 4_200_000
    for before, after in ((text + "old", text + "new"), (f"a {text}b", f"cc {text}d"), (text, text)):
        view.show_diff(before, after, Mask())
        assert len(rows(view)[-1]) < 4000


def test_a_pill_is_as_wide_as_its_text(qtbot):
    pill = Pill()
    qtbot.addWidget(pill)
    assert pill.sizeHint().width() == 0
    pill.set("Running", theme.colours.accent)
    assert pill.grab().width() == pill_width("Running")
