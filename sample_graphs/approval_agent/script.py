"""The rules that stand in for a model in the drive-tidying agent."""

import re

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from shared.scripted_model import bullets, call, calling, this_turn


def respond(messages: list[BaseMessage]) -> AIMessage:
    request, results = this_turn(messages)
    named = re.search(r"\w*\.\w+", request)
    if not results:
        return calling("list_files", pattern=re.sub(r"^\.", "*.", named[0]) if named else "*")
    listing, *deletions = results
    if deletions:
        return AIMessage(" ".join(map(_report, deletions)))
    names = [line.split()[0] for line in bullets(listing.text)]
    if names and named and re.search(r"delete|remove", request.lower()):
        return AIMessage("", tool_calls=[call("delete_file", name=name) for name in names])
    return AIMessage(listing.text)


def _report(result: ToolMessage) -> str:
    return "One deletion was refused, so I could not do it." if result.status == "error" else result.text
