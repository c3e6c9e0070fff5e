"""What a recording holds. A plain number that stands for a value is its place in the table of values."""

from dataclasses import dataclass
from graphlib import TopologicalSorter

from inspector.model.history import Branch, Call, Interrupt, Step, Task, ThreadSummary
from inspector.probe.description import GraphDescription, RecordedCode, Topology


@dataclass(frozen=True)
class SavedStep:
    step: Step
    state: dict[str, int]
    sizes: dict[str, int]


@dataclass(frozen=True)
class SavedTask:
    task: Task
    is_uncertain: bool
    writes: tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class SavedCode:
    runs: tuple[int, ...]
    code: RecordedCode


@dataclass(frozen=True)
class Document:
    thread: ThreadSummary
    has_journal: bool
    description: GraphDescription
    branches: tuple[Branch, ...]
    steps: tuple[SavedStep, ...]
    tasks: tuple[SavedTask, ...]
    # Their inputs and outputs are places in the table.
    calls: tuple[Call, ...]
    interrupts: tuple[Interrupt, ...]
    codes: tuple[SavedCode, ...]
    # By digest.
    texts: dict[str, str]
    # By checkpoint id.
    notes: dict[str, str]


def check(document: Document) -> None:
    """Raises `ValueError` for a reference that leads nowhere, or round in a circle."""
    branches: set[int] = set()
    for branch in document.branches:
        _require(branch.row not in branches and branch.parent in (None, *branches))
        branches.add(branch.row)
    steps = [each.step for each in document.steps]
    used = {step.branch for step in steps} | {each.branch for each in document.interrupts}
    _require(branches and used <= branches)
    _require(all(call.parent is None or call.parent < call.number for call in document.calls))
    order: TopologicalSorter[str] = TopologicalSorter()
    for step in steps:
        order.add(step.id, *(each for each in (step.parent, step.host_checkpoint) if each is not None))
    order.prepare()
    _check_topology(document.description.topology)
    for saved in document.codes:
        _check_topology(saved.code.description.topology)
        _require(set(saved.code.files.values()) <= document.texts.keys())


def _check_topology(topology: Topology) -> None:
    parents: dict[str, str] = {}
    for node in topology.nodes:
        _require(node.id and (not node.parent or node.parent in parents))
        parents[node.id] = node.parent
    for edge in topology.edges:
        _require(edge.source in parents and parents[edge.source] == parents.get(edge.target))


def _require(holds: object) -> None:
    if not holds:
        raise ValueError("The recording contradicts itself.")
