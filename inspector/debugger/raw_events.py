"""Events as the log shows them, under the names of LangGraph's stream modes."""

from inspector.debugger.reading import label_of
from inspector.model.decoding import Decoder
from inspector.model.values import Unreadable, Value
from inspector.probe import protocol
from inspector.probe.protocol import Event

_KINDS: dict[type, str] = {
    protocol.Updated: "updates",
    protocol.Tokens: "messages",
    protocol.ReplyEnded: "messages",
    protocol.Custom: "custom",
    protocol.TaskStarted: "tasks",
    protocol.TaskEnded: "tasks",
    protocol.CheckpointSaved: "checkpoints",
    protocol.Printed: "output",
}
KINDS = (*dict.fromkeys(_KINDS.values()), "run")


def kind_of(event: Event) -> str:
    return _KINDS.get(type(event), "run")


def node_of(event: Event) -> str:
    return str(getattr(event, "node", getattr(event, "owner", "")))


def payload_of(event: Event, decoder: Decoder) -> Value:
    match event:
        case protocol.Updated():
            large = Unreadable("not in the log; see the state")
            return {label_of(key): decoder.decode(data) if data else large for key, data in event.writes}
        case protocol.Tokens():
            calls = [{"name": name, "args": arguments} for _, name, arguments in event.tool_calls]
            parts = {"text": event.text, "reasoning": event.reasoning, "tool_calls": calls}
            return {name: part for name, part in parts.items() if part} | {"chunks": event.count}
        case protocol.ReplyEnded():
            return {"ended": event.final_id}
        case protocol.Custom():
            return decoder.decode(event.value)
        case protocol.TaskStarted():
            return {"status": "started", "task": event.task}
        case protocol.TaskEnded():
            return {"status": event.outcome, "seconds": round(event.seconds, 4), "task": event.task}
        case protocol.CheckpointSaved():
            return {"step": event.step, "checkpoint": event.checkpoint}
        case protocol.Printed():
            return event.text
        case protocol.RunEnded():
            parts = {
                "status": event.status,
                "reason": event.reason,
                "error": event.failure.summary if event.failure else "",
            }
            return {name: part for name, part in parts.items() if part}
        case protocol.Refused() | protocol.Crashed():
            return {"status": "refused", "error": event.failure.summary}
    return {"status": "started"}
