import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QToolTip

from inspector.model.errors import UserError
from inspector.model.secrets import MASK
from inspector.ui.forms.json_editor import JsonEditor


@pytest.fixture
def editor(qtbot):
    editor = JsonEditor()
    qtbot.addWidget(editor)
    editor.show()
    return editor


def test_values_come_back_exactly(editor):
    value = {"a": ["x\u00a0y\u2028z\u2029", "你好 😀", None, 2**70, 1.5]}
    editor.set_value(value)
    assert editor.value() == value


def test_an_error_is_shown_and_marked_while_typing(editor, qtbot):
    editor.set_text('{"😀": 1,\n "b": oops}')
    qtbot.waitUntil(editor.error.isVisible)
    assert editor.error.text().startswith("Line 2, column 7")
    marks = editor.edit.extraSelections()
    assert marks[-1].cursor.selectedText() == "o"
    with pytest.raises(UserError, match="Line 2"):
        editor.value()
    editor.edit.selectAll()
    qtbot.keyClicks(editor.edit, "[]")
    qtbot.waitUntil(editor.error.isHidden)


def test_the_schema_is_checked(editor, qtbot):
    editor.set_schema({"properties": {"n": {"type": "integer"}}})
    editor.set_text('{"n": "x"}')
    qtbot.waitUntil(lambda: editor.error.text() == "n must be a whole number.")


def test_ctrl_enter_submits_and_tab_moves_on(editor, qtbot):
    neighbour = QLineEdit()
    editor.layout().addWidget(neighbour)
    neighbour.show()
    editor.setFocus()
    with qtbot.waitSignal(editor.submitted):
        qtbot.keyClick(editor.edit, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClick(editor.edit, Qt.Key.Key_Tab)
    assert (editor.text(), editor.focusWidget()) == ("", neighbour)


def test_a_pasted_line_of_megabytes_is_shortened_and_kept(editor):
    value = {"image": "x" * 2_000_000}
    QGuiApplication.clipboard().setText(json.dumps(value))
    editor.edit.paste()
    assert len(editor.text()) < 300
    assert editor.value() == value


def test_a_huge_list_is_kept_behind_a_short_text_while_the_rest_is_edited(editor):
    editor.set_value({"rows": list(range(100_000)), "n": 1})
    editor.set_text(editor.text().replace('"n": 1', '"n": 2'))
    assert "100,000 items" in editor.text() and len(editor.text()) < 100
    assert editor.value() == {"rows": list(range(100_000)), "n": 2}


@pytest.mark.parametrize("text", ["[" * 300_000, "word\n" * 500_000], ids=["nested", "long"])
def test_a_paste_that_is_too_large_is_refused_with_the_limit(editor, text):
    editor.set_text("1")
    QGuiApplication.clipboard().setText(text)
    editor.edit.paste()
    assert editor.text() == "1" and "An editor takes 2,000,000" in QToolTip.text()
    QToolTip.hideText()


def test_secrets_follow_their_items_and_a_mask_is_never_sent(editor):
    editor.set_value([{"token": "first"}, {"token": "second"}], {(0, "token"), (1, "token")})
    editor.set_text(json.dumps(json.loads(editor.text())[1:]))
    assert editor.value() == [{"token": "second"}]
    editor.set_text(json.dumps({"renamed": MASK}))
    with pytest.raises(UserError, match="renamed"):
        editor.value()
