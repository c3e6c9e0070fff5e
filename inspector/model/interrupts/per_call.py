"""The middleware's `per_call` mode: an interrupt for each tool call, whose schema lists the decisions."""

from collections.abc import Sequence
from dataclasses import dataclass

from inspector.model import schemas
from inspector.model.history import Interrupt
from inspector.model.interrupts.middleware import MiddlewareReview, entry_for, read_action
from inspector.model.interrupts.review import Decision
from inspector.model.values import Value
from inspector.probe.description import JsonSchema


@dataclass(frozen=True)
class PerCall(MiddlewareReview):
    # The schema of each decision, by its type.
    forms: dict[str, JsonSchema]

    def answer(self, decisions: Sequence[Decision]) -> Value:
        return entry_for(decisions[0])

    def check(self, answer: Value) -> None:
        super().check(answer)
        # This mode is the stricter: an edit cannot name another tool, and a message must be text.
        schemas.check(answer, self.forms[answer["type"]])

    def _entries(self, answer: Value) -> list[Value]:
        return [answer]


def read(interrupt: Interrupt) -> PerCall | None:
    match interrupt.value, interrupt.response_schema:
        case {"type": "tool_approval"}, dict(root):
            forms = {}
            for form in schemas.alternatives(root, root):
                match form:
                    case {"properties": {"type": {"const": str(kind)} | {"enum": [str(kind)]}}}:
                        forms[kind] = _standalone(form, root)
            args_schema = _property(_property(forms.get("edit", {}), "edited_action"), "args")
            if action := read_action(interrupt.value, list(forms), args_schema):
                return PerCall(interrupt.value, (action,), forms)
    return None


def _property(schema: JsonSchema, name: str) -> JsonSchema:
    match schema:
        case {"properties": dict(keys)} if forms := schemas.alternatives(keys.get(name), schema):
            return _standalone(forms[0], schema)
    return {}


def _standalone(part: JsonSchema, root: JsonSchema) -> JsonSchema:
    """`part` as a schema of its own, whose references still resolve."""
    return {"$defs": root.get("$defs", {})} | part
