"""Clients that come to one of the test's own sockets without its key."""

from contextlib import contextmanager
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client

import pytest

from inspector.probe import wire
from inspector.probe.protocol import Stop


@contextmanager
def strangers_at(address):
    """One stays connected and silent throughout. The others must be turned away meanwhile."""
    with Client(address) as silent:
        assert _next_message(silent).startswith(b"#CHALLENGE#")
        for message in (wire.dumps(Stop()).encode(), b"long" * 1000):
            with Client(address) as hasty:
                _next_message(hasty)
                hasty.send_bytes(message)
                with pytest.raises((EOFError, OSError)):
                    assert _next_message(hasty) == b"#FAILURE#"
                    _next_message(hasty)
        with pytest.raises(AuthenticationError):
            Client(address, authkey=b"another key")
        Client(address).close()
        yield
        assert not silent.poll()


def _next_message(connection):
    assert connection.poll(10)
    return connection.recv_bytes()
