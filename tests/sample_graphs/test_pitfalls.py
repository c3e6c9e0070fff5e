"""Each pitfall shows the symptom that its lesson describes, and its fix the right result."""

import pytest
from langgraph.errors import GraphRecursionError, InvalidUpdateError

from inspector.model.inputs import example_inputs
from inspector.probe.describe import describe

OUTCOMES = {
    "overwritten_key": ("reply", "It was delivered", "Order 4471 is a kettle"),
    "missing_reducer": ("messages", "Sorry, what did you ask for?", "Noted: A table for two"),
    "parallel_conflict": ("choice", InvalidUpdateError, "Take the coach, for 45.00."),
    "misspelt_key": ("total", "80", "60"),
    "wrong_case": ("reply", KeyError, "Billing will check"),
    "endless_loop": ("words", GraphRecursionError, "4"),
    "repeated_tool_call": ("speakers", "human ai tool ai tool ai tool ai tool.", "human ai tool ai."),
    "swallowed_tool_error": ("messages", "Your table is booked", "Sorry, the booking failed"),
    "effect_before_interrupt": ("receipt", "Your card was charged 80", "Your card was charged 40"),
}


def outcome(thread, key):
    state = thread.run(example_inputs(describe("", thread.graph))[0])
    if "__interrupt__" in state:
        state = thread.answer(state, True)
    if key == "speakers":
        return " ".join(message.type for message in state["messages"]) + "."
    return state[key][-1].text if key == "messages" else str(state[key])


@pytest.mark.parametrize("name", OUTCOMES)
def test_the_symptom_and_its_cure(chat, name):
    key, symptom, result = OUTCOMES[name]
    assert outcome(chat(name, fixed=True), key).startswith(result)
    if isinstance(symptom, str):
        assert outcome(chat(name), key).startswith(symptom)
    else:
        with pytest.raises(symptom):
            outcome(chat(name), key)
