"""Tells an Agent Server's address from other targets, and connects to it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from inspector.stores.server.agent_server import AgentServer


def is_server(target: str) -> bool:
    return target.lower().startswith(("http://", "https://"))


def open_server(url: str) -> "AgentServer":
    """Waits for the server's list of graphs. It may be called from any thread."""
    # The SDK takes a quarter of a second to import.
    from inspector.stores.server.agent_server import AgentServer

    return AgentServer(url)
