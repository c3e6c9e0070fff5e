"""Any payload, which takes any answer. The other shapes narrow this one."""

from dataclasses import dataclass

from inspector.model.rendering import preview
from inspector.model.secrets import Mask
from inspector.model.values import Value

_QUESTION_KEYS = ("question", "message", "prompt", "title", "instruction", "task", "description")
_WIDTH = 100
# The margin lets a secret that straddles the cut be recognised.
_READ = 5000


def one_line(text: str, mask: Mask) -> str:
    line = " ".join(mask.text(text[:_READ]).split())
    return line if len(line) <= _WIDTH else line[: _WIDTH - 1] + "…"


@dataclass(frozen=True)
class FreeForm:
    payload: Value

    def check(self, answer: Value) -> None:
        """Raise `UserError` with what is wrong, without quoting values, which may be secrets."""

    def example(self, attempt: Value) -> Value:
        """An answer of the kind that `attempt` was meant to be."""
        return attempt

    def question(self, mask: Mask) -> str:
        asked, _ = self._split()
        return asked or (preview(self.payload, mask) if self.payload else "Waiting for an answer")

    def details(self) -> Value:
        """The payload without what the question already says in full. None if nothing is left."""
        asked, rest = self._split()
        return rest if one_line(asked, Mask(reveal=True)) == asked.strip() else self.payload

    def describe(self, answer: Value, mask: Mask) -> str:
        return preview(answer, mask)

    def _split(self) -> tuple[str, Value]:
        if isinstance(self.payload, str):
            return self.payload.strip(), None
        if isinstance(self.payload, dict):
            for key in _QUESTION_KEYS:
                if isinstance(text := self.payload.get(key), str) and text.strip():
                    return text, {name: item for name, item in self.payload.items() if name != key} or None
        return "", self.payload
