"""All that a test of the cursor's branch consists of. Making one runs none of the user's code."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from inspector.debugger.debugger import Debugger
from inspector.debugger.keeping.course import Course
from inspector.debugger.keeping.forms import comparable, node_path, without_secrets
from inspector.debugger.keeping.replies import recorded_calls
from inspector.debugger.keeping.script import Action, script_of
from inspector.debugger.keeping.variables import variables_for
from inspector.debugger.reading import label_of, result_of
from inspector.model.errors import UserError
from inspector.model.rendering import count
from inspector.model.secrets import Mask, secret_settings
from inspector.model.values import Unreadable, Value
from inspector.probe.description import END, START, GraphRef
from inspector.probe.names import PREVIOUS
from inspector.project.environment import probe_environment
from inspector.project.interpreter import find_interpreter
from inspector.project.project import Project
from inspector.stores.run_conditions import run_conditions

_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d")
_RANDOM_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}")
_DAY = 24 * 3600


@dataclass(frozen=True)
class Plan:
    """It holds no secret, but for those of `project`."""

    project: Project
    graph: GraphRef
    python: Path
    thread: str
    title: str
    variables: Mapping[str, str | None]
    actions: tuple[Action, ...]
    path: tuple[str, ...]
    # The nodes that wait for an answer at the end.
    waiting: tuple[str, ...]
    # The keys that can be checked, with their last values.
    state: Mapping[str, Value]
    # Those of them that seem to differ in every run.
    unsteady: tuple[str, ...]
    calls: tuple[Value, ...]
    items: tuple[Value, ...]
    rewritten_items: int
    # The settings of langgraph.json's Store.
    store: Mapping[str, Value]

    @property
    def suggested_keys(self) -> list[str]:
        return [key for key in self.state if key not in self.unsteady]

    @property
    def summary(self) -> str:
        words = {"send": "input", "answer": "answer", "edit": "edit"}
        numbers = {word: sum(each.method == name for each in self.actions) for name, word in words.items()}
        done = ", ".join(count(number, word) for word, number in numbers.items() if number)
        replies = count(len(self.calls), "recorded reply", "recorded replies")
        return f"It replays {done} and {replies}. It checks a path of {count(len(self.path), 'node')}."

    @property
    def notes(self) -> list[str]:
        """What the user should know before trusting or committing the test."""
        notes = ["Tools and all other code run for real. Prompts and replies are saved beside the test."]
        if self.items:
            notes.append(
                f"So is what the Store held when the thread began: {count(len(self.items), 'item')}."
            )
        if self.rewritten_items:
            notes.append(f"{self.rewritten_items} of them had been written again, and may have changed.")
        if self.unsteady:
            notes.append(f"Left out unless chosen, for a time or a random id: {', '.join(self.unsteady)}.")
        if self.store.get("index"):
            notes.append("Embeddings are not recorded, so a search of the Store calls their model.")
        if unknown := [name for name, value in self.variables.items() if value is None]:
            notes.append(
                f"These values are not saved, and come from .env or the shell: {', '.join(unknown)}."
            )
        return notes


def plan_test(debugger: Debugger) -> Plan:
    thread, branch, path = debugger.cursor.thread, debugger.cursor.branch, debugger.cursor.path
    if not (thread and branch and path and path.steps):
        raise UserError("There is nothing to keep yet. Run the graph, or open a thread, first.")
    graphs, store = debugger.code, debugger.store
    if graphs is None or store is not debugger.workspace:
        raise UserError("Only a thread that was run here has the recorded replies that a test needs.")
    if branch.status == "running":
        raise UserError("This branch is still running. Keep it when it has ended.")
    if branch.status == "failed":
        raise UserError("This branch failed. Fix the cause and replay it, then keep the branch that works.")
    project, course = graphs.project, Course(path)
    entered = {name: value or "" for name, value in graphs.variables.load().items()}
    interpreter = find_interpreter(project, graphs.chosen_python)
    environment = probe_environment(project, interpreter, entered)
    mask = debugger.secrecy.strict_mask.knowing(each for _, each in secret_settings(environment))
    conditions = run_conditions(debugger.workspace, thread.row, thread.graph)
    calls = recorded_calls(course, store, mask)
    code = store.code(course.last.run)
    actions = script_of(course, store, conditions.records, mask)
    state = _state(store.state(course.last), mask)
    replayed = repr((thread.id, actions, calls, conditions.items))
    return Plan(
        project,
        graphs.find(thread.graph),
        interpreter.path,
        mask.text(thread.id),
        mask.text(thread.title),
        variables_for(environment, map(store.text, code.files.values() if code else ()), calls),
        tuple(actions),
        tuple(node_path(course.visits)),
        tuple(sorted(each.node for each in course.interrupts if each.status == "waiting")),
        state,
        tuple(key for key, value in state.items() if _is_unsteady(value, course, replayed)),
        tuple(calls),
        tuple(without_secrets(conditions.items, mask)),
        conditions.rewritten,
        without_secrets(dict(project.store), mask),
    )


def _state(state: Mapping[str, Value], mask: Mask) -> dict[str, Value]:
    # Of an entrypoint's channels, LangGraph shows only what it returned.
    if END in state or START in state or PREVIOUS in state:
        state = result_of({END: state[END]}) if END in state else {}
    return {
        label_of(str(key)): comparable(value, mask, key)
        for key, value in state.items()
        if not isinstance(value, Unreadable)
    }


def _is_unsteady(value: Value, course: Course, replayed: str) -> bool:
    """Whether it holds a time of the run, in any zone, or a UUID, which the test does not give the graph."""
    first = date.fromtimestamp(course.steps[0].time - _DAY).isoformat()
    last = date.fromtimestamp(course.steps[-1].time + _DAY).isoformat()
    moments = (each for each in _MOMENT.findall(repr(value)) if first <= each[:10] <= last)
    return any(each not in replayed for each in (*moments, *_RANDOM_ID.findall(repr(value))))
