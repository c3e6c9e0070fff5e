"""The rules that stand in for the lead, its researchers and the writer."""

import re

from langchain_core.messages import AIMessage, BaseMessage, ToolCall

from shared.scripted_model import call, calling, this_turn


def lead(messages: list[BaseMessage]) -> AIMessage:
    question, results = this_turn(messages)
    listed = re.sub(r"^compare\b", "", question.lower()).strip(" ?.")
    subjects = list(dict.fromkeys(filter(None, re.split(r"\s*(?:,|\band\b|\bwith\b)\s*", listed))))
    if not subjects:
        return AIMessage("The question names nothing to research.")
    if not results:
        return AIMessage("I will look into each subject.", tool_calls=[_plan(subjects, "in_progress")])
    if len(results) == 1:
        tasks = [call("task", subagent_type="researcher", description=subject) for subject in subjects]
        return AIMessage("", tool_calls=tasks)
    if results[-1].name != "write_todos":
        return AIMessage("", tool_calls=[_plan(subjects, "completed")])
    return AIMessage("The notes are in /notes.")


def researcher(messages: list[BaseMessage]) -> AIMessage:
    subject, results = this_turn(messages)
    path = "/notes/" + re.sub(r"\W+", "-", subject) + ".md"
    if not results:
        return calling("search_archive", query=subject)
    if len(results) == 1:
        return calling("write_file", file_path=path, content=f"## {subject.capitalize()}\n{results[0].text}")
    return AIMessage(f"My notes on {subject} are in {path}.")


def writer(messages: list[BaseMessage]) -> AIMessage:
    question, results = this_turn(messages)
    if not results:
        return calling("ls", path="/notes")
    if results[-1].name == "ls":
        reads = [
            call("read_file", file_path=path) for path in re.findall(r"/notes/[\w-]+\.md", results[0].text)
        ]
        return AIMessage("" if reads else "There are no notes to write from.", tool_calls=reads)
    if results[-1].name == "read_file":
        notes = ["\n".join(re.findall(r"(?:## |- |No record).*", result.text)) for result in results[1:]]
        return calling("write_file", file_path="/report.md", content="\n\n".join([f"# {question}", *notes]))
    return AIMessage("The report is in /report.md.")


def _plan(subjects: list[str], status: str) -> ToolCall:
    return call("write_todos", todos=[{"content": f"Research {each}", "status": status} for each in subjects])
