"""What the user did on a branch, as the calls that a test makes to do it again."""

import copy
import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import permutations
from operator import getitem

from inspector.debugger.keeping.course import Course
from inspector.debugger.keeping.forms import PLACEHOLDER, in_order_sent, restorable, without_secrets
from inspector.model.errors import UserError
from inspector.model.history import Interrupt, Step
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.probe.description import START, short_name
from inspector.stores.history import History


@dataclass(frozen=True)
class Action:
    """A call of one of the methods of the test's `Replay`."""

    method: str
    arguments: tuple[Value, ...]
    options: Mapping[str, Value]


def script_of(course: Course, store: History, records: Mapping[int, Value], mask: Mask) -> list[Action]:
    return _Writer(course, store, records, mask).write()


class _Writer:
    def __init__(self, course: Course, store: History, records: Mapping[int, Value], mask: Mask) -> None:
        self._course = course
        self._store = store
        self._records = records
        self._mask = mask
        self._actions: list[Action] = []
        self._settings: dict[str, Value] = {}
        # When the last action that runs the graph was taken.
        self._moved = 0.0
        # The step at which the test has stopped the graph, if it has.
        self._resting: Step | None = None

    def write(self) -> list[Action]:
        answered = (each for each in self._course.interrupts if each.status == "answered")
        answers = deque(sorted(answered, key=lambda each: each.answered or 0))
        top: Step | None = None
        for step in self._course.steps:
            while answers and (answers[0].answered or 0) < step.time:
                self._answer(answers.popleft())
            parent = self._course.parent(step)
            if step.edited and parent:
                self._edit(step, parent)
            elif step.namespace:
                self._go_on()
            elif step.source == "input" or (parent and parent.is_bookkeeping):
                self._end_turn(top)
                self._send(step if step.source == "input" or parent is None else parent)
            elif parent:
                self._take_step(step, parent)
            top = top if step.namespace else step
        for each in answers:
            self._answer(each)
        self._end_turn(top)
        return self._actions

    def _send(self, step: Step) -> None:
        record = self._records.get(step.run, {})
        if "input" not in record:
            raise UserError("This thread began elsewhere, so its input and replies were not recorded.")
        self._actions += self._new_settings(step)
        self._move(Action("send", (without_secrets(record["input"], self._mask),), {}), step.time)

    def _answer(self, asked: Interrupt) -> None:
        self._go_on()
        now = asked.answered or 0
        beside = {
            each.task
            for each in self._course.interrupts
            if each.node == asked.node
            and each.asked <= now <= (each.answered or math.inf)
            and (each.status != "dropped" or self._same_step(each, asked))
        }
        number = in_order_sent(beside, self._course.visits).index(asked.task) + 1
        answer = without_secrets(asked.answer, self._mask)
        self._move(Action("answer", (asked.node, answer), {"number": number} if len(beside) > 1 else {}), now)

    def _same_step(self, one: Interrupt, other: Interrupt) -> bool:
        return self._course.top(one.checkpoint) == self._course.top(other.checkpoint)

    def _take_step(self, step: Step, parent: Step) -> None:
        if settings := self._new_settings(step):
            if self._resting or parent.time > self._moved:
                self._stop_at(parent)
                self._actions += settings
            else:
                self._actions[-1:-1] = settings
        self._go_on()

    def _edit(self, step: Step, before: Step) -> None:
        state = self._store.state(step)
        if before.source == "input":
            if step.namespace or step.edited != (START,) or START not in state:
                raise _refusal(step, "it was made before the graph had taken its input")
            self._actions[-1:] = [
                *self._new_settings(step),
                replace(self._actions[-1], arguments=(restorable(state[START], self._mask),)),
            ]
            return
        if step.namespace:
            self._check_subgraph(step, before)
        self._stop_at(before)
        values = {key: restorable(state[key], self._mask, key) for key in step.edited}
        options = {"inside": step.owner, "reroute": self._rerouted(step, before)}
        self._actions += self._new_settings(step)
        self._actions.append(
            Action("edit", (values,), {name: each for name, each in options.items() if each})
        )
        self._resting = step

    def _check_subgraph(self, step: Step, before: Step) -> None:
        code = self._store.code(step.run)
        if not before.next:
            raise _refusal(step, "LangGraph cannot pause a subgraph after its last step")
        if not (code and any(node.id == before.next[0] for node in code.description.topology.nodes)):
            raise _refusal(step, "that subgraph appears only at run time, so it cannot be paused")
        if any(len(host.next) > 1 for host in self._course.outwards(step)[1:]):
            raise _refusal(step, "other nodes ran beside that subgraph")

    def _rerouted(self, step: Step, before: Step) -> list[str]:
        """The nodes whose edges and routers must be followed again, since the edit changes their outcome."""
        origin = before
        while origin.edited and (parent := self._course.parent(origin)):
            origin = parent
        history = self._course.history
        tasks = [task for task in history.producers(origin) if not task.caller]
        routed_sends = (is_send for task in tasks for _, is_send in task.routes[task.gotos :])
        if step.next == before.next and not any(routed_sends):
            return []
        if any(task.gotos for task in tasks):
            raise _refusal(step, "it changes a route, and update_state would drop the goto beside that route")
        if any(task.decisions and other.keys for task, other in permutations(tasks, 2)):
            raise _refusal(step, "it changes a route, and update_state would show the router parallel writes")
        for calls in map(history.calls_of, tasks):
            routers = {call.number for call in calls if call.kind == "router"}
            if any(call.kind == "model" and call.parent in routers for call in calls):
                raise _refusal(step, "its router asks a model, whose reply to the edit was not recorded")
        return list(dict.fromkeys(short_name(task.node) for task in tasks))

    def _end_turn(self, top: Step | None) -> None:
        if top and top.id in self._course.asking:
            self._go_on()
        elif top and top.next:
            if top.source == "input" or (top.edited and START in top.edited):
                raise UserError("A turn of this branch never finished, and an entrypoint cannot be paused.")
            self._stop_at(top)

    def _stop_at(self, step: Step) -> None:
        if self._resting and self._resting.id == step.id:
            return
        self._go_on()
        if step.next:
            node, last = step.next[0], self._actions[-1]
            visit = sum(
                node in each.next and self._moved < each.time <= step.time for each in self._course.steps
            )
            options = {**last.options, "until": node, **({"visit": visit} if visit > 1 else {})}
            self._actions[-1] = replace(last, options=options)
        self._resting = step

    def _go_on(self) -> None:
        if self._resting:
            self._move(Action("go_on", (), {}), self._resting.time)

    def _move(self, action: Action, moment: float) -> None:
        self._actions.append(action)
        self._moved, self._resting = moment, None

    def _new_settings(self, step: Step) -> list[Action]:
        """The action that changes to those of the step's run, if they differ."""
        record = copy.deepcopy(self._records.get(step.run, {}))
        for *holder, name in record.get("secrets", ()):
            reduce(getitem, holder, record)[name] = PLACEHOLDER
        given = {name: record[name] for name in ("context", "configurable") if record.get(name)}
        before, self._settings = self._settings, without_secrets(given, self._mask)
        return [] if before == self._settings else [Action("use", (), self._settings)]


def _refusal(step: Step, reason: str) -> UserError:
    place = f" inside {step.owner}" if step.owner else ""
    return UserError(
        f"A test cannot repeat the edit of {', '.join(step.edited)}{place}, because {reason}."
        " Make the edit at another step, or start a thread whose input leads there."
    )
