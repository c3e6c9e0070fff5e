"""The columns of the table."""

from typing import NamedTuple


class Input(NamedTuple):
    title: str
    graph: str
    n: int
    branches: int = 1


INPUTS = {
    "small": Input("Small chat", "chat", 10),
    "text": Input("50 MB text", "text", 50_000_000),
    "list": Input("100,000 items", "records", 100_000),
    "keys": Input("500 keys", "keys", 50),
    "sends": Input("5,000 Sends", "sends", 5000),
    "branches": Input("200 branches", "counter", 20, branches=200),
    "complete": Input("30 × 30 edges", "complete", 200),
    "steps": Input("10,000 steps", "counter", 10_000),
}
