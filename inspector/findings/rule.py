"""What every rule is: a fold over a branch's steps that gives findings."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from inspector.findings.moment import Ending, Moment
from inspector.model.finding import Evidence, Finding
from inspector.model.history import Task
from inspector.probe.description import SourceSpan

Need = Literal["journal", "code"]


class Rule:
    """What it gives depends only on the steps that it has been shown, in order."""

    kind: ClassVar[str]
    # Without these it is not run. A rule that needs neither reports less when they are missing.
    needs: ClassVar[tuple[Need, ...]] = ()

    def on_step(self, moment: Moment) -> Iterable[Finding]:
        return ()

    def on_task(self, moment: Moment, task: Task) -> Iterable[Finding]:
        """Also for the tasks of a step that never ended. It must keep nothing."""
        return ()

    def on_ending(self, ending: Ending) -> Iterable[Finding]:
        """Asked again whenever the head moves, and the last answer is thrown away. It must keep nothing."""
        return ()

    def forget(self, scope: str) -> None:
        """A subgraph's call is over, and its parent's step has been shown."""

    def found(
        self,
        position: int,
        key: str | None,
        nodes: Iterable[str],
        message: str,
        fix: str,
        *,
        cause: str,
        is_proven: bool = True,
        evidence: Iterable[Evidence] = (),
        source: SourceSpan | None = None,
        lost_at: Iterable[int] = (),
        affects: Iterable[str] = (),
    ) -> Finding:
        """Findings of one kind with the same `cause` become one."""
        return Finding(
            self.kind,
            "fault" if is_proven else "suspect",
            key,
            tuple(dict.fromkeys(nodes)),
            message,
            fix,
            (position,),
            tuple(lost_at),
            tuple(evidence),
            source,
            f"{self.kind} {cause}",
            tuple(affects),
        )
