from dataclasses import replace

import pytest
from PySide6.QtCore import QBuffer, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from inspector.model.messages import ChatMessage, Image, ToolCall, Usage, streamed_message
from inspector.model.secrets import MASK, Mask
from inspector.ui.conversation.parts import Picture, Text, Toggle
from inspector.ui.conversation.view import ConversationView

LEFT = Qt.MouseButton.LeftButton
CALLER = ChatMessage(role="assistant", tool_calls=(ToolCall("1", "find", {"q": "kettle"}),))
RESULT = ChatMessage(role="tool", tool_call_id="1", text="found it")


@pytest.fixture
def view(qtbot):
    view = ConversationView()
    qtbot.addWidget(view)
    view.resize(400, 600)
    view.show()
    return view


def shown(view, *messages, mask=None):
    view.set_messages(messages, mask or Mask())
    view.viewport().repaint()
    return view.shown_text()


def rects(view, kind):
    return [placed.rect for placed in view.placed if isinstance(placed.part, kind)]


def menu_at(view, point):
    QApplication.sendEvent(view.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))
    menu = QApplication.activePopupWidget()
    menu.close()
    return {action.text(): action for action in menu.actions() if action.text()}


def chat(length):
    return [
        ChatMessage(id=str(n), role=("user", "assistant")[n % 2], text=f"**Line** {n}.")
        for n in range(length)
    ]


def png(width, height):
    image, buffer = QImage(width, height, QImage.Format.Format_RGB32), QBuffer()
    image.fill(Qt.GlobalColor.red)
    image.save(buffer, "PNG")
    return bytes(buffer.data().toBase64().data()).decode()


def test_a_reply_shows_its_node_model_and_markdown(view):
    reply = ChatMessage(
        role="assistant", text="**a** <thinking>b\nc", node="agent", model="m", tokens=Usage(1, 2, 3)
    )
    assert shown(view, reply) == "Assistant [agent] m · 3 tokens\na <thinking>b\nc"


def test_markdown_loses_no_text_and_loads_no_file(view):
    text = shown(view, ChatMessage(text="---\ntitle: x\n---\n\n![alt](/some/file.png)"))
    assert "title: x" in text
    assert "[image: /some/file.png]" in text


def test_results_nest_under_their_calls_and_the_unpaired_are_marked(view):
    assert "find [pending]" in shown(view, CALLER)
    assert "find [no result]" in shown(view, CALLER, ChatMessage(text="Well?"))
    assert "Tool [no matching call]" in shown(view, RESULT)
    text = shown(view, CALLER, ChatMessage(text="Well?"), replace(RESULT, failed=True))
    assert 'q: "kettle"\nResult [failed]\nfound it\nUser' in text


def test_calls_that_share_an_id_each_get_a_result(view):
    twice = replace(CALLER, tool_calls=CALLER.tool_calls * 2)
    assert shown(view, twice, RESULT, RESULT, CALLER, RESULT).count("Result") == 3


def test_secrets_are_masked_until_revealed(view):
    call = ToolCall("1", "login", {"password": "hunter2"})
    message = ChatMessage(role="assistant", text="Use open-sesame", tool_calls=(call,))
    assert shown(view, message, mask=Mask().knowing(["open-sesame"])).count(MASK) == 2
    assert "hunter2" in shown(view, message, mask=Mask(reveal=True))


def test_secrets_are_masked_in_arguments_that_are_still_arriving(view):
    reply = streamed_message("s", "agent", "", "", [("login", '{"user": "a", "password": "hunt')])
    assert shown(view, reply).endswith('{"user": "a", "password": "' + MASK)


def test_reasoning_opens_on_a_click(view, qtbot):
    assert "because" not in shown(view, ChatMessage(role="assistant", text="Yes", reasoning="because"))
    qtbot.mouseClick(view.viewport(), LEFT, pos=rects(view, Toggle)[0].center())
    assert "because" in view.shown_text()


def test_a_huge_result_is_folded_and_can_be_read_and_copied_whole(view, qtbot):
    result = replace(RESULT, text="0123456789" * 500_000 + " the end")
    assert "Show all 5,000,008 characters" in shown(view, CALLER, result)
    qtbot.mouseClick(view.viewport(), LEFT, pos=rects(view, Toggle)[0].center())
    assert view.shown_text().startswith("Assistant")
    qtbot.keyClick(view, Qt.Key.Key_End)
    assert view.shown_text().endswith("the end\nShow less")
    menu_at(view, QPoint(100, 300))["Copy text"].trigger()
    assert QGuiApplication.clipboard().text() == result.text
    qtbot.mouseClick(view.viewport(), LEFT, pos=rects(view, Toggle)[0].center())
    assert view.shown_text().startswith("Assistant")


def test_only_images_of_a_sane_size_that_the_message_holds_are_drawn(view, qtbot):
    images = (
        Image(png(50, 100)),
        Image(png(20_000, 1)),
        Image("not an image"),
        Image(url="http://127.0.0.1/a"),
    )
    assert "not fetched: http://127.0.0.1/a" in shown(view, ChatMessage(images=images))
    qtbot.waitUntil(lambda: "too large" in view.shown_text() and "cannot be shown" in view.shown_text())
    assert (
        view.viewport().grab().toImage().pixelColor(rects(view, Picture)[0].topLeft() + QPoint(20, 50))
        == "red"
    )


def test_it_keeps_to_the_end_unless_scrolled_up(view, qtbot):
    messages = chat(300)
    assert shown(view, *messages[:200]).endswith("Line 199.")
    qtbot.keyClick(view, Qt.Key.Key_PageUp)
    reading = view.shown_text()
    assert "Line 199." not in reading
    assert shown(view, *messages[:250]) == reading
    qtbot.keyClick(view, Qt.Key.Key_Home)
    assert view.shown_text().startswith("User\nLine 0.")
    qtbot.keyClick(view, Qt.Key.Key_End)
    assert shown(view, *messages).endswith("Line 299.")
    assert shown(view) == ""


def test_paging_down_passes_every_message(view, qtbot):
    shown(view, *chat(60))
    qtbot.keyClick(view, Qt.Key.Key_Home)
    seen = view.shown_text()
    for _ in range(12):
        qtbot.keyClick(view, Qt.Key.Key_PageDown)
        seen += view.shown_text()
    assert all(f"Line {n}." in seen for n in range(60))


def test_text_is_selected_across_messages_and_copied(view, qtbot):
    messages = chat(2)
    shown(view, *messages)
    first, second = rects(view, Text)
    qtbot.mousePress(view.viewport(), LEFT, pos=first.topLeft())
    qtbot.mouseMove(view.viewport(), second.bottomRight())
    qtbot.mouseRelease(view.viewport(), LEFT, pos=second.bottomRight())
    shown(view, *messages, streamed_message("s", "agent", "more", "", []))
    qtbot.keyClick(view, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text() == "Line 0.\nLine 1."
    shown(view, messages[0])
    assert view.selected_text() == ""


def test_the_menu_names_the_message_under_the_pointer(view, qtbot):
    shown(view, CALLER, RESULT, streamed_message("s", "agent", "So", "", []))
    _, result, streaming = (rect.center() for rect in rects(view, Text))
    assert list(menu_at(view, result)) == ["Copy text", "Copy as JSON"]
    view.set_editable(True)
    assert "Edit" not in menu_at(view, streaming)
    signals = {
        "Copy as JSON": view.copy_json_requested,
        "Edit": view.edit_requested,
        "Delete": view.delete_requested,
    }
    for caption, signal in signals.items():
        with qtbot.waitSignal(signal) as sent:
            menu_at(view, result)[caption].trigger()
        assert sent.args == [1]


def test_hovering_offers_edit(view, qtbot):
    view.set_editable(True)
    shown(view, *chat(2))
    QTest.mouseMove(view.windowHandle(), rects(view, Text)[1].center())
    qtbot.waitUntil(view.edit_button.isVisible)
    with qtbot.waitSignal(view.edit_requested) as sent:
        view.edit_button.click()
    assert sent.args == [1]


@pytest.mark.parametrize("token", ["token ", "abcdef", "- **a**\n"])
def test_only_the_end_of_a_long_conversation_and_reply_is_laid_out(view, token):
    text = shown(view, *chat(1000), streamed_message("s", "agent", token * 20_000 + "END", "", []))
    assert text.endswith("END") and len(text) < 20_000


@pytest.mark.parametrize("press", [Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter])
def test_the_keyboard_reaches_each_message_and_its_folds(view, qtbot, press):
    thinker = ChatMessage(role="assistant", reasoning="Let me think.", text="Done.")
    assert "Let me think." not in shown(view, *chat(60), thinker, *chat(1))
    view.set_editable(True)
    for _ in range(2):
        QTest.keyClick(view, Qt.Key.Key_Up)
    QTest.keyClick(view, press)
    assert "Let me think." in view.shown_text()
    QTest.keyClick(view, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text() == "Done."
    reached = []
    view.edit_requested.connect(reached.append)
    for _ in range(200):
        QTest.keyClick(view, Qt.Key.Key_Up)
        QTest.keyClick(view, Qt.Key.Key_F2)
    assert list(dict.fromkeys(reached)) == list(range(60, -1, -1))
