"""The rules that stand in for both agents."""

import re

from langchain_core.messages import AIMessage, BaseMessage

from shared.scripted_model import call, calling, this_turn

WORDS = {"trains": r"train|ticket", "hotels": r"hotel|room|stay"}


def respond(messages: list[BaseMessage]) -> AIMessage:
    me = "trains" if "trains agent" in messages[0].text else "hotels"
    request, results = this_turn(messages)
    asked = " ".join(message.text for message in messages if message.type == "human")
    cities = re.findall(r"\b(?:to|in) ([A-Z]\w+)", asked)
    wanted = {agent for agent, words in WORDS.items() if re.search(words, request.lower())}
    if not (cities and wanted):
        return AIMessage("Ask for a train or a hotel, and name the city: “a train to Basel”.")
    left = wanted - {str(result.name).removeprefix("find_") for result in results}
    if me in left:
        return calling(f"find_{me}", city=cities[-1])
    found = next((result.text for result in results if result.name == f"find_{me}"), "")
    return AIMessage(found, tool_calls=[call("hand_over")] if left else [])
