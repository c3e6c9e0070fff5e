"""The swarm, the chat with memory and the agent that asks for approval."""

import pytest

from tests.support.model_server import Call, ModelServer


def speakers(state):
    return [message.name for message in state["messages"] if message.type == "ai" and message.text]


def test_the_swarm_hands_over_and_stays_with_the_active_agent(chat):
    desk = chat("swarm")
    state = desk.say("I need a train to Lyon and a hotel there.")
    assert speakers(state) == ["trains", "hotels"]
    assert "Two Rivers, at 94" in state["messages"][-1].text
    later = desk.say("Any hotels in Turin?")["messages"][len(state["messages"]) :]
    assert [message.name for message in later] == [None, "hotels", "find_hotels", "hotels"]
    state = desk.say("And a train to get there?")
    assert (state["active_agent"], state["messages"][-1].text) == (
        "trains",
        "Trains to Turin leave at 06:46, 14:41.",
    )


def test_a_swarm_agent_cannot_use_the_others_tool(chat):
    def reply(body):
        return "Sorry." if body["messages"][-1]["role"] == "tool" else Call("find_hotels", {"city": "Lyon"})

    with ModelServer(reply) as server:
        *_, result, _ = chat("swarm", model="small", base_url=server.url).say("A room, please")["messages"]
    assert result.status == "error"


def test_a_summary_replaces_older_messages(chat):
    thread = chat("memory_chat")
    thread.say("I live in Porto and I like sailing.")
    assert len(thread.say("Hello")["messages"]) == 4
    state = thread.say("I work as a baker.")
    assert [message.text for message in state["messages"]] == [
        "I work as a baker.",
        "I will remember your job.",
    ]
    assert "I live in Porto" in state["summary"]


def test_facts_outlast_the_thread_and_belong_to_one_user(chat):
    thread = chat("memory_chat")
    thread.say("I live in Porto and I like sailing.")
    thread.config["configurable"]["thread_id"] = "2"
    _, answer = thread.say("What do you know about me?")["messages"]
    assert answer.text.endswith("- hobby: sailing\n- home: Porto")
    thread.context["user_id"] = "another"
    assert thread.say("What do you know about me?")["facts"] == []


@pytest.mark.parametrize(
    ("decisions", "left"), [(["approve", "reject"], ["photos.bak"]), (["approve", "approve"], [])]
)
def test_only_approved_files_are_deleted(chat, decisions, left):
    agent = chat("approval_agent")
    paused = agent.say("Delete the old .bak files.")
    assert not paused.get("deleted")
    agent.answer(paused, {"decisions": [{"type": each} for each in decisions]})
    listing = agent.say("Which files are left?")["messages"][-1].text
    assert [word for word in listing.split() if word.endswith(".bak")] == left
    assert "budget.xlsx" in listing
