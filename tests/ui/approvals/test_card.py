from dataclasses import replace
from datetime import datetime
from typing import Literal

import pytest
from pydantic import BaseModel, TypeAdapter
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QScrollArea

from inspector.model.secrets import MASK, Mask
from inspector.ui.forms.json_editor import JsonEditor
from tests.support.interrupts import asking, batch_request


class Verdict(BaseModel):
    approved: bool
    amount: float
    note: str = ""


def typed(kind):
    return asking("Refund?", TypeAdapter(kind).json_schema())


def test_text_stays_text_and_json_arrives_as_given(user):
    user.see(asking("Go?"))
    user.type(user.find("answer"), "false")
    user.press()
    user.click("yes")
    user.click("no")
    user.click("json")
    for text in ("false", "null", "{}", "{oops"):
        user.type(user.find("answer"), text)
        user.click("send")
    assert "Line 1, column 2" in user.card.error.text()
    user.click("yes")
    user.click("no")
    assert repr(user.sent) == repr(["false", "yes", "no", False, None, {}, True, False])


@pytest.mark.parametrize("interrupt", [asking("Name?"), typed(str)])
def test_enter_never_sends_an_empty_answer(user, interrupt):
    user.see(interrupt)
    user.card.focus_first()
    user.press()
    user.press(modifier=Qt.KeyboardModifier.ControlModifier)
    user.click("send")
    assert not user.sent and user.card.error.isVisible()


def test_shift_enter_adds_a_line(user):
    user.see(asking("Poem?"))
    user.type(user.find("answer"), "a")
    user.press(modifier=Qt.KeyboardModifier.ShiftModifier)
    user.press(Qt.Key.Key_B)
    user.press()
    assert user.sent == ["a\nb"]


def test_the_whole_payload_is_shown_masked(user):
    interrupt = asking({"question": "<b>Go?</b>", "amount": 640.0, "api_key": "abc", "tags": ["a"]})
    user.see(interrupt)
    assert user.card.title.text() == "approval asks: <b>Go?</b>"
    assert user.prose == ["640.0", MASK, '["a"]']
    user.see(interrupt, mask=Mask(reveal=True))
    assert "abc" in user.prose
    user.see(asking("word " * 50, row=2))
    assert user.prose == ["word " * 50]


@pytest.mark.parametrize(
    ("kind", "name", "answer"), [(bool, "no", False), (Literal["retry", "skip"], "choice:skip", "skip")]
)
def test_flags_and_choices_are_buttons(user, kind, name, answer):
    user.see(typed(kind))
    assert "send" not in user.buttons
    user.click(name)
    assert user.sent == [answer]


def test_a_form_is_sent_by_the_buttons_of_its_flag(user):
    user.see(typed(Verdict))
    user.click("yes")
    assert user.card.error.text() == "amount is required."
    user.type(user.field("amount"), "80")
    user.press()
    assert not user.sent
    user.press()
    assert user.sent == [{"approved": True, "amount": 80}]


def test_json_reaches_what_a_form_cannot_say(user):
    user.see(typed(int | None))
    user.type(user.field("answer"), "7")
    user.press()
    user.click("json")
    editor = user.card.findChild(JsonEditor)
    assert editor.text() == "7"
    for text in ('"x"', "null"):
        user.type(editor.edit, text)
        user.click("send")
    assert user.sent == [7, None]


def test_drafts_survive_paging_refreshing_and_other_threads(user):
    interrupts = [asking(f"Question {row}", row=row) for row in (1, 2, 3)]
    user.see(*interrupts, current=2)
    user.type(user.find("answer"), "draft")
    user.card.show_error("The thread is busy.")
    user.see(*map(replace, interrupts))
    assert user.card.counter.text() == "2 of 3" and user.card.error.isVisible()
    user.click("next")
    assert user.find("answer").text() == "" and not user.card.error.isVisible()
    user.see()
    user.see(*interrupts)
    user.click("next")
    with user.qtbot.waitSignal(user.card.answered) as signal:
        user.click("send")
    assert signal.args == [interrupts[1], "draft"]


def test_answering_again(user):
    moment = datetime(2026, 5, 3, 14, 2).timestamp()
    user.see(replace(asking("Go?"), status="answered", answered=moment, answer="no"), again=True)
    assert "new branch" in user.card.earlier.text()
    assert user.card.earlier.text().endswith('(03 May 2026, 14:02): "no"')
    with user.qtbot.waitSignal(user.card.cancelled):
        user.click("cancel")
    user.card.focus_first()
    with user.qtbot.waitSignal(user.card.cancelled):
        user.press(Qt.Key.Key_Escape)
    user.see(asking("Go?"))
    assert "cancel" not in user.buttons and not user.card.earlier.isVisible()


def test_the_keyboard_goes_in_reading_order_and_follows_to_the_next_interrupt(user):
    first, second = asking(batch_request({"a": 1, "b": 2})), asking("Next?", row=2)
    user.see(first, second)
    user.qtbot.waitUntil(lambda: user.card.height() == user.card.sizeHint().height())
    user.card.focus_first()
    for expected in (user.field("b"), *map(user.find, ("note", "reject", "approve"))):
        user.press(Qt.Key.Key_Tab)
        assert QApplication.focusWidget() is expected
    user.press()
    assert user.sent == [{"decisions": [{"type": "approve"}]}]
    user.see(second)
    assert user.find("answer").hasFocus()


@pytest.mark.parametrize(
    ("value", "heights", "scrolls"),
    [
        ({"question": "Go?", "amount": 1}, range(110, 171), False),
        (batch_request({"a": 1, "b": "x"}), range(110, 171), False),
        ({"draft": "x" * 300}, range(130, 230), False),
        ({"draft": "word " * 100_000}, [260], True),
    ],
    ids=["short", "form", "wrapped", "huge"],
)
def test_it_is_as_tall_as_its_content_up_to_a_limit(user, value, heights, scrolls):
    user.see(asking(value))

    def settled():
        assert user.card.height() == user.card.sizeHint().height()
        assert user.card.height() in heights
        assert user.card.findChild(QScrollArea).verticalScrollBar().isVisible() == scrolls
        assert user.window.width() == 700

    user.qtbot.waitUntil(settled)


def test_old_drafts_are_let_go(user):
    windows = len(QApplication.topLevelWidgets())
    for row in range(60):
        user.see(asking(batch_request({"a": row}) if row % 2 else "Go?", row=row))
    user.qtbot.waitUntil(lambda: len(QApplication.topLevelWidgets()) - windows < 30)
    user.click("approve")
    assert user.sent == [{"decisions": [{"type": "approve"}]}]


def test_a_second_tap_does_not_answer(user):
    user.form_taken = "flag"
    user.see(asking("Pay?"))
    user.card.decide(consents=False)
    user.card.decide(consents=True)
    user.find("yes").setFocus()
    user.press()
    assert user.sent == [False]


def test_yes_and_no_keep_the_form_that_the_node_takes(user):
    user.form_taken = "text"
    user.see(asking("Pay?"))
    user.click("json")
    user.click("no")
    assert user.sent == ["no"]


def test_a_shortcut_sends_no_guessed_no(user):
    user.see(asking("Pay?"))
    user.card.decide(consents=False)
    assert user.sent == [] and user.find("no").text() == 'Send "no"' and user.find("no").hasFocus()
