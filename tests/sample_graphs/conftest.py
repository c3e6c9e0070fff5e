from importlib import import_module

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from inspector.project.bundled import SAMPLES
from inspector.project.gallery import samples
from scripts.update_previews import build


class Chat:
    """One thread of a sample, run by LangGraph alone."""

    def __init__(self, name, context):
        sample = next(each for each in samples() if each.name == name)
        self.context = context if sample.finding else {"token_delay": 0, **context}
        self.store = InMemoryStore()
        self.graph = build(sample, self.context).copy({"checkpointer": InMemorySaver(), "store": self.store})
        self.config = {"configurable": {"thread_id": "1"}}

    def run(self, given):
        return self.graph.invoke(given, self.config, context=self.context)

    def say(self, text):
        return self.run({"messages": [("user", text)]})

    def answer(self, paused, answer):
        [pending] = paused["__interrupt__"]
        return self.run(Command(resume={pending.id: answer}))

    def tokens(self, text, node):
        stream = self.graph.stream(
            {"messages": [text]}, self.config, context=self.context, stream_mode="messages"
        )
        return [chunk for chunk, metadata in stream if metadata["langgraph_node"] == node]


@pytest.fixture
def sample(monkeypatch):
    monkeypatch.syspath_prepend(SAMPLES)
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_BASE"):
        monkeypatch.delenv(name, raising=False)
    return import_module


@pytest.fixture
def chat(sample):
    return lambda name, **context: Chat(name, context)
