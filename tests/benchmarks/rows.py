"""The rows of the table. Calls are named, not imported, so that each process imports only its own side."""

from dataclasses import dataclass

from tests.benchmarks.targets import FasterThanPeer, NearFloor, NoStallOver, Under, Within


@dataclass(frozen=True)
class Row:
    title: str
    targets: tuple
    ours: tuple
    peer: tuple | None = None
    floor: tuple | None = None
    # Fills the project that the window and the floor then read.
    prepared_by: tuple | None = None
    repeats: int = 5
    is_cold: bool = False


def _run(title, graph, n, times):
    sides = ((f"{side}:run", graph, n) for side in ("in_window", "peer", "bare"))
    return Row(title, (FasterThanPeer(times),), *sides)


def _launch(title, ours, floor, times):
    return Row(title, (FasterThanPeer(times),), (ours,), ("peer:launch",), (floor,))


def _stored(title, graph, n, *targets):
    sides = ("in_window:open_stored", n), ("peer:open_thread", graph, n), ("raw_sql:open_thread", n)
    return Row(
        title, targets, *sides, prepared_by=("bare:store_long_thread", graph, n), repeats=3, is_cold=True
    )


def _recorded(title, graph, n, *targets):
    sides = ("in_window:open_recorded", graph, n), ("peer:open_thread", graph, n)
    return Row(title, targets, *sides, prepared_by=("in_window:run", 1, graph, n), repeats=3, is_cold=True)


def _on_chat(title, milliseconds, repeats, *call):
    chat = ("in_window:run", 1, "chat", 1000)
    return Row(title, (Within(milliseconds),), call, prepared_by=chat, repeats=repeats)


_THREADS = ("bare:store_threads", 2000)
_CHAT = ("in_window:run", "chat", 600)

ROWS = {
    "first_event": Row(
        "Run request to first event",
        (FasterThanPeer(20),),
        ("in_window:first_event",),
        ("peer:first_event",),
        ("bare:first_event",),
        repeats=9,
    ),
    "tokens": _run("20,000 streamed tokens", "tokens", 20_000, 5),
    "steps": _run("1,000 steps of a counter loop", "counter", 1000, 2),
    "send": _run("`Send` to 500 tasks", "fan_out", 500, 2),
    "save": Row(
        "Save a file to new topology",
        (FasterThanPeer(5),),
        ("in_window:save",),
        ("peer:save",),
        ("bare:import_again",),
    ),
    "launch_again": _launch("Launch, opened before", "launching:opened_before", "launching:empty_window", 2),
    "launch_first": _launch("Launch, first time", "launching:first_time", "launching:first_import", 1.3),
    "open_steps": _stored("Open 10,000 checkpoints, stored", "counter", 10_000, FasterThanPeer(10)),
    "open_own_steps": _recorded("Open 10,000 checkpoints, recorded", "counter", 10_000, FasterThanPeer(10)),
    "open_chat": _stored("Open a 1,000-step chat, stored", "chat", 1000, FasterThanPeer(50), Under(250)),
    "open_own_chat": _recorded(
        "Open a 1,000-step chat, recorded", "chat", 1000, FasterThanPeer(50), Under(250)
    ),
    "threads": Row(
        "List 2,000 threads with their status",
        (NearFloor(3),),
        ("in_window:list_threads", 2000),
        ("peer:list_threads", 2000),
        ("raw_sql:list_threads", 2000),
        prepared_by=_THREADS,
    ),
    "threads_page": Row(
        "List their first page of 200", (), ("in_window:list_threads", 200), prepared_by=_THREADS
    ),
    "chat": Row("600-step chat", (NearFloor(1.5),), _CHAT, floor=("bare:run", "chat", 600), repeats=3),
    "tokens_stall": Row(
        "Stall during 20,000 tokens", (NoStallOver(50),), ("in_window:run", "tokens", 20_000)
    ),
    "chat_stall": Row("Stall during the 600-step chat", (NoStallOver(50),), _CHAT, repeats=3),
    "cursor": _on_chat("Cursor move on the chat, Messages", 16, 50, "in_window:move_cursor", "Messages"),
    "cursor_state": _on_chat("Cursor move on the chat, State", 16, 50, "in_window:move_cursor", "State"),
    "blame": _on_chat("Blame on the 1,000-step chat", 500, 3, "in_window:blame"),
    "fork": _on_chat("Fork at its end", 300, 5, "in_window:fork"),
    "more_tokens": Row("200,000 streamed tokens", (), ("in_window:run", "tokens", 200_000), repeats=1),
    "more_steps": Row(
        "Open 100,000 checkpoints, stored",
        (),
        ("in_window:open_stored", 100_000),
        prepared_by=("bare:store_long_thread", "counter", 100_000),
        repeats=1,
        is_cold=True,
    ),
    "layout": Row("Lay out 1,000 nodes", (Within(1000),), ("in_window:lay_out",), repeats=4),
    "pan": Row("Pan over 1,000 nodes", (Within(16),), ("in_window:pan",), repeats=50),
}
