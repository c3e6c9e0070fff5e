"""Where a branch stands, in plain words."""

from dataclasses import dataclass

from inspector.model.progress import open_nodes
from inspector.model.thread_history import ThreadHistory
from inspector.probe.description import START, Failure
from inspector.probe.protocol import WATCHPOINT

# A store's rows look the same whether a run has stopped or is still going, so those give no reason.
_LABELS = {("paused", "interrupt"): "waiting", ("stopped", ""): "unfinished"}


@dataclass(frozen=True)
class Outcome:
    # A word or three, for a pill or a list.
    label: str
    sentence: str
    # The innermost nodes that have yet to finish.
    next: tuple[str, ...] = ()
    failure: Failure | None = None
    can_go_on: bool = False


def status_label(status: str, reason: str) -> str:
    return _LABELS.get((status, reason), status)


def outcome_of(history: ThreadHistory, branch: int) -> Outcome:
    record, nodes = history.branches[branch], open_nodes(history, branch)
    innermost = tuple(node for node in nodes if not any(other.startswith(f"{node}:") for other in nodes))
    named = ", ".join("the input" if node == START else node for node in innermost[:4])
    named += f" and {len(innermost) - 4} more" if len(innermost) > 4 else ""
    before = f" before {named}" if named else ""
    label = status_label(record.status, record.reason)
    if record.status == "running":
        return Outcome(label, f"Running {named}".strip(), innermost)
    if record.status == "finished":
        return Outcome(label, "Finished")
    if label == "waiting":
        # Beside the nodes that ask, a subgraph may have paused.
        return Outcome(
            label, "Waiting for an answer", innermost, None, any(nodes[each] == "next" for each in innermost)
        )
    can_go_on = history.head(branch) is not None
    if record.status == "failed":
        task = next(iter(history.failed_tasks(branch)), None)
        where = named if task is None or task.node == START else task.node
        return Outcome(
            label, f"Failed in {where}" if where else "Failed", innermost, record.failure, can_go_on
        )
    if record.reason.startswith(WATCHPOINT):
        sentence = f"Watchpoint: {record.reason.removeprefix(WATCHPOINT)}. Paused{before}"
        return Outcome(label, sentence, innermost, None, can_go_on)
    sentences = {
        "": f"Unfinished{before}",
        "breakpoint": f"Paused at a breakpoint{before}",
        "step": f"Paused{before}",
        "live_call": f"Stopped in {named}, whose model call has no recorded reply",
        "limit": f"Stopped at the step limit{before}",
        "crash": f"Stopped{before}, with no record of why",
    }
    return Outcome(label, sentences.get(record.reason, f"Stopped{before}"), innermost, None, can_go_on)
