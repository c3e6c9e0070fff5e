import pytest

from inspector.debugger.slides import Slides
from inspector.model.cards import Line, so_far
from inspector.model.secrets import MASK


def slides_of(drive):
    debugger = drive.debugger
    return Slides(debugger.store, drive.path, debugger.topology(), debugger.mask)


def captions(drive):
    return [slides_of(drive).at(position).caption for position in range(len(drive.path.steps))]


def test_captions_tell_of_sends_loops_choices_and_answers(drive):
    drive.start("sharing.report", {"found": []})
    assert [(card.heading, card.lines[0].text) for card in slides_of(drive).ending().cards] == [
        ("approval", "Publish it?")
    ]
    drive.answer("yes")
    assert captions(drive) == [
        "The run began with found",
        "plan sent 3 tasks to search",
        "search ran 3 tasks in parallel, and wrote found",
        "write wrote draft and drafts",
        "review sent the draft back to write",
        "write wrote draft and drafts",
        "review wrote nothing, and chose approval. The state has no place for verdcit",
        "approval asked a person, who said yes",
    ]


def test_each_branch_is_captioned_with_its_own_answer_and_edit(drive):
    drive.start("asking.one", {})
    drive.answer(True)
    drive.answer_differently(drive.history.interrupts[0], {"shade": 2})
    assert "ask asked a person, who answered: {shade: 2}" in captions(drive)
    drive.switch("main")
    assert captions(drive)[2:] == ["ask asked a person, who said yes", "z wrote log, and the run ended"]
    drive.fork("a", {"x": 1})
    assert captions(drive)[-1] == "An edit changed x"


def test_a_plain_edge_is_not_called_a_choice(drive):
    drive.start("tracing.every_cause", {})
    told = captions(drive)
    assert told[1:5] == [
        "a and b ran in parallel",
        "b2 wrote log",
        "joined wrote log, and chose jump",
        "jump wrote nothing, and chose fan",
    ]


def test_cards_show_what_changed_and_replies_keep_their_timing(drive):
    drive.start("sharing.report", {})
    slides = slides_of(drive)
    assert [line.text for line in slides.at(2).cards[0].lines] == ["0", "1", "2"]
    draft, drafts = slides.at(5).cards
    assert (draft.heading, draft.node, draft.lines[-1].text) == ("draft", "write", "A fine draft indeed. 1")
    assert drafts.lines == (Line("removed", "1"), Line("added", "2"))
    [reply] = slides.replies(5)
    [call] = [each for each in drive.history.calls_of(drive.path.tasks(5)[0]) if each.kind == "model"]
    assert reply.seconds == pytest.approx(call.ended - call.started)
    assert [so_far(reply.card, share).lines[0].text for share in (0.2, 1)] == [
        "A fine",
        "A fine draft indeed.",
    ]


def test_an_entrypoints_output_names_its_writer(drive):
    drive.start("forking.functional", {"n": 1})
    last = slides_of(drive).at(len(drive.path.steps) - 1)
    assert {card.heading: card.node for card in last.cards}["output"] == "flow"


def test_a_reply_with_no_recorded_call_streams_from_its_message(drive):
    drive.start("forking.chat", {"messages": [["user", "hello"]]})
    slides = slides_of(drive)
    assert captions(drive) == ["The run began with a message", "reply replied, and the run ended"]
    assert [each.card for each in slides.replies(1)] == list(slides.at(1).cards)
    assert slides.replies(0) == []


def test_secrets_stay_off_the_slides(drive):
    drive.start("running.with_secret", {}, api_key="from-the-settings")
    slides = slides_of(drive)
    shown = [line.text for card in (*slides.at(1).cards, *slides.ending().cards) for line in card.lines]
    assert shown == [f"key is {MASK}", f"password: {MASK}", f"ValueError: bad key {MASK}"]
