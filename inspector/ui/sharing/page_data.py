"""All that an exported page shows. What repeats from step to step is in a table of values, once."""

from dataclasses import asdict
from functools import cache

from inspector.debugger.conversation import Conversation
from inspector.debugger.cursor import Cursor
from inspector.debugger.reading import labelled
from inspector.debugger.slides import Slide, Slides
from inspector.layout.geometry import Geometry
from inspector.model.cards import message_card
from inspector.model.messages import ChatMessage
from inspector.model.observed import with_observed
from inspector.model.outcome import outcome_of
from inspector.model.path import BranchPath
from inspector.model.progress import activity_at
from inspector.model.secrets import Mask
from inspector.model.thread_history import ThreadHistory
from inspector.model.values import Value
from inspector.model.work import Work
from inspector.probe.description import Topology
from inspector.stores.recordings.recording import Recording
from inspector.stores.recordings.value_table import TableWriter
from inspector.ui.canvas.edge_item import edge_caption
from inspector.ui.canvas.export import laid_out
from inspector.ui.canvas.marks import Marks, apply_marks
from inspector.ui.canvas.scene import Scene
from inspector.ui.status import status_colour
from inspector.ui.theme import LIGHT


def page_data(recording: Recording, branch: int) -> Work[Value]:
    history = ThreadHistory(recording.thread.row)
    recording.refresh(history)
    topology = with_observed(recording.description.topology, history.moves)
    request, geometry = yield from laid_out(topology)
    frames = _Frames(recording, topology, Scene(request, geometry))
    rows, branches = list(history.branches), []
    for record in history.branches.values():
        path, label = history.path(record.row), outcome_of(history, record.row).label
        steps, ending = yield from frames.of(path)
        branches.append(
            {
                "title": record.title,
                "status": label,
                "tone": status_colour(label),
                "parent": None if record.parent is None else rows.index(record.parent),
                "shared": path.shared,
                "steps": steps,
                "ending": ending,
            }
        )
    named = [node.id for node in topology.nodes if not node.is_terminal]
    return {
        "graph": recording.thread.graph,
        "title": recording.thread.title,
        "colours": [[node, slot % len(LIGHT.nodes)] for slot, node in enumerate(named)],
        "picture": _picture(frames.scene, geometry),
        "branches": branches,
        "branch": rows.index(branch),
        "values": frames.table.entries,
    }


def _picture(scene: Scene, geometry: Geometry) -> Value:
    nodes = zip(scene.nodes.values(), geometry.boxes, strict=True)
    edges = zip(scene.edges.values(), geometry.routes, strict=True)
    return {
        "size": geometry.size,
        "nodes": [
            {
                "id": item.node.id,
                "name": item.node.name,
                "kind": "frame" if item.expanded else item.node.kind,
                "inner": bool(item.node.parent),
                "box": [box.left, box.top, box.width, box.height],
            }
            for item, box in nodes
        ],
        "edges": [
            {
                "caption": edge_caption(item.edge),
                "dashed": item.edge.conditional,
                **asdict(route),
            }
            for item, route in edges
        ],
    }


class _Frames:
    def __init__(self, recording: Recording, topology: Topology, scene: Scene) -> None:
        self.table, self.scene = TableWriter(), scene
        self._recording, self._topology = recording, topology
        self._conversation = Conversation(Cursor(recording, lambda _: None))
        self._marks: Marks | None = None
        self._plain = cache(asdict)
        # By the identity of the message, which is held so that its identity stays its own.
        self._messages: dict[int, tuple[ChatMessage, Value]] = {}

    def of(self, path: BranchPath) -> Work[tuple[list[Value], Value]]:
        """The branch's own steps, and how it stands after the last."""
        slides, steps = Slides(self._recording, path, self._topology, Mask()), []
        for position in range(path.shared, len(path.steps)):
            step = path.steps[position]
            while (transcript := self._conversation.at(path, step, None)).is_partial:
                yield
            producers = path.history.producers(step)
            steps.append(
                {
                    **self._frame(slides.at(position), path, position, at_head=False),
                    "title": path.title(position),
                    "node": producers[0].node if producers else "",
                    "inner": bool(step.namespace),
                    "note": self._recording.notes.get(step.id, ""),
                    "state": self.table.add(labelled(self._recording.state(step))),
                    "messages": self.table.add(list(map(self._message, transcript.messages))),
                }
            )
            yield
        return steps, self._frame(slides.ending(), path, len(path.steps) - 1, at_head=True)

    def _frame(self, slide: Slide, path: BranchPath, position: int, *, at_head: bool) -> Value:
        before, scene = self._marks, self.scene
        self._marks = Marks(activity_at(path, position, self._topology, at_head=at_head, running={}))
        apply_marks(scene, self._marks, before)
        return {
            "caption": slide.caption,
            "cards": self.table.add(list(map(self._plain, slide.cards))),
            "nodes": self.table.add([self._plain(item.look) for item in scene.nodes.values()]),
            "edges": self.table.add([self._plain(item.look) for item in scene.edges.values()]),
        }

    def _message(self, message: ChatMessage) -> Value:
        if id(message) not in self._messages:
            self._messages[id(message)] = message, self._plain(message_card(message, Mask()))
        return self._messages[id(message)][1]
