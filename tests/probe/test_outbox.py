import threading
from contextlib import suppress
from multiprocessing import Pipe

from inspector.probe.outbox import Outbox
from inspector.probe.protocol import StepReached, TaskStarted


def test_an_app_far_behind_is_still_asked_about_a_watched_step():
    near, far = Pipe()
    outbox = Outbox(near)
    # It fills the pipe, so that the rest pile up behind it.
    outbox.post(StepReached("x" * 2**22))
    assert far.poll(10)
    for _ in range(30_000):
        outbox.post(TaskStarted("task", "node", None))
    outbox.post(StepReached("the last"))
    closing = threading.Thread(target=lambda: (outbox.close(10), near.close()))
    closing.start()
    received = b""
    with suppress(EOFError):
        while True:
            received += far.recv_bytes()
    closing.join()
    assert b"the last" in received
