"""The probe's main loop. It needs only the standard library, so it can report that LangGraph is missing."""

import gc
import os
import queue
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from multiprocessing.connection import Client

from . import wire
from .control import RunControl
from .failures import describe_failure, langgraph_problem
from .outbox import Outbox
from .protocol import Event, Refused, Reply, Request, Run, Steering

_LIFELINE_SECONDS = 2


def serve() -> None:
    # The key comes by stdin, since other users can read a command line. After it, `input()` finds the end.
    address, key = wire.loads(sys.stdin.buffer.readline())
    controls: dict[int, RunControl] = {}
    # An app that is still starting may be slow to answer.
    with ThreadPoolExecutor() as meanwhile:
        connecting = meanwhile.submit(Client, address, authkey=key)
        handle = _handler(lambda event: outbox.send(event), controls)
    # What the libraries have made will stay, so no collection need look at it.
    gc.freeze()
    gc.enable()
    outbox = Outbox(connecting.result())
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    arguments = connecting.result(), outbox, requests, controls
    threading.Thread(target=_read, args=arguments, name="inspector inbox", daemon=True).start()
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


def _handler(send: Callable[[Event], None], controls: dict[int, RunControl]) -> Callable[[Request], Reply]:
    try:
        if problem := langgraph_problem():
            return lambda request: Refused(problem)
        from .session import Session
    except Exception as error:
        refusal = Refused(describe_failure(error))
        return lambda request: refusal
    return Session(send, controls).handle


def _read(
    connection: wire.Connection,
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
        # The app has gone. Its lifeline ends users' subprocesses too, and on Windows finds them through us.
        time.sleep(_LIFELINE_SECONDS)
        os._exit(0)
