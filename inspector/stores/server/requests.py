"""What a request to run means on a server, and what a server cannot do right. Nothing here writes."""

from typing import Any

from inspector.model.errors import UserError
from inspector.model.history import Interrupt
from inspector.probe.description import Topology
from inspector.probe.protocol import ForkPoint, Run, RunSettings
from inspector.stores.server.mirror import Mirror
from inspector.stores.server.threads import is_thread_id
from inspector.stores.server.timeline import Timeline


def run_options(request: Run, topology: Topology) -> dict[str, Any]:
    if not is_thread_id(request.thread):
        raise UserError(f"A server's thread ids are UUIDs in lower case, and {request.thread!r} is not one.")
    if request.input and request.input.value is None:
        raise UserError("A server would take a null input as a request to continue.")
    if request.is_watched:
        raise UserError(
            "A server cannot wait at each step for a watchpoint. Remove the watchpoints to run there."
        )
    if inner := sorted(node for node, _ in request.breakpoints if ":" in node):
        raise UserError(f"A server cannot pause inside a subgraph. Remove the breakpoint at {inner[0]}.")
    # A run's breakpoints replace those that the graph was compiled with.
    top = [node for node in topology.nodes if not node.parent]
    before = [node.id for node in top if node.pause_before or (node.id, "before") in request.breakpoints]
    after = [node.id for node in top if node.pause_after or (node.id, "after") in request.breakpoints]
    tokens = ["messages-tuple"] if request.stream_tokens else []
    return {
        "stream_mode": ["tasks", "checkpoints", "custom", *tokens],
        "stream_subgraphs": True,
        "stream_resumable": True,
        "durability": "sync",
        "multitask_strategy": "reject",
        "interrupt_before": "*" if request.single_step else before or None,
        "interrupt_after": after or None,
        **_settings(request.settings),
    }


def check_thread(mirror: Mirror, timeline: Timeline, graph: str, request: Run) -> None:
    record = mirror.record
    if not record and (request.branch or request.fork):
        raise UserError("The server no longer has that thread.")
    if record and record["metadata"].get("graph_id", graph) != graph:
        raise UserError(f"That thread belongs to the graph {record['metadata']['graph_id']}.")
    if record and record["status"] == "busy":
        raise UserError("The thread is running on the server. Wait for that run, or stop it.")
    if not (request.input or timeline.head):
        raise UserError("This thread has no step to go on from. Give it an input.")
    if not request.fork and mirror.seen_head not in (None, timeline.head):
        raise UserError("The thread has moved on in the meantime. Look at it again first.")


def revival(timeline: Timeline, request: Run) -> ForkPoint | None:
    """A server goes on only from its newest checkpoint, so an older branch goes on as a fork."""
    if request.branch is None or request.branch == timeline.current:
        return None
    tip = timeline.tip(request.branch)
    hosts = {step.host_checkpoint for step in timeline.steps.values() if step.branch == request.branch}
    if tip is None or (tip.id in hosts and not request.input):
        raise UserError(
            "A server cannot go on inside a subgraph of an older branch. Replay the step before it."
        )
    return ForkPoint(tip.row, title=f"{timeline.branches[tip.branch].title}, continued")


def answered_interrupts(timeline: Timeline, request: Run, *, on_fork: bool) -> list[Interrupt]:
    found = []
    for answer in request.answers:
        asked = next((each for each in timeline.interrupts if each.row == answer.interrupt), None)
        # A server keeps even an answer that made its node fail, and would use it in place of a new one.
        if asked is None or not (request.fork or asked.status == "waiting"):
            raise UserError("That interrupt no longer waits for an answer. Answer it differently, on a fork.")
        if on_fork and next(each for each in timeline.interrupts if each.task == asked.task) is not asked:
            raise UserError(
                "Its node asked something else first, and a server would ask that again."
                " Replay the step, and answer in turn."
            )
        found.append(asked)
    return found


def _settings(settings: RunSettings) -> dict[str, Any]:
    """A server refuses both at once, and fills the context from `configurable`."""
    context, configurable = settings.context, settings.configurable
    for key in context.keys() & configurable.keys():
        if context[key] != configurable[key]:
            raise UserError(f"A server cannot give {key} one value as context and another as configurable.")
    return (
        {"config": {"configurable": context | configurable}} if configurable else {"context": context or None}
    )
