"""Recent layouts, so that going back to a graph, a direction or a collapsed state takes no time."""

from collections import OrderedDict

from inspector.layout.geometry import Geometry, Request

CAPACITY = 16


class LayoutCache:
    def __init__(self) -> None:
        self._recent: OrderedDict[Request, Geometry] = OrderedDict()

    def get(self, request: Request) -> Geometry | None:
        geometry = self._recent.get(request)
        if geometry is not None:
            self._recent.move_to_end(request)
        return geometry

    def put(self, request: Request, geometry: Geometry) -> None:
        self._recent[request] = geometry
        if len(self._recent) > CAPACITY:
            self._recent.popitem(last=False)
