"""Browses and edits a server's Store."""

from itertools import islice

from inspector.model.errors import UserError
from inspector.probe.protocol import (
    MOST_SEARCHED,
    EditMemory,
    MemoryItem,
    MemoryItems,
    Replace,
    Reply,
    SearchMemory,
)
from inspector.stores.server.connection import Connection, Json, paged
from inspector.stores.server.records import seconds
from inspector.stores.server.values import packed, patched


def search_memory(connection: Connection, request: SearchMemory) -> Reply:
    """Matches the text itself, and leaves each item's time to live as it is."""
    text, found, searched = request.text.casefold(), [], 0
    with connection.client() as client:

        def page(limit: int, offset: int) -> Json:
            return client.store.search_items((), limit=limit, offset=offset, refresh_ttl=False)["items"]

        for item in islice(paged(page), MOST_SEARCHED):
            searched += 1
            namespace, key, value = tuple(item["namespace"]), item["key"], item["value"]
            if text in f"{'/'.join(namespace)} {key} {value}".casefold():
                found.append(MemoryItem(namespace, key, packed(value), seconds(item["updated_at"]), False))
            if len(found) > request.limit:
                break
    return MemoryItems(tuple(found[: request.limit]), len(found) > request.limit or searched == MOST_SEARCHED)


def edit_memory(connection: Connection, request: EditMemory) -> Reply:
    if any("." in part for part in request.namespace):
        raise UserError("A server cannot address a namespace that holds a full stop.")
    with connection.client() as client:
        if request.patch is None:
            client.store.delete_item(request.namespace, key=request.key)
            return Reply()
        old = None
        if not isinstance(request.patch, Replace):
            if not (item := client.store.get_item(request.namespace, key=request.key, refresh_ttl=False)):
                raise UserError("That item is no longer in the Store.")
            old = item["value"]
        value = patched(request.patch, old)
        if not isinstance(value, dict):
            raise UserError("An item of the Store must be a JSON object.")
        client.store.put_item(request.namespace, key=request.key, value=value)
    return Reply()
