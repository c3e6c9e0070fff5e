import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest

from inspector.model.errors import UserError
from inspector.model.inputs import chat_input
from inspector.model.schemas import check
from inspector.probe.description import GraphRef
from inspector.stores.server import connection
from inspector.stores.server.opening import is_server, open_server
from tests.stores.server.conftest import wait_until
from tests.support.agent_server import free_port

KEY = "lsv2-not-a-real-key"


@pytest.fixture
def impostor():
    """Gives every request the same status, and repeats the key that it got."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            web.keys.append(self.headers["x-api-key"])
            self.send_response(web.status)
            self.end_headers()
            self.wfile.write(f'{{"detail": "Bad key {web.keys[-1]}"}}'.encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as web:
        web.url, web.keys = f"http://127.0.0.1:{web.server_port}", []
        threading.Thread(target=web.serve_forever, args=(0.01,)).start()
        yield web
        web.shutdown()


def test_telling_a_server_does_not_import_the_sdk():
    assert is_server("HTTPS://127.0.0.1") and not is_server("http.py:graph")
    code = "import sys, inspector.stores.server.opening; sys.exit('langgraph_sdk' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_closed_port_is_named():
    with pytest.raises(UserError, match=r"Cannot reach 127.0.0.1:\d+: .*refused"):
        open_server(f"http://127.0.0.1:{free_port()}")


@pytest.mark.parametrize("address", ["http://", "http://127.0.0.1:port", f"http://me:{KEY}@127.0.0.1:1"])
def test_a_bad_address_is_refused_without_being_quoted(address):
    with pytest.raises(UserError, match="address") as error:
        open_server(address)
    assert KEY not in str(error.value)


@pytest.mark.parametrize(
    ("status", "cause"),
    [(403, "refused access"), (404, "no Agent Server"), (503, "not available"), (200, "does not answer as")],
)
def test_a_refusal_is_named_and_hides_the_key(impostor, monkeypatch, status, cause):
    monkeypatch.setenv("LANGSMITH_API_KEY", KEY)
    impostor.status = status
    with pytest.raises(UserError, match=cause) as error:
        open_server(impostor.url)
    assert impostor.keys == [KEY] and KEY not in str(error.value)


def test_the_key_goes_only_over_https_or_to_loopback(impostor, monkeypatch):
    allowed = ["https://agents.example", "http://localhost:2024", "http://127.0.0.1", "http://[::1]:80"]
    others = ["http://agents.example", "http://192.0.2.1", "http://127.0.0.1.example"]
    assert [url for url in allowed + others if connection.may_send_key(httpx.URL(url))] == allowed

    monkeypatch.setenv("LANGGRAPH_API_KEY", KEY)
    monkeypatch.setattr(connection, "may_send_key", lambda url: False)
    impostor.status = 401
    with pytest.raises(UserError, match="Use an https address"):
        open_server(impostor.url)
    assert impostor.keys == [None]


def loaded(server, name):
    replies = []
    server.runner.load(GraphRef(name, name), replies.append)
    return wait_until(lambda: replies, server)[0]


def described(server, name):
    return loaded(server, name).description


def test_graphs_are_listed_once_whatever_their_assistants(application, connect, dev_server):
    custom = application.assistants.create("settings", context={"greeting": "Yo"})
    server = connect(dev_server.url + "/")
    (graph,) = [each for each in server.graphs() if each.name == "settings"]
    assert graph.attribute != custom["assistant_id"]
    assert (server.target, server.name) == (dev_server.url, dev_server.url.removeprefix("http://"))
    assert "no graph 'nothing'" in loaded(server, "nothing").failure.summary


def test_subgraphs_get_their_own_starts_and_ends(server):
    description = described(server, "nested")
    assert {f"{edge.source} {edge.target}" for edge in description.topology.edges} == {
        *("__start__ a", "a outer", "outer c", "c __end__"),
        *("outer:__start__ outer:double", "outer:double outer:deep", "outer:deep outer:__end__"),
        *("outer:deep:__start__ outer:deep:confirm", "outer:deep:confirm outer:deep:__end__"),
    }
    assert [node.id for node in description.topology.nodes if node.kind == "subgraph"] == [
        "outer",
        "outer:deep",
    ]
    assert [key.name for key in description.keys if key.owner == "outer:deep"] == ["n", "text"]


def test_descriptions_have_labels_schemas_and_the_chat_key(server):
    edges = described(server, "routed").topology.edges
    assert {(edge.target, edge.label) for edge in edges if edge.conditional} == {
        ("big", "True"),
        ("small", "False"),
    }
    assert list(described(server, "settings").context_schema["properties"]) == ["greeting"]
    chat = described(server, "chat")
    assert chat.chat_key == "messages"
    check(chat.input_schema, chat_input("messages", "Hello"))
