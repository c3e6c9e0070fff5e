import pytest
from pydantic import SecretStr
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QTextEdit

from inspector.model.secrets import MASK, Mask
from tests.support.interrupts import (
    DELETE,
    FORM_REQUEST,
    MODES,
    REFUND,
    URL_REQUEST,
    PausedAgent,
    asking,
    batch_request,
    elicitation,
    inbox_request,
)

CTRL = Qt.KeyboardModifier.ControlModifier


def paused(user, mode, *calls):
    agent = PausedAgent(mode, *calls)
    user.card.answered.connect(agent.answer)
    user.see(*agent.interrupts)
    return agent


def edited_args(user):
    return user.sent[-1]["decisions"][0]["edited_action"]["args"]


@pytest.mark.parametrize("mode", MODES)
class TestWithTheRealMiddleware:
    def test_approve(self, user, mode):
        agent = paused(user, mode, REFUND)
        assert user.buttons == {"approve", "reject", "respond"}
        user.click("approve")
        assert agent.is_finished and agent.ran == [REFUND] and agent.tool_results == ["refunded"]

    def test_edit(self, user, mode):
        agent = paused(user, mode, REFUND)
        user.type(user.field("amount"), "a lot")
        user.click("approve")
        assert user.card.error.text() == "amount must be a number." and not user.sent
        user.type(user.field("amount"), "80")
        assert user.find("approve").text() == "Approve edits" and not user.card.error.isVisible()
        user.press()
        assert len(user.sent) == 1
        assert agent.is_finished and agent.ran == [("refund", {"order": "4471", "amount": 80})]

    def test_reject(self, user, mode):
        agent = paused(user, mode, DELETE)
        assert user.buttons == {"approve", "reject"} and user.prose == ["report.txt"]
        user.type(user.find("note"), "keep it")
        user.click("reject")
        assert agent.is_finished and not agent.ran and "keep it" in agent.tool_results[0]

    def test_respond(self, user, mode):
        agent = paused(user, mode, REFUND)
        user.click("respond")
        assert "Type the response" in user.card.error.text()
        user.type(user.find("note"), "Paid in cash")
        user.click("respond")
        assert not agent.ran and agent.tool_results == ["Paid in cash"]


def test_a_batch_is_sent_once_every_action_is_decided(user):
    agent = paused(user, "batched", REFUND, DELETE)
    user.type(user.field("amount"), "80")
    user.click("send")
    assert "delete_file" in user.card.error.text() and not user.sent
    user.click("reject", "subject2")
    user.type(user.find("note", "subject2"), "keep it")
    user.click("all")
    user.click("send")
    assert agent.ran == [("refund", {"order": "4471", "amount": 80})]
    assert any("keep it" in result for result in agent.tool_results)


def test_parallel_calls_are_answered_one_at_a_time(user):
    agent = paused(user, "per_call", REFUND, DELETE)
    user.click("next")
    answered = user.card.current
    user.click("approve")
    assert len(agent.ran) == 1 and not agent.is_finished
    user.see(*(each for each in agent.interrupts if each is not answered))
    user.click("reject")
    assert len(agent.ran) == 1 and agent.is_finished


def test_keys_in_the_note_never_approve(user):
    user.see(asking(batch_request({"n": 1})))
    user.find("note").setFocus()
    user.press()
    assert not user.sent
    user.type(user.find("note"), "no")
    user.press(modifier=CTRL)
    user.find("reject").setFocus()
    user.press(modifier=CTRL)
    user.click("approve")
    assert user.sent == [{"decisions": [{"type": "reject", "message": "no"}]}]
    assert "A note is not sent with an approval" in user.card.error.text()


def test_an_edit_keeps_types_and_untouched_arguments(user):
    args = {
        "zip": "007",
        "n": 2,
        "price": 1.5,
        "on": True,
        "tags": ["a"],
        "no": None,
        "at": {"x": 1},
        "cc": "a",
    }
    user.see(asking(batch_request(args)))
    for name, text in {"zip": "008", "n": "3", "price": "2", "cc": ""}.items():
        user.type(user.field(name), text)
    user.click("approve")
    expected = args | {"zip": "008", "n": 3, "price": 2.0, "cc": ""}
    assert repr(edited_args(user)) == repr(expected)
    user.click("undo")
    user.click("approve")
    assert user.sent[-1] == {"decisions": [{"type": "approve"}]}


def test_where_only_editing_is_allowed_approval_is_an_edit(user):
    user.see(asking(batch_request({"n": 1}, ["edit"])))
    user.click("approve")
    assert user.buttons == {"approve"} and edited_args(user) == {"n": 1}


def test_secrets_show_masked_and_go_back_real(user):
    args = {"n": 1, "password": "hunter2", "cmd": "login opensesame", "keys": ["opensesame", "abracadabra"]}
    interrupt = asking(batch_request(args))
    user.see(interrupt, mask=Mask().knowing(args["keys"]))
    assert user.field("password").echoMode() == QLineEdit.EchoMode.Password
    assert user.field("cmd").text() == f"login {MASK}"
    assert "opensesame" not in user.field("keys").toPlainText() + user.card.title.text()
    user.type(user.field("n"), "2")
    user.click("approve")
    assert edited_args(user) == args | {"n": 2}
    user.field("cmd").insert("sudo ")
    user.click("approve")
    assert "masked secret" in user.card.error.text() and len(user.sent) == 1
    user.field("cmd").undo()
    user.see(interrupt, mask=Mask(reveal=True))
    assert (user.field("cmd").text(), user.field("n").text()) == ("login opensesame", "2")


def test_agent_inbox(user):
    user.see(asking([inbox_request("accept", "edit", "ignore", description="**Check** <b>this</b>")]))
    assert user.buttons == {"approve", "ignore"}
    assert user.card.findChild(QTextEdit).toPlainText() == "Check <b>this</b>"
    user.click("ignore")
    user.click("approve")
    user.type(user.field("copies"), "2")
    user.press()
    assert [answer for (answer,) in user.sent] == [
        {"type": "ignore", "args": None},
        {"type": "accept", "args": None},
        {"type": "edit", "args": {"action": "send_email", "args": {"to": "a@example.com", "copies": 2}}},
    ]


def test_an_mcp_form(user):
    user.see(asking(elicitation(FORM_REQUEST)))
    user.click("accept")
    assert user.card.error.text() == "city is required."
    user.type(user.field("city"), "Oslo")
    user.click("accept")
    user.click("cancel_call")
    assert [answer["responses"]["trip"] for answer in user.sent] == [
        {"action": "accept", "content": {"city": "Oslo", "nights": 2}},
        {"action": "cancel"},
    ]


def test_an_mcp_address_is_shown_and_copied(user):
    user.see(asking(elicitation(FORM_REQUEST, URL_REQUEST)))
    user.click("copy")
    assert QApplication.clipboard().text() == URL_REQUEST["url"] and URL_REQUEST["url"] in user.prose
    user.click("decline", "subject1")
    user.click("accept", "subject2")
    user.click("send")
    assert user.sent == [{"responses": {"trip": {"action": "decline"}, "login": {"action": "accept"}}}]


def test_a_secret_by_type_stays_masked_in_a_draft(user):
    interrupt = asking(batch_request({"n": 1, "pin": SecretStr("1234")}))
    user.see(interrupt)
    user.type(user.field("n"), "2")
    user.see(interrupt, mask=Mask().knowing(["another secret"]))
    assert user.field("pin").text() == MASK
    user.click("approve")
    assert edited_args(user) == {"n": 2, "pin": "1234"}
