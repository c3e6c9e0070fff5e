import json
import shutil
import socket
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest
from langgraph_sdk import get_sync_client

from inspector.debugger.cursor import Cursor
from inspector.debugger.forks import answer_differently, fork_at
from inspector.debugger.reading import keys_at
from inspector.model.outcome import outcome_of
from inspector.model.secrets import Mask
from inspector.probe.protocol import Answer, Input, Reply, Run
from inspector.stores.server.opening import open_server
from tests.support.agent_server import agent_server
from tests.support.stored_threads import THREADS

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def dev_server(tmp_path_factory):
    """Serves the graphs of `project`, and those of the threads that every store must show."""
    project = shutil.copytree(HERE / "project", tmp_path_factory.mktemp("served") / "project")
    manifest = json.loads((project / "langgraph.json").read_text())
    manifest["graphs"] |= {f"stored {name}": f"./stored.py:{name.replace(' ', '_')}" for name in THREADS}
    (project / "langgraph.json").write_text(json.dumps(manifest))
    with agent_server(project, jobs=20, environment={"PYTHONPATH": str(HERE.parents[2])}) as started:
        yield started


@pytest.fixture(scope="session")
def application(dev_server):
    """Another client of the same server."""
    with get_sync_client(url=dev_server.url, api_key=None) as client:
        yield client


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for owner in ("LANGGRAPH", "LANGSMITH", "LANGCHAIN"):
        monkeypatch.delenv(f"{owner}_API_KEY", raising=False)


@pytest.fixture
def connect(dev_server):
    opened = []

    def connect(url=dev_server.url):
        opened.append(open_server(url))
        return opened[-1]

    yield connect
    for each in opened:
        each.close()


@pytest.fixture
def server(connect):
    return connect()


@pytest.fixture
def until():
    return wait_until


def wait_until(condition, server=None):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        if server:
            server.runner.pump(0.02)
        else:
            time.sleep(0.02)
    return result


class Thread:
    """Drives a thread as the debugger does. Runs overlap, since the server takes a while to start each."""

    def __init__(self, server, graph, thread_id=None):
        self.server, self.id = server, thread_id or str(uuid.uuid4())
        self.graph = next(each for each in server.graphs() if each.name == graph)
        self.cursor = Cursor(server, lambda change: None)
        self.events = []

    def request(self, request):
        self.events = []
        self.request_id = self.server.runner.request(self.graph, request, self.events.append)
        return self

    def start(self, *given, **options):
        branch = self.cursor.branch
        options.setdefault("branch", branch and branch.row)
        return self.request(Run(self.id, input=Input(*given) if given else None, **options))

    def answer(self, value, index=0):
        return self.start(answers=(Answer(self.waiting[index].row, value),))

    def point(self, title, merged=(), **values):
        step = self.cursor.path.steps[self.titles.index(title)]
        return fork_at(self.server, self.cursor.history, step, values, Mask(), merged)

    def fork(self, title, merged=(), **values):
        return self.start(fork=self.point(title, merged, **values))

    def answer_differently(self, value):
        old = self.cursor.history.interrupts[-1]
        point = answer_differently(self.cursor.history, old, Mask())
        return self.start(fork=point, answers=(Answer(old.row, value),))

    def open(self):
        if found := self.server.threads(thread_id=self.id):
            self.cursor.open(found[0])
        return self

    def wait_for(self, kind):
        return wait_until(lambda: self.of(kind), self.server)[0]

    def wait(self):
        self.end = self.wait_for(Reply)
        return self.open()

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def ending(self):
        return self.end.status, self.end.reason

    @property
    def state(self):
        return self.server.state(self.cursor.step)

    @property
    def titles(self):
        return [self.cursor.path.title(position) for position in range(len(self.cursor.path.steps))]

    @property
    def waiting(self):
        return self.cursor.history.waiting(self.cursor.branch.row)

    @property
    def next(self):
        return outcome_of(self.cursor.history, self.cursor.branch.row).next

    def writers(self, key):
        keys = keys_at(self.server, self.cursor.path, self.cursor.position)
        return [writer.name for each in keys if each.key == key for writer in each.writers]


@pytest.fixture
def thread(server):
    return lambda graph, thread_id=None, on=server: Thread(on, graph, thread_id)


class Proxy:
    """Passes connections on to the server, until it is told to drop them."""

    def __init__(self, url):
        self._upstream = "127.0.0.1", int(url.rpartition(":")[2])
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.is_up = True
        self.flowing = threading.Event()
        self.flowing.set()
        self.sent = bytearray()
        threading.Thread(target=self._accept, daemon=True).start()

    def drop(self):
        self.is_up = False
        self._close(*self._sockets)

    def close(self):
        self.flowing.set()
        self._close(self._listener, *self._sockets)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                if not self.is_up:
                    client.close()
                    continue
                upstream = socket.create_connection(self._upstream)
                self._sockets += client, upstream
                for ends in ((client, upstream, self.sent), (upstream, client, bytearray())):
                    threading.Thread(target=self._pass, args=ends, daemon=True).start()

    def _pass(self, source, target, log):
        with suppress(OSError):
            while (data := source.recv(65536)) and self.flowing.wait():
                log += data
                target.sendall(data)
        self._close(source, target)

    def _close(self, *sockets):
        for each in sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()


@pytest.fixture
def proxy(dev_server):
    proxy = Proxy(dev_server.url)
    yield proxy
    proxy.close()
