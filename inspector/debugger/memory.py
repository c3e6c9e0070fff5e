"""Browses and edits the graph's long-term Store."""

from collections.abc import Callable
from dataclasses import dataclass

from inspector.debugger.graphs import Graphs
from inspector.model.decoding import Decoder
from inspector.model.errors import UserError
from inspector.model.patching import make_patch, whole_value
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.probe.description import Failure
from inspector.probe.protocol import Crashed, EditMemory, Event, MemoryItems, Refused, Request, SearchMemory

MOST_SHOWN = 500


@dataclass(frozen=True)
class StoreItem:
    namespace: tuple[str, ...]
    key: str
    value: Value
    updated: float
    # It was written here, and the graph's own Store does not have it in this form.
    in_workspace: bool


@dataclass(frozen=True)
class StorePage:
    items: tuple[StoreItem, ...]
    has_more: bool


class Memory:
    def __init__(self, graphs: Graphs, decoder: Decoder) -> None:
        self._graphs = graphs
        self._decoder = decoder

    def search(self, text: str, done: Callable[[StorePage | Failure], None]) -> None:
        """Matches the text itself. A search by meaning could cost money."""

        def on_reply(reply: Event | Failure) -> None:
            if isinstance(reply, MemoryItems):
                items = (
                    StoreItem(
                        each.namespace,
                        each.key,
                        self._decoder.decode(each.value),
                        each.updated,
                        each.in_workspace,
                    )
                    for each in reply.items
                )
                done(StorePage(tuple(items), reply.more))
            elif isinstance(reply, Failure):
                done(reply)

        self._request(SearchMemory(text, MOST_SHOWN), on_reply)

    def add(
        self, namespace: tuple[str, ...], key: str, value: Value, done: Callable[[Failure | None], None]
    ) -> None:
        if not (namespace and key and all(namespace)) or any("." in part for part in namespace):
            raise UserError(
                "An item needs a key and a namespace, whose parts are not empty and hold no full stop."
            )
        self._edit(EditMemory(namespace, key, whole_value(value)), done)

    def edit(self, item: StoreItem, value: Value, mask: Mask, done: Callable[[Failure | None], None]) -> None:
        self._edit(EditMemory(item.namespace, item.key, make_patch(item.value, value, mask)), done)

    def delete(self, item: StoreItem, done: Callable[[Failure | None], None]) -> None:
        self._edit(EditMemory(item.namespace, item.key, None), done)

    def _edit(self, request: EditMemory, done: Callable[[Failure | None], None]) -> None:
        self._request(request, lambda reply: done(reply if isinstance(reply, Failure) else None))

    def _request(self, request: Request, on_reply: Callable[[Event | Failure], None]) -> None:
        runner, graph = self._graphs.runnable()
        runner.request(
            graph,
            request,
            lambda event: on_reply(event.failure if isinstance(event, Refused | Crashed) else event),
        )
