"""The same tool was called with the same arguments, again and again."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from inspector.findings.moment import Ending, Moment
from inspector.findings.recent import Recent
from inspector.findings.rule import Rule
from inspector.model.equality import fingerprint
from inspector.model.finding import Evidence, Finding
from inspector.model.messages import ToolCall, is_message, parse_message
from inspector.model.values import Value

_TOO_OFTEN = 3


class _Use(NamedTuple):
    tool: str
    args: Value
    result: Value
    nodes: tuple[str, ...]
    # Tasks that run side by side are not repeating one another.
    task: str


@dataclass
class _Streak:
    use: _Use
    position: int = 0
    times: int = 0
    # How many of the latest calls gave the same result.
    times_alike: int = 0


@dataclass
class _Scope:
    asked: Recent[str, tuple[ToolCall, str]] = field(default_factory=Recent)
    streaks: dict[Hashable, _Streak] = field(default_factory=dict)
    seen: Recent[Hashable, None] = field(default_factory=Recent)


class RepeatedToolCall(Rule):
    kind = "repeated-tool-call"

    def __init__(self) -> None:
        self._scopes: defaultdict[str, _Scope] = defaultdict(_Scope)

    def on_step(self, moment: Moment) -> Iterator[Finding]:
        if moment.starts_turn:
            self._scopes.clear()
        uses = self._uses(moment)
        scope, times = self._scopes[moment.scope], Counter[tuple[Hashable, str]]()
        if moment.is_entry or not uses:
            return
        calls = {(use.tool, fingerprint(use.args)): use for use in uses}
        times.update(((use.tool, fingerprint(use.args)), use.task) for use in uses)
        if any(call not in scope.seen for call in calls):
            # Trying something new is progress, and what was repeated until now is over.
            yield from self._repeats(moment, scope)
            scope.streaks.clear()
            scope.seen.update(dict.fromkeys(calls))
        results: defaultdict[tuple[str, str], list[Value]] = defaultdict(list)
        for use in uses:
            results[use.task, use.tool].append(use.result)
        for call, use in calls.items():
            streak = scope.streaks.setdefault(call, _Streak(use))
            more = times[call, use.task]
            latest = results[use.task, use.tool][-more:]
            is_alike = all(fingerprint(each) == fingerprint(use.result) for each in latest)
            if fingerprint(streak.use.result) != fingerprint(use.result) or not is_alike:
                streak.times_alike = 0
            streak.use, streak.position = use, moment.position
            streak.times += more
            streak.times_alike += more if is_alike else 1

    def forget(self, scope: str) -> None:
        if all(streak.times < _TOO_OFTEN for streak in self._scopes[scope].streaks.values()):
            del self._scopes[scope]

    def on_ending(self, ending: Ending) -> Iterator[Finding]:
        """Polling is told from repeating only by how it ends, so a streak is judged as it stands."""
        for moment in ending.moments[:1]:
            for scope in self._scopes.values():
                yield from self._repeats(moment, scope, whatever_results=ending.ran_out_of_steps)

    def _uses(self, moment: Moment) -> list[_Use]:
        """By their messages, which name who asked, or else by the journal."""
        asked, uses = self._scopes[moment.scope].asked, []
        for task, _, message in moment.posted:
            if moment.path.inner_positions(task):
                continue
            asked.update((call.id, (call, task.node)) for call in message.tool_calls)
            if message.tool_call_id in asked:
                call, asker = asked.pop(message.tool_call_id)
                uses.append(_Use(call.name, call.args, message.text, (asker, task.node), call.id))
        if uses:
            return uses
        for task in moment.all_tasks:
            for each in moment.last_calls(task, "tool"):
                if each.input is not None:
                    result = each.error if each.output is None else moment.store.call_value(each.output)
                    result = parse_message(result).text if is_message(result) else result
                    args = moment.store.call_value(each.input)
                    uses.append(_Use(each.name, args, result, (task.node,), task.caller or task.id))
        return uses

    def _repeats(self, moment: Moment, scope: _Scope, *, whatever_results: bool = False) -> Iterator[Finding]:
        for streak in scope.streaks.values():
            use, is_alike = streak.use, streak.times_alike >= _TOO_OFTEN
            if is_alike or (whatever_results and streak.times >= 2 * _TOO_OFTEN):
                yield self.found(
                    streak.position,
                    None,
                    use.nodes,
                    f"{use.nodes[0]} called {use.tool} {streak.times} times with the same arguments"
                    f"{', and kept getting the same result' if is_alike else ''}.",
                    "Check that the result reaches the model's prompt and tells it what to do next, "
                    "and limit the calls.",
                    cause=use.tool,
                    is_proven=whatever_results and is_alike,
                    evidence=(
                        Evidence("arguments", use.args, use.nodes[0]),
                        Evidence("result", use.result, use.nodes[-1]),
                    ),
                    source=moment.code.tool_source(use.nodes[-1], use.tool),
                )
