"""A tool call has no result, or a result has no call."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from inspector.findings.code import is_start
from inspector.findings.moment import Ending, Moment
from inspector.findings.recent import Recent
from inspector.findings.rule import Rule
from inspector.findings.wording import named
from inspector.model.finding import Evidence, Finding
from inspector.model.history import Task
from inspector.model.messages import (
    ASSISTANT,
    REMOVE,
    TOOL,
    USER,
    ChatMessage,
    is_message_list,
    parse_message,
)
from inspector.model.values import Value

_APPENDERS = ("add", "add_messages")
# A node that trims its prompt keeps it short, so longer ones need not be read.
_LONGEST_PROMPT = 60
_REJECTED = "Most providers reject such a conversation."


@dataclass
class _Conversation:
    """Followed by its writes. The whole list is read only when they give cause."""

    unanswered: set[str] = field(default_factory=set)
    is_doubtful: bool = False
    has_tools: bool = False
    # The last node to answer calls or to take messages out.
    handler: str = ""


class OrphanToolCall(Rule):
    kind = "orphan-tool-call"

    def __init__(self) -> None:
        self._conversations: defaultdict[str, dict[str, _Conversation]] = defaultdict(dict)
        self._askers: Recent[str, str] = Recent()
        # The key that each call's result went into.
        self._answered_in: Recent[str, str] = Recent()
        self._reported: set[str] = set()
        self._sends_everything: set[str] = set()

    def on_step(self, moment: Moment) -> Iterator[Finding]:
        conversations, went_on = self._conversations[moment.scope], set()
        for task, key, message in moment.posted:
            conversation = conversations.setdefault(key, _Conversation())
            # Until a model speaks again, a node may yet mend the conversation.
            if message.role == ASSISTANT and not is_start(task.node) and self._needs_a_look(conversation):
                went_on.add(key)
            self._note(conversation, task, key, message)
        for key, conversation in conversations.items():
            if conversation.has_tools and self._lost_messages(moment, key):
                conversation.is_doubtful = True
                conversation.handler = next((task.node for task in moment.writers.get(key, ())), "")
            if key in went_on:
                yield from self._look(moment, key, conversation, is_over=False)
            if not (moment.step.next or moment.scope) and self._needs_a_look(conversation):
                yield from self._look(moment, key, conversation, is_over=True)
        if self._askers:
            for task in moment.tasks:
                yield from self._in_prompt(moment, task)

    def forget(self, scope: str) -> None:
        self._conversations.pop(scope, None)

    def on_ending(self, ending: Ending) -> Iterator[Finding]:
        """The provider's refusal fails the node."""
        for moment in ending.moments:
            for task in moment.tasks:
                if task.status == "failed":
                    yield from self._in_prompt(moment, task)

    def _needs_a_look(self, conversation: _Conversation) -> bool:
        return conversation.is_doubtful or bool(conversation.unanswered)

    def _note(self, conversation: _Conversation, task: Task, key: str, message: ChatMessage) -> None:
        for call in message.tool_calls:
            conversation.has_tools = True
            conversation.unanswered.add(call.id)
            self._askers.setdefault(call.id, task.node)
        if message.role == TOOL and message.tool_call_id:
            conversation.has_tools, conversation.handler = True, task.node
            conversation.is_doubtful |= message.tool_call_id not in conversation.unanswered
            conversation.unanswered.discard(message.tool_call_id)
            self._answered_in[message.tool_call_id] = key

    def _lost_messages(self, moment: Moment, key: str) -> bool:
        if key not in moment.step.changed:
            return False
        posted = [each.message for each in moment.posted if each.key == key]
        if moment.key(key).reducer in _APPENDERS and key not in moment.step.edited:
            return any(each.role == REMOVE for each in posted) or any(
                w.overwrites for w in moment.writes(key)
            )
        before, after = moment.before.get(key), moment.after.get(key)
        return (
            isinstance(before, list) and isinstance(after, list) and len(after) != len(before) + len(posted)
        )

    def _look(
        self, moment: Moment, key: str, conversation: _Conversation, *, is_over: bool
    ) -> Iterator[Finding]:
        orphans, awaited = _orphans(moment.after.get(key))
        conversation.is_doubtful, conversation.unanswered = False, set(awaited)
        for call, message in (orphans | (awaited if is_over else {})).items():
            is_elsewhere = message.role != TOOL and self._answered_in.get(call, key) != key
            if call not in self._reported and not is_elsewhere:
                self._reported.add(call)
                yield self._finding(moment, key, call, message, conversation.handler, is_last=call in awaited)

    def _in_prompt(self, moment: Moment, task: Task) -> Iterator[Finding]:
        for call in moment.last_calls(task, "model")[-1:]:
            if call.input is None or (task.node in self._sends_everything and not moment.is_open):
                continue
            given = moment.store.call_value(call.input)
            prompt = given.get("messages", []) if isinstance(given, dict) else []
            if len(prompt) > _LONGEST_PROMPT and not moment.is_open:
                self._sends_everything.add(task.node)
            orphans, awaited = _orphans(prompt)
            for name, message in (orphans | awaited).items():
                if name not in self._reported:
                    key = self._answered_in.get(name) or next(iter(self._conversations[moment.scope]), None)
                    yield self._finding(
                        moment, key, name, message, task.node, is_last=False, prompted=task.node
                    )

    def _finding(
        self,
        moment: Moment,
        key: str | None,
        call: str,
        message: ChatMessage,
        handler: str,
        *,
        is_last: bool,
        prompted: str = "",
    ) -> Finding:
        asker, place = self._askers.get(call, ""), f"the prompt of {prompted}" if prompted else key
        if message.role == TOOL:
            nodes = [handler]
            account = f"A tool result in {place} answers no call before it."
            fix = "Give each result the id of its call, and trim a call and its results together."
            evidence = Evidence(f"result for {call}", message.text)
        else:
            tool = next(each for each in message.tool_calls if each.id == call)
            nodes = [asker, handler]
            account = (
                f"{named(asker) or 'A message'} asked for {tool.name}, "
                f"and that call has no result in {place}."
            )
            fix = "Answer every tool call with a ToolMessage, even one that is refused or skipped."
            evidence = Evidence(f"call {call}", tool.args, asker)
        nodes = list(filter(None, nodes)) or moment.nodes
        return self.found(
            moment.position,
            key,
            nodes,
            f"{account} {_REJECTED}",
            fix,
            cause=key or "",
            # The application may answer the last call itself.
            is_proven=not is_last,
            evidence=(evidence,),
            source=moment.code.source(nodes[-1], key) if nodes else None,
        )


def _orphans(value: Value) -> tuple[dict[str, ChatMessage], dict[str, ChatMessage]]:
    """By call id: those that the conversation has moved past, and the calls at its end."""
    messages = [parse_message(each) for each in value] if is_message_list(value) else []
    orphans: dict[str, ChatMessage] = {}
    awaited: dict[str, ChatMessage] = {}
    if not any(message.role in (USER, ASSISTANT) for message in messages):
        return orphans, awaited
    asked: set[str] = set()
    for message in messages:
        if message.role == TOOL:
            if message.tool_call_id in asked:
                awaited.pop(message.tool_call_id, None)
                orphans.pop(message.tool_call_id, None)
            elif message.tool_call_id:
                orphans[message.tool_call_id] = message
        elif message.role in (USER, ASSISTANT):
            orphans |= awaited
            awaited = {call.id: message for call in message.tool_calls if call.id and not call.error}
            asked.update(call.id for call in message.tool_calls)
    return orphans, awaited
