"""`HumanInterrupt`, the format of the Agent Inbox: one request, or a list of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from inspector.model.errors import UserError
from inspector.model.history import Interrupt
from inspector.model.interrupts.review import Action, Decision, Kind, Review, kind_of
from inspector.model.values import Value

_WORDS: dict[Kind, str] = {"approve": "accept", "edit": "edit", "respond": "response", "ignore": "ignore"}
_FLAGS: dict[Kind, str] = {
    "approve": "allow_accept",
    "edit": "allow_edit",
    "respond": "allow_respond",
    "ignore": "allow_ignore",
}


@dataclass(frozen=True)
class AgentInbox(Review):
    def answer(self, decisions: Sequence[Decision]) -> Value:
        return [{"type": _WORDS[decision.kind], "args": _args(decision)} for decision in decisions]

    def _entries(self, answer: Value) -> list[Value]:
        if not isinstance(answer, list):
            raise UserError("The answer must be a list, with a decision for each request.")
        return answer

    def _decision(self, action: Action, entry: Value) -> Decision:
        kind = kind_of(entry, {_WORDS[kind]: kind for kind in action.allowed})
        match kind, entry.get("args"):
            case "edit", {"action": str(name), "args": dict(args)}:
                return Decision(kind, name=name, args=args)
            case "edit", _:
                raise UserError('the "args" of an edit must hold the "action" and an object of its "args".')
            case "respond", str(message):
                return Decision(kind, message)
            case "respond", _:
                raise UserError('a response needs a text as its "args".')
        return Decision(kind)


def read(interrupt: Interrupt) -> AgentInbox | None:
    requests = interrupt.value if isinstance(interrupt.value, list) else [interrupt.value]
    actions = tuple(filter(None, map(_action, requests)))
    return AgentInbox(interrupt.value, actions) if actions and len(actions) == len(requests) else None


def _action(request: Value) -> Action | None:
    match request:
        case {"action_request": {"action": str(name), "args": dict(args)}, "config": dict(config)}:
            if allowed := tuple(kind for kind, flag in _FLAGS.items() if config.get(flag)):
                return Action(name, args, allowed, str(request.get("description") or ""), is_markdown=True)
    return None


def _args(decision: Decision) -> Value:
    if decision.kind == "edit":
        return {"action": decision.name, "args": decision.args}
    return decision.message if decision.kind == "respond" else None
