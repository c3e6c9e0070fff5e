"""A cycle repeats without progress, or hit LangGraph's recursion limit."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from inspector.findings.items import likeness
from inspector.findings.moment import Ending, Moment
from inspector.findings.rule import Rule
from inspector.findings.wording import listed
from inspector.model.finding import Evidence, Finding
from inspector.model.history import Step
from inspector.model.messages import is_message_list
from inspector.model.values import Value

_REMEMBERED_STEPS = 240
_FEWEST_LAPS = 3
# When other keys do change, it takes longer to tell that the loop is getting nowhere.
_FEWEST_BUSY_LAPS = 5
_LAPS_COMPARED = 8
# A loop that polls also changes nothing, and may yet end.
_IDLE_LAPS = 25
_FIX = "Make a node in the cycle change what its router reads, or count the attempts and give up after a few."


class _Lap(NamedTuple):
    step: Step
    nodes: tuple[str, ...]


class StuckLoop(Rule):
    kind = "stuck-loop"

    def __init__(self) -> None:
        self._recent: defaultdict[str, deque[_Lap]] = defaultdict(lambda: deque(maxlen=_REMEMBERED_STEPS))
        # How often each node has run since the state last changed.
        self._idle: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def on_step(self, moment: Moment) -> Iterator[Finding]:
        recent, idle = self._recent[moment.scope], self._idle[moment.scope]
        # An answer is progress, whatever it does to the state.
        if (
            moment.is_entry
            or moment.step.edited
            or (moment.parent and moment.parent.run != moment.step.run and moment.was_answered)
        ):
            recent.clear()
            idle.clear()
            return
        recent.append(_Lap(moment.step, tuple(dict.fromkeys(moment.nodes))))
        if moment.step.changed:
            idle.clear()
        idle.update(recent[-1].nodes)
        if any(idle[node] == _IDLE_LAPS for node in moment.nodes):
            message = f"{listed(idle)} ran {_IDLE_LAPS} times in a row without changing the state."
            yield self._finding(moment, list(idle), message, is_proven=False)

    def forget(self, scope: str) -> None:
        self._recent.pop(scope, None)
        self._idle.pop(scope, None)

    def on_ending(self, ending: Ending) -> Iterator[Finding]:
        if not ending.ran_out_of_steps:
            return
        loops = [(moment, list(self._recent[moment.scope])) for moment in reversed(ending.moments)]
        for moment, recent in loops:
            if found := self._without_progress(moment, recent, is_certain=ending.hit_recursion_limit):
                yield found
                return
        if ending.hit_recursion_limit and loops:
            moment, recent = max(loops, key=lambda each: len(each[1]))
            visits = Counter(node for lap in recent for node in lap.nodes)
            if cycle := [node for node, times in visits.items() if times > 1]:
                yield self._finding(
                    moment, cycle, f"{listed(cycle)} repeated until the run hit LangGraph's recursion limit."
                )
            else:
                message = "The run hit LangGraph's recursion limit before any node had run twice."
                yield self.found(
                    moment.position, None, moment.step.next, message, "Raise recursion_limit.", cause="limit"
                )

    def _without_progress(self, moment: Moment, recent: list[_Lap], *, is_certain: bool) -> Finding | None:
        period, laps = _repetition([lap.nodes for lap in recent])
        if laps < _FEWEST_LAPS:
            return None
        compared = recent[-period * min(laps, _LAPS_COMPARED) :]
        changed = {key for lap in compared[period:] for key in lap.step.changed}
        states = [moment.store.state(lap.step) for lap in compared[period - 1 :: period]]
        moving = {key for key in changed if _progresses([state.get(key) for state in states])}
        tasks = [task for lap in recent[-period:] for task in moment.history.producers(lap.step)]
        deciders = [use for task in tasks for use in moment.deciders(task)]
        is_described = all(task.node in moment.code.behaviours for task in tasks)
        if moving and (
            laps < _FEWEST_BUSY_LAPS
            or not is_described
            or any(use.could_read(key) for use in deciders for key in moving)
            # A managed value, such as the remaining steps, moves without being stored.
            or any(key not in moment.described_keys for use in deciders for key in use.reads)
        ):
            return None
        cycle = [task.node for task in tasks]
        read = [key for use in deciders for key in use.reads if key in moment.after]
        still = (
            f"{listed(read)}, which decides the route, got nowhere"
            if moving and read
            else ("nothing in the state decides the way out" if moving else "the state got nowhere")
        )
        limit = "LangGraph's recursion limit" if is_certain else "the step limit"
        return self._finding(
            moment,
            cycle,
            f"{listed(cycle)} repeated until the run hit {limit}, and {still}.",
            is_proven=is_certain or not moving,
            evidence=[Evidence(key, moment.after[key]) for key in list(dict.fromkeys(read))[:3]],
        )

    def _finding(
        self,
        moment: Moment,
        cycle: list[str],
        message: str,
        *,
        is_proven: bool = True,
        evidence: list[Evidence] | None = None,
    ) -> Finding:
        routers = (router.source for node in cycle for router in moment.code.behaviour(node).routers)
        return self.found(
            moment.position - moment.is_open,
            None,
            cycle,
            message,
            _FIX,
            cause=min(cycle),
            is_proven=is_proven,
            evidence=evidence or (),
            source=next(routers, None) or moment.code.source(cycle[0]),
        )


def _repetition(steps: list[tuple[str, ...]]) -> tuple[int, int]:
    """The length of the cycle that covers most of the end, and how often it has gone round."""
    best = 1, 0
    for period in range(1, len(steps) // _FEWEST_LAPS + 1):
        length = next(
            (at for at in range(period, len(steps)) if steps[-1 - at] != steps[-1 - at + period]), len(steps)
        )
        laps = length // period
        if laps >= _FEWEST_LAPS and length > best[0] * (best[1] + 1):
            best = period, laps
    return best


def _progresses(values: list[Value]) -> bool:
    """A value that comes back to where it was does not, nor a conversation that repeats itself."""
    return len(set(map(_gist, values))) > len(values) // 2


def _gist(value: Value) -> Hashable:
    if is_message_list(value):
        return frozenset(map(likeness, value))
    return (
        (len(value), likeness(value[-1]))
        if isinstance(value, list) and len(value) > 1000
        else likeness(value)
    )
