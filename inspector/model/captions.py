"""What happened at a step, in plain words. They claim only what its records show."""

from collections import Counter
from collections.abc import Callable, Iterable

from inspector.model.history import Interrupt, Step, Task
from inspector.model.interrupts import describe_answer
from inspector.model.messages import ASSISTANT, TOOL, ChatMessage, as_list, is_message, parse_message
from inspector.model.path import BranchPath
from inspector.model.rendering import count, in_prose
from inspector.model.secrets import Mask
from inspector.model.values import Unreadable, Value
from inspector.probe.description import END, START, Topology, short_name
from inspector.probe.names import KEY_LABELS

Writes = Callable[[Task], list[tuple[str, Value]]]

_MOST_LISTED = 3
_LONGEST_WORD = 40


class Captions:
    def __init__(self, path: BranchPath, topology: Topology, writes: Writes, mask: Mask) -> None:
        self._path, self._history = path, path.history
        self._edges = {(edge.source, edge.target): edge for edge in topology.edges if not edge.observed}
        self._writes = writes
        self._mask = mask

    def at(self, position: int) -> str:
        step = self._path.steps[position]
        tasks = [task for task in self._history.producers(step) if not task.caller]
        if step.edited or step.source == "update":
            text = f"An edit changed {_keys(step.edited or step.changed) or 'nothing'}"
        elif step.source == "fork":
            text = "A replay began here"
        elif step.source == "input" or any(task.node.endswith(START) for task in tasks):
            text = self._entry(position, tasks)
        elif not tasks:
            text = f"This step changed {_keys(step.changed)}" if step.changed else "A checkpoint was saved"
        elif len({task.node for task in tasks}) > 1:
            text = _joined(f"{_names(task.node for task in tasks)} ran in parallel", self._asking(step))
        else:
            text = self._one_node(position, tasks)
        if dropped := _keys(key for task in tasks for key in task.dropped):
            text += f". The state has no place for {dropped}"
        is_uncertain = any(task.is_uncertain for task in tasks)
        return self._mask.text(f"{text} (inferred)" if is_uncertain else text)

    def _entry(self, position: int, tasks: list[Task]) -> str:
        step = self._path.steps[position]
        if step.namespace:
            return f"The run entered {short_name(step.owner) or 'a subgraph'}"
        opening = "A new turn began" if position else "The run began"
        given = [each for task in tasks for each in self._messages(task)]
        keys = _keys(key for task in tasks for key in task.keys)
        if given and all(len(task.keys) == 1 for task in tasks):
            keys = "a message" if len(given) == 1 else count(len(given), "message")
        return _joined(f"{opening} with {keys}" if keys else opening, self._sending(tasks))

    def _one_node(self, position: int, tasks: list[Task]) -> str:
        step, name = self._path.steps[position], short_name(tasks[0].node)
        if answers := self._answers(step):
            asked = "asked a person" if len(answers) == 1 else f"asked a person {len(answers)} questions"
            said = _said(answers[-1], self._mask)
            return f"{name} {asked}, {'who' if len(answers) == 1 else 'and last they'} {said}"
        if sending := self._sending(tasks):
            return f"{name} {sending}"
        if len(tasks) > 1:
            keys = _keys(key for task in tasks for key in task.keys)
            return _joined(f"{name} ran {len(tasks):,} tasks in parallel", keys and f"wrote {keys}")
        task = tasks[0]
        deed, chosen = self._deed(task), self._chosen(step, task)
        if chosen == [task.node]:
            return _joined(f"{name} {deed}", "went round again")
        if len(chosen) == 1 and not self._tool_use(task) and (back := self._sent_back(position, chosen[0])):
            return f"{name} {back}"
        if chosen and not self._tool_use(task):
            return _joined(f"{name} {deed}", f"chose {_names(chosen)}{self._label(task, chosen)}")
        return _joined(f"{name} {deed}", "" if step.next or step.namespace else "the run ended")

    def _deed(self, task: Task) -> str:
        if task.failure:
            return "failed"
        if task.is_graph:
            return "finished"
        if tool_use := self._tool_use(task):
            return tool_use
        if any(message.role == ASSISTANT for message in self._messages(task)[-1:]):
            return "replied"
        if END in task.keys:
            return "returned its result"
        return f"wrote {_keys(task.keys)}" if task.keys else "wrote nothing"

    def _tool_use(self, task: Task) -> str:
        last = self._messages(task)[-1:]
        if last and last[0].tool_calls:
            return f"asked for {_listed(call.name for call in last[0].tool_calls)}"
        calls = [call for call in self._history.calls_of(task) if call.kind == "tool"]
        results = [each for each in self._messages(task) if each.role == TOOL and each.name] if last else []
        if failed := [each.name for each in results if each.failed and last[0].role == TOOL]:
            return f"got an error from {_listed(failed)}"
        if calls:
            return f"called {_listed(call.name for call in calls)}"
        return (
            f"gave the result of {_listed(each.name for each in results)}"
            if results and last[0].role == TOOL
            else ""
        )

    def _chosen(self, step: Step, task: Task) -> list[str]:
        """The nodes that run next because a router or a goto named them, rather than by a plain edge."""

        def is_choice(index: int, target: str) -> bool:
            edge = self._edges.get((task.node, target))
            return index < task.gotos or (edge.conditional if edge else bool(task.decisions))

        routes = enumerate(target for target, _ in task.routes)
        return list(dict.fromkeys(each for at, each in routes if each in step.next and is_choice(at, each)))

    def _label(self, task: Task, chosen: list[str]) -> str:
        """What the router answered, where that is not just the node's name."""
        answers = [answer for _, some in task.decisions for answer in some]
        edge = self._edges.get((task.node, chosen[0]))
        is_telling = len(answers) == len(chosen) == 1 and answers[0] != short_name(chosen[0])
        return f" ({answers[0]})" if is_telling and edge and answers[0] in edge.label.split(", ") else ""

    def _sent_back(self, position: int, target: str) -> str:
        """What goes back has a name if the target wrote just one text, and that has not changed since."""
        visits = self._path.visits(position).get(target)
        step = self._path.steps[position]
        if not visits or self._path.steps[visits[-1]].namespace != step.namespace:
            return ""
        earlier = (task for task in self._path.tasks(visits[-1]) if task.node == target)
        texts = {key for task in earlier for key, value in self._writes(task) if isinstance(value, str)}
        later = self._path.steps[visits[-1] + 1 : position + 1]
        is_named = len(texts) == 1 and not any(texts.intersection(each.changed) for each in later)
        return f"sent the {_keys(texts) if is_named else 'run'} back to {short_name(target)}"

    def _sending(self, tasks: list[Task]) -> str:
        sent = Counter(target for task in tasks for target, is_send in task.routes if is_send)
        parts = (f"{count(number, 'task')} to {short_name(target)}" for target, number in sent.items())
        if not sent:
            return ""
        # An agent's tool calls are `Send` tasks too, and its own words for them say more.
        return (len(tasks) == 1 and self._asked_for_tools(tasks[0])) or f"sent {_listed(parts)}"

    def _asked_for_tools(self, task: Task) -> str:
        return self._tool_use(task) if any(each.tool_calls for each in self._messages(task)[-1:]) else ""

    def _asking(self, step: Step) -> str:
        askers = _names(each.node for each in self._answers(step))
        return askers and f"{askers} asked a person"

    def _answers(self, step: Step) -> list[Interrupt]:
        around = self._history.answered_around(step, self._path.branch)
        return [each for each in around if each.checkpoint == step.parent]

    def _messages(self, task: Task) -> list[ChatMessage]:
        """A subgraph hands back messages that others made."""
        written = [] if task.is_graph else [value for _, value in self._writes(task)]
        items = (each for value in written for each in as_list(value))
        return [parse_message(each) for each in items if is_message(each)]


def _said(interrupt: Interrupt, mask: Mask) -> str:
    answer = interrupt.answer
    if answer is None or isinstance(answer, Unreadable):
        return "answered"
    if isinstance(answer, bool):
        return "said yes" if answer else "said no"
    if isinstance(answer, str) and answer.isalpha() and len(answer) <= _LONGEST_WORD:
        return f"said {answer}"
    described = describe_answer(interrupt, mask)
    return f"said {described}" if isinstance(answer, str) else f"answered: {described}"


def _joined(first: str, second: str) -> str:
    return f"{first}, and {second}" if second else first


def _names(nodes: Iterable[str]) -> str:
    return _listed(map(short_name, nodes))


def _keys(keys: Iterable[str]) -> str:
    return _listed(KEY_LABELS.get(key, key) for key in keys)


def _listed(words: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(words))
    if len(distinct) > _MOST_LISTED + 1:
        distinct[_MOST_LISTED:] = [f"{len(distinct) - _MOST_LISTED:,} more"]
    return in_prose(distinct)
