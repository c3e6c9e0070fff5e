"""Actions that wait for a decision each, whichever format spells them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Literal

from inspector.model import schemas
from inspector.model.errors import UserError
from inspector.model.interrupts.examples import example_of
from inspector.model.interrupts.free_form import FreeForm
from inspector.model.rendering import count, preview, to_json
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.probe.description import JsonSchema

Kind = Literal["approve", "edit", "reject", "respond", "ignore"]

_PAST = {"approve": "approved", "reject": "rejected", "respond": "responded", "ignore": "ignored"}
_JSON_TYPES = ((bool, "boolean"), (int | float, "number"), (str, "string"), (list, "array"), (dict, "object"))
_VALUE_WIDTH = 40


@dataclass(frozen=True)
class Action:
    name: str
    args: dict[str, Value]
    allowed: tuple[Kind, ...]
    description: str = ""
    is_markdown: bool = False
    args_schema: JsonSchema | None = None

    def call(self, mask: Mask) -> str:
        args = (f"{key}={preview(item, mask, key, _VALUE_WIDTH)}" for key, item in self.args.items())
        return f"{self.name}({', '.join(args)})"

    def schema(self) -> JsonSchema:
        """That of its arguments, inferred from them if it has none."""
        return self.args_schema or inferred_schema(to_json(self.args, Mask(reveal=True)))


@dataclass(frozen=True)
class Decision:
    kind: Kind
    message: Value = ""
    # The action that an edit runs instead.
    name: str = ""
    args: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Review(FreeForm, ABC):
    actions: tuple[Action, ...]

    @abstractmethod
    def answer(self, decisions: Sequence[Decision]) -> Value:
        """The answer that gives one decision for each action."""

    @abstractmethod
    def _entries(self, answer: Value) -> list[Value]:
        """The decisions in `answer`, as they were written."""

    @abstractmethod
    def _decision(self, action: Action, entry: Value) -> Decision: ...

    def check(self, answer: Value) -> None:
        for place, (action, decision) in enumerate(self._decided(answer)):
            if decision.kind == "edit" and decision.name == action.name:
                with self._naming(place):
                    schemas.check(decision.args, action.args_schema)

    def example(self, attempt: Value) -> Value:
        tried: list[Value] = []
        with suppress(UserError):
            tried = [entry.get("type") for entry in self._entries(attempt) if isinstance(entry, dict)]
        decisions = []
        for action in self.actions:
            kind = next((kind for kind in action.allowed if kind in tried), action.allowed[0])
            decisions.append(Decision(kind, "text", action.name, example_of(action.schema())))
        return self.answer(decisions)

    def question(self, mask: Mask) -> str:
        if len(self.actions) == 1:
            return self.actions[0].call(mask)
        return f"{len(self.actions)} actions: " + ", ".join(action.name for action in self.actions)

    def describe(self, answer: Value, mask: Mask) -> str:
        return "; ".join(
            (f"{action.name} " if len(self.actions) > 1 else "") + _outcome(action, decision, mask)
            for action, decision in self._decided(answer)
        )

    def _decided(self, answer: Value) -> Iterator[tuple[Action, Decision]]:
        entries = self._entries(answer)
        if len(entries) != len(self.actions):
            names = ", ".join(action.name for action in self.actions)
            raise UserError(
                f"The answer needs {count(len(self.actions), 'decision')} ({names}), but has {len(entries)}."
            )
        for place, (action, entry) in enumerate(zip(self.actions, entries, strict=True)):
            with self._naming(place):
                decision = self._decision(action, entry)
            yield action, decision

    @contextmanager
    def _naming(self, place: int) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            which = f"Decision {place + 1}" if len(self.actions) > 1 else "The decision"
            raise UserError(f"{which} on {self.actions[place].name}: {error}") from None


def kind_of(entry: Value, allowed: dict[str, Kind]) -> Kind:
    """`allowed` is keyed by the format's own word for each kind."""
    match entry:
        case {"type": str(word)} if word in allowed:
            return allowed[word]
    words = " or ".join(f'"{word}"' for word in allowed)
    raise UserError(f'it must be an object whose "type" is {words}.')


def inferred_schema(value: Value) -> JsonSchema:
    """Whole numbers count as numbers, since a model writes 640 for a price too."""
    schema: JsonSchema = next(({"type": name} for kind, name in _JSON_TYPES if isinstance(value, kind)), {})
    if isinstance(value, dict):
        schema["properties"] = {str(key): inferred_schema(item) for key, item in value.items()}
        schema["required"] = list(schema["properties"])
    return schema


def _outcome(action: Action, decision: Decision, mask: Mask) -> str:
    if decision.kind != "edit":
        message = decision.message
        note = message if isinstance(message, str) else preview(message, mask)
        return _PAST[decision.kind] + (f": {note}" if message else "")
    if decision.name != action.name:
        return f"edited: {Action(decision.name, decision.args, ()).call(mask)}"
    before, after = (to_json(args, Mask(reveal=True)) for args in (action.args, decision.args))
    changes = [
        f"{key} = {preview(item, mask, key, _VALUE_WIDTH)}"
        for key, item in after.items()
        if key not in before or before[key] != item
    ]
    changes += [f"{key} removed" for key in before if key not in after]
    return f"edited: {', '.join(changes) or 'nothing changed'}"
