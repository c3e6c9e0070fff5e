"""One layout in a process of its own: a thread would not do, since Graphviz holds the GIL.

The request comes on stdin and the geometry goes to stdout. Killing the process cancels it.
"""

import pickle
import sys

from inspector.layout.geometry import Geometry, Request, shown_part
from inspector.layout.nesting import lay_out

QUICK_NODES = 40
QUICK_EDGES = 50

# Without -P, a module named `inspector` in the current folder would be run in place of ours.
COMMAND = (sys.executable, "-P", "-m", "inspector.layout.worker")


def needs_worker(request: Request) -> bool:
    shown = shown_part(request.topology, request.collapsed)
    return len(shown.nodes) > QUICK_NODES or len(shown.edges) > QUICK_EDGES


def encode(request: Request) -> bytes:
    return pickle.dumps(request)


def decode(output: bytes | bytearray | memoryview) -> Geometry:
    geometry: Geometry = pickle.loads(output)
    return geometry


if __name__ == "__main__":
    pickle.dump(lay_out(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
