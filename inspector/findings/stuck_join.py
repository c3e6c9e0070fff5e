"""The run ended with a join still waiting."""

from collections import defaultdict
from collections.abc import Iterator

from inspector.findings.moment import Moment
from inspector.findings.rule import Rule
from inspector.findings.wording import listed
from inspector.model.finding import Evidence, Finding
from inspector.probe.description import Join, short_name


class StuckJoin(Rule):
    kind = "stuck-join"
    needs = ("code",)

    def __init__(self) -> None:
        self._arrived: defaultdict[str, dict[Join, set[str]]] = defaultdict(dict)
        # The joins that have gained an arrival since their target last ran.
        self._waiting: defaultdict[str, dict[Join, None]] = defaultdict(dict)
        self._ran: defaultdict[str, set[str]] = defaultdict(set)

    def on_step(self, moment: Moment) -> Iterator[Finding]:
        scope = moment.scope
        arrived, waiting, ran = self._arrived[scope], self._waiting[scope], self._ran[scope]
        if moment.is_entry:
            ran.clear()
        ran.update(moment.nodes)
        for join in [join for join in waiting if join.target in moment.nodes]:
            del waiting[join]
        for node in moment.nodes:
            for join in moment.code.joins_from.get(node, ()):
                arrived.setdefault(join, set()).add(node)
                waiting[join] = None
        for join in [join for join in arrived if arrived[join].issuperset(join.sources)]:
            del arrived[join]
            waiting.pop(join, None)
        if not moment.step.next:
            for join in waiting:
                missing = [source for source in join.sources if source not in arrived[join]]
                # Of two joins in a row, the first is the cause.
                if not any(
                    set(missing) & set(moment.code.downstream([each.target]))
                    for each in waiting
                    if each != join
                ):
                    yield self._finding(moment, join, missing, has_run=join.target in ran)
            waiting.clear()

    def forget(self, scope: str) -> None:
        for kept in (self._arrived, self._waiting, self._ran):
            kept.pop(scope, None)

    def _finding(self, moment: Moment, join: Join, missing: list[str], *, has_run: bool) -> Finding:
        present = [source for source in join.sources if source not in missing]
        return self.found(
            moment.position,
            None,
            (join.target,),
            f"The {'subgraph' if moment.scope else 'run'} ended while {join.target} was still waiting for "
            f"{listed(missing)}, so it {'did not run again' if has_run else 'never ran'}. "
            "A join needs all its sources.",
            f"If only some of them run, give each its own edge to {short_name(join.target)}, "
            "and add that node with defer=True.",
            cause=join.target,
            is_proven=not has_run,
            evidence=(Evidence("arrived", present), Evidence("missing", missing, is_lost=True)),
            source=moment.code.source(join.target),
            affects=missing,
        )
