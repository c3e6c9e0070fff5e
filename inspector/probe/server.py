"""The probe's main loop. It needs only the standard library, so it can report that LangGraph is missing."""

import os
import queue
import signal
import sys
import threading
from collections.abc import Callable
from dataclasses import replace
from multiprocessing.connection import Client, Connection

from . import wire
from .control import RunControl
from .failures import describe_failure, langgraph_problem
from .outbox import Outbox
from .protocol import Event, Refused, Reply, Request, Run, Steering


def serve() -> None:
    # The key comes by stdin, since other users can read a command line. After it, `input()` finds the end.
    address, key = wire.loads(sys.stdin.buffer.readline())
    connection = Client(address, authkey=key)
    outbox = Outbox(connection)
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    controls: dict[int, RunControl] = {}
    reader = threading.Thread(
        target=_read, args=(connection, outbox, requests, controls), name="inspector inbox"
    )
    reader.daemon = True
    reader.start()
    handle = _handler(outbox, controls)
    # Users' code is imported and run on the main thread, as in a script of their own.
    while True:
        outbox.send(reply_to(requests.get(), handle, controls))


def steers(request: Request, controls: dict[int, RunControl], send: Callable[[Event], None]) -> bool:
    """Passes a `Steering` on at once. Any other request is left for `reply_to`."""
    if isinstance(request, Run):
        controls[request.id] = RunControl(request, send)
    elif isinstance(request, Steering) and (control := controls.get(request.id)):
        control.steer(request)
    return isinstance(request, Steering)


def reply_to(request: Request, handle: Callable[[Request], Reply], controls: dict[int, RunControl]) -> Reply:
    try:
        reply = handle(request)
    except BaseException as error:
        reply = Refused(describe_failure(error))
    controls.pop(request.id, None)
    return replace(reply, request=request.id)


def _handler(outbox: Outbox, controls: dict[int, RunControl]) -> Callable[[Request], Reply]:
    try:
        if problem := langgraph_problem():
            return lambda request: Refused(problem)
        from .session import Session
    except Exception as error:
        refusal = Refused(describe_failure(error))
        return lambda request: refusal
    return Session(outbox.send, controls).handle


def _read(
    connection: "Connection[bytes, bytes]",
    outbox: Outbox,
    requests: queue.SimpleQueue[Request],
    controls: dict[int, RunControl],
) -> None:
    try:
        while True:
            request = wire.loads(connection.recv_bytes())
            if not steers(request, controls, outbox.send):
                requests.put(request)
    finally:
        # The app has gone. It made this process a group's leader, so that users' subprocesses end too.
        if sys.platform != "win32" and os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGKILL)
        os._exit(0)
