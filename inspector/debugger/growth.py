"""The size of the prompts and of the state over a branch's steps."""

import json
import time
from typing import NamedTuple

from inspector.model.history import Call
from inspector.model.messages import parse_message
from inspector.model.path import BranchPath
from inspector.stores.history import History

MOST_SAMPLES = 128


class Sample(NamedTuple):
    """Of one step, or in a long branch of a few steps up to it."""

    position: int
    state_bytes: int
    # Of the largest prompt whose tokens were reported.
    tokens: int | None
    # Of the last prompt, counted only if no tokens were reported.
    characters: int | None


class Growth:
    def __init__(self, store: History, path: BranchPath) -> None:
        self.path = path
        self._store = store
        self._samples: dict[tuple[int, int], Sample] = {}

    @property
    def stride(self) -> int:
        """A power of two, so that samples stay good while the branch grows."""
        return 1 << (max(len(self.path.steps) - 1, 0) // MOST_SAMPLES).bit_length()

    def samples(self, seconds: float) -> tuple[list[Sample], bool]:
        """Those that could be measured in the time given, and whether that is all."""
        deadline, steps, stride = time.monotonic() + seconds, len(self.path.steps), self.stride
        known, self._samples = self._samples, {}
        spans = [(first, min(first + stride, steps) - 1) for first in range(0, steps, stride)]
        for span in spans:
            if span in known or time.monotonic() < deadline:
                self._samples[span] = known.get(span) or self.measure(*span)
        return list(self._samples.values()), len(self._samples) == len(spans)

    def measure(self, first: int, last: int) -> Sample:
        path, history = self.path, self.path.history
        tasks = (task for at in range(first, last + 1) for task in path.tasks(at) if task.id in history.calls)
        models = [call for task in tasks for call in history.calls_of(task) if call.kind == "model"]
        tokens = max((call.tokens_in for call in models if call.tokens_in is not None), default=None)
        characters = self._characters(models[-1]) if models and tokens is None else None
        return Sample(last, sum(self._store.sizes(path.steps[last]).values()), tokens, characters)

    def _characters(self, call: Call) -> int | None:
        given = None if call.input is None else self._store.call_value(call.input)
        if not isinstance(given, dict):
            return None
        messages = [parse_message(each) for each in given.get("messages") or [given.get("prompt")]]
        arguments = (json.dumps(tool.args, default=str) for each in messages for tool in each.tool_calls)
        return sum(len(each.text) for each in messages) + sum(map(len, arguments))
