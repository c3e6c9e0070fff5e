"""The middleware's default mode: one interrupt for all the tool calls of a turn."""

from collections.abc import Sequence
from dataclasses import dataclass

from inspector.model.errors import UserError
from inspector.model.history import Interrupt
from inspector.model.interrupts.middleware import MiddlewareReview, entry_for, read_action
from inspector.model.interrupts.review import Action, Decision
from inspector.model.values import Value


@dataclass(frozen=True)
class Batched(MiddlewareReview):
    def answer(self, decisions: Sequence[Decision]) -> Value:
        return {"decisions": [entry_for(decision) for decision in decisions]}

    def _entries(self, answer: Value) -> list[Value]:
        match answer:
            case {"decisions": list(entries)}:
                return entries
        raise UserError('The answer must be an object with a list of "decisions".')


def read(interrupt: Interrupt) -> Batched | None:
    match interrupt.value:
        case {"action_requests": list(requests), "review_configs": list(configs)} if requests:
            # The middleware writes a config for each request; other graphs write one for each tool.
            actions = [_action(each, configs[place:] + configs) for place, each in enumerate(requests)]
            if all(actions):
                return Batched(interrupt.value, tuple(filter(None, actions)))
    return None


def _action(request: Value, configs: list[Value]) -> Action | None:
    for config in configs:
        match request, config:
            case {"name": name}, {"action_name": tool, "allowed_decisions": list(allowed)} if tool == name:
                return read_action(request, allowed, config.get("args_schema"))
    return None
