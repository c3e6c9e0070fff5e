"""Parallel tasks wrote a key that takes one value a step."""

import re
from collections.abc import Iterator

from inspector.findings.items import alike
from inspector.findings.moment import Ending, Moment, Write
from inspector.findings.rule import Rule
from inspector.findings.wording import listed
from inspector.model.finding import Evidence, Finding

_REFUSAL = re.compile(r"InvalidUpdateError: At key '(.+?)': .*only one value per step")


class WriteConflict(Rule):
    kind = "write-conflict"

    def on_ending(self, ending: Ending) -> Iterator[Finding]:
        refusal = ending.failure and _REFUSAL.search(ending.failure.summary)
        refused = refusal[1] if refusal else None
        for moment in ending.moments:
            # The key that LangGraph names comes first, and so stands for those that share its cause.
            for key in sorted(moment.writers, key=lambda key: key != refused):
                writes, channel = moment.writes(key), moment.key(key).channel
                if not (channel == "value" or (key == refused and channel in ("passing", "other"))):
                    writes = [write for write in writes if write.overwrites]
                if len(writes) > 1:
                    yield self._conflict(moment, key, writes)
        if refused and not any(refused in moment.writers for moment in ending.moments):
            yield from self._within_a_task(ending, refused)

    def _conflict(self, moment: Moment, key: str, writes: list[Write]) -> Finding:
        nodes = [write.node for write in writes]
        who = listed(nodes) if len(set(nodes)) > 1 else f"{len(writes)} writes of {nodes[0]}"
        echoes = [write for write in writes if self._is_echo(moment, key, write)]
        cause = moment.place(key)
        if writes[0].overwrites and writes[1].overwrites:
            message = f"{who} each gave {key} an Overwrite in the same step, and a step allows one."
            fix = "Let one node overwrite it, in a step of its own."
        elif len(writes) - len(echoes) < 2:
            cause = f"echoes of {listed(write.node for write in echoes)}"
            message = (
                f"{listed(write.node for write in echoes)} handed {key} back unchanged. That counts as "
                f"a write, so {key} got {len(writes)} writes in one step, and it takes one."
            )
            is_graph = echoes[0].task.is_graph
            fix = (
                f"Give the subgraph an output schema without {key}."
                if is_graph
                else "Return only the keys that changed."
            )
            fix += " A reducer would only hide this."
        else:
            message = f"{who} set {key} in the same step, and it has no reducer to combine them."
            fix = (
                f"Give {key} a reducer, such as Annotated[list, operator.add], "
                "or give each writer its own key."
            )
        return self.found(
            moment.position,
            key,
            nodes,
            message,
            fix,
            cause=cause,
            evidence=(Evidence("wrote", write.value, write.node) for write in writes[:4]),
            source=moment.code.source(nodes[-1], key),
        )

    def _is_echo(self, moment: Moment, key: str, write: Write) -> bool:
        hands_back = write.task.is_graph or key in moment.code.use(write.node).hands_back
        return hands_back and key in moment.before and alike(write.value, moment.before[key])

    def _within_a_task(self, ending: Ending, key: str) -> Iterator[Finding]:
        """A router applies its node's writes early. They fail there, and are never saved."""
        for moment in ending.moments[-1:]:
            for task in moment.tasks:
                if task.failure and _REFUSAL.search(task.failure.summary):
                    yield self.found(
                        moment.position,
                        key,
                        (task.node,),
                        f"{key} was set more than once in one step of {task.node}, and has no reducer.",
                        f"Give {key} a reducer. Parallel tool calls that each return a Command need one.",
                        cause=moment.place(key),
                        source=moment.code.source(task.node, key),
                    )
