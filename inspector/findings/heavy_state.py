"""One key makes checkpoints large, or a prompt keeps growing."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from inspector.findings.moment import Moment
from inspector.findings.rule import Rule
from inspector.findings.wording import CONVERSATIONS, suggests
from inspector.model.finding import Evidence, Finding
from inspector.model.history import Call
from inspector.model.messages import parse_message
from inspector.probe.names import KEY_LABELS

_HEAVY_BYTES = 200_000
# A long conversation is normal, and each message takes some 250 bytes before it says anything.
_HEAVY_CONVERSATION_BYTES = 2_000_000
_LONG_PROMPT = 24_000
_FEWEST_CALLS = 6
_GROWTH = 3


@dataclass
class _Prompts:
    calls: int = 0
    # Measuring takes as long as the prompt is, so it is done ever more rarely.
    next_measured: int = 1
    # Since the prompt last shrank: each measured call's number and length.
    lengths: list[tuple[int, int]] = field(default_factory=list)
    is_reported: bool = False


class HeavyState(Rule):
    kind = "heavy-state"

    def __init__(self) -> None:
        self._prompts: defaultdict[str, _Prompts] = defaultdict(_Prompts)
        self._heavy: set[str] = set()

    def on_step(self, moment: Moment) -> Iterator[Finding]:
        for key in moment.step.changed:
            is_copied = moment.key(key).channel != "delta"
            if is_copied and key not in self._heavy and key not in KEY_LABELS and self._is_heavy(moment, key):
                self._heavy.add(key)
                nodes = [task.node for task in moment.writers.get(key, moment.tasks)]
                yield self.found(
                    moment.position,
                    key,
                    nodes,
                    f"{key} takes {moment.sizes[key] / 1000:,.0f} kB, "
                    "which LangGraph's savers serialize again for later checkpoints.",
                    "Keep large data in the Store or a file, with only its id in the state. "
                    "For a list that grows, trim it or use a DeltaChannel.",
                    cause=key,
                    is_proven=False,
                    source=moment.code.source(nodes[0], key) if nodes else None,
                )
        for task in moment.all_tasks:
            for call in moment.last_calls(task, "model")[-1:]:
                yield from self._growing(moment, call)

    def _is_heavy(self, moment: Moment, key: str) -> bool:
        size = moment.sizes.get(key, 0)
        if size < _HEAVY_BYTES:
            return False
        is_conversation = moment.merges_messages(key) or suggests(key, CONVERSATIONS)
        return not is_conversation or size > min(
            _HEAVY_CONVERSATION_BYTES, moment.sizes_before.get(key, 0) + _HEAVY_BYTES
        )

    def _growing(self, moment: Moment, call: Call) -> Iterator[Finding]:
        prompts = self._prompts[call.node]
        prompts.calls += 1
        if prompts.is_reported or prompts.calls < prompts.next_measured or call.input is None:
            return
        prompts.next_measured = prompts.calls + 1 + prompts.calls // 8
        length = _length(moment, call.input)
        if prompts.lengths and length <= prompts.lengths[-1][1]:
            prompts.lengths.clear()
        prompts.lengths.append((prompts.calls, length))
        first_call, first = prompts.lengths[0]
        calls = prompts.calls - first_call + 1
        if calls >= _FEWEST_CALLS and length >= max(_LONG_PROMPT, _GROWTH * first):
            prompts.is_reported = True
            growing = [key for key in moment.sizes if moment.code.use(call.node).could_read(key)]
            key = max(growing, key=moment.sizes.__getitem__, default=None)
            yield self.found(
                moment.position,
                key,
                (call.node,),
                f"The prompt of {call.node} has kept growing for {calls} calls, "
                "and each one pays for all of it.",
                "Trim or summarize the history before the call, and keep long tool results out of it.",
                cause=key or call.node,
                is_proven=False,
                evidence=(
                    Evidence("characters at first", first),
                    Evidence("characters now", length, call.node),
                ),
                source=moment.code.source(call.node),
            )


def _length(moment: Moment, reference: int) -> int:
    given = moment.store.call_value(reference)
    if not isinstance(given, dict):
        return 0
    return sum(len(parse_message(each).text) for each in given.get("messages") or [given.get("prompt", "")])
