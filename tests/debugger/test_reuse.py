import pytest

from inspector.model.diff import same
from inspector.model.spans import call_span
from inspector.model.spending import Tokens, tokens_of_calls
from tests.support.model_server import ModelServer


@pytest.fixture
def recorded(newest):
    with ModelServer() as server:
        newest.start("replying.four_calls", {"messages": "Hello"}, url=server.url, last="Sum up.")
        assert (newest.outcome.label, len(server.requests)) == ("finished", 4)
        server.requests.clear()
        yield server
    newest.debugger.preferences.set("reuse", "off")


def replay(drive, reuse, **changes):
    runs = drive.debugger.runs
    drive.debugger.preferences.set("reuse", reuse)
    runs.use_settings(runs.settings.updated({}, changes))
    drive.fork("input")
    calls = sorted(each for some in drive.history.calls.values() for each in some)
    return [each.reused for each in calls if each.kind == "model" and each.branch == drive.branch.row]


@pytest.mark.parametrize("streams", [True, False])
def test_an_unchanged_replay_asks_the_model_nothing(newest, recorded, streams):
    original = newest.raw_state()
    newest.debugger.preferences.set("stream_tokens", streams)
    assert replay(newest, "strict") == [True] * 4
    assert recorded.requests == []
    assert same(newest.raw_state(), original, ignore_volatile=True)


def test_only_a_changed_call_is_live_and_the_strict_mode_stops_before_it(newest, recorded):
    replay(newest, "strict", last="Sum up briefly.")
    assert newest.outcome.sentence == "Stopped in finish, whose model call has no recorded reply"
    assert recorded.requests == []
    assert replay(newest, "on") == [True, True, True, False]
    assert len(recorded.requests) == 1
    assert replay(newest, "off") == [False] * 4


@pytest.mark.parametrize("is_async", [False, True])
def test_a_call_that_is_held_back_is_not_live(newest, recorded, is_async):
    newest.start("replying.one_call", {}, url=recorded.url, last="One", is_async=is_async)
    replay(newest, "strict", last="Another")
    calls = [each for some in newest.history.calls.values() for each in some]
    (held,) = [each for each in calls if each.kind == "model" and each.branch == newest.branch.row]
    span = call_span(held, "", Tokens())
    assert (tokens_of_calls([held]), span.status, span.tokens) == (Tokens(), "", "")
    assert span.error == "Held back: no recorded reply"


def test_an_invoke_that_only_we_stream_keeps_its_token_counts(newest):
    with ModelServer() as server:
        newest.start("replying.counting", {}, url=server.url)
    assert [each.body["stream"] for each in server.requests] == [True] * 4
    replies = newest.raw_state()["messages"]
    assert [bool(each.get("usage_metadata")) for each in replies] == [True, True, False, False]


def test_the_canvas_counts_no_tokens_for_a_reused_reply(newest, recorded):
    def tokens():
        return newest.debugger.activity().nodes["call_tool"].tokens

    assert tokens() > 0
    replay(newest, "strict")
    assert tokens() is None
