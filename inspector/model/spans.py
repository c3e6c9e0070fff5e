"""The rows of a trace: what each stands for, and what it says."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from inspector.model.history import Call, Interrupt, Task
from inspector.model.rendering import duration
from inspector.model.spending import Tokens, tokens_of_calls


class Attempt(NamedTuple):
    call: Call
    # From 1, through all the runs of its task.
    number: int
    reason: str


class Decision(NamedTuple):
    """A router of a task that made no other call, so that it was not timed."""

    router: str
    answers: tuple[str, ...]


class Row(NamedTuple):
    """It holds no text, since a trace may have thousands and only those in view are described."""

    # The same while a run goes on.
    key: Hashable
    item: Task | Attempt | Call | Decision | Interrupt
    task: Task
    depth: int
    # Of the step that its task made, if that has ended.
    position: int | None


@dataclass(frozen=True)
class Span:
    # "task", "subgraph", "attempt", "interrupt", or the kind of a call.
    kind: str
    name: str
    note: str = ""
    # "running", "waiting", "failed", "stopped", "next", or for a model "live" or "reused".
    status: str = ""
    error: str = ""
    tokens: str = ""
    started: float | None = None
    ended: float | None = None
    # Without the time between runs.
    seconds: float | None = None

    @property
    def duration(self) -> str:
        return "" if self.seconds is None else duration(self.seconds)


def call_span(call: Call, note: str, tokens: Tokens, *, name: str = "") -> Span:
    """`tokens` are those of the calls inside it."""
    is_model = call.kind == "model"
    return Span(
        "attempt" if call.kind == "task" else call.kind,
        name or call.name,
        note or ("outlasted its task" if call.ended is None else ""),
        ("reused" if call.reused else "live") if is_model and not call.is_held_back else "",
        call.error or "",
        _usage(call) if is_model else tokens.label,
        call.started,
        call.ended,
        call.ended and call.ended - call.started,
    )


def interrupt_span(interrupt: Interrupt) -> Span:
    if interrupt.answered:
        note = f"answered after {duration(interrupt.answered - interrupt.asked)}"
    else:
        note = "waits for an answer" if interrupt.status == "waiting" else "never answered"
    return Span("interrupt", "interrupt", note, started=interrupt.asked)


def answered(answers: tuple[str, ...]) -> str:
    return "answered " + (", ".join(f'"{each}"' for each in answers) or "nothing")


def _usage(call: Call) -> str:
    if call.reused or call.tokens_in is None:
        return tokens_of_calls([call]).label
    return f"{call.tokens_in:,} in, {call.tokens_out or 0:,} out"
