import asyncio
import json
import subprocess
import sys

import openai
import pytest
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from pydantic import BaseModel, Field

from inspector.project.bundled import SAMPLES
from tests.support.model_server import TEXT, Call, ModelServer

CHATS = ["support_desk", "tool_agent"]


@pytest.mark.parametrize("name", CHATS)
def test_chats_take_only_messages_and_a_model_choice(sample, name):
    graph = sample(f"{name}.graph").graph
    assert list(graph.get_input_jsonschema()["properties"]) == ["messages"]
    context = graph.get_context_jsonschema()["properties"]
    defaults = {key: schema["default"] for key, schema in context.items()}
    assert defaults == {"model": "", "base_url": "", "api_key": "", "token_delay": 0.02}


@pytest.mark.parametrize("name", CHATS)
def test_a_key_in_the_environment_leaves_the_scripted_model_in_place(sample, monkeypatch, name):
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_API_KEY", "from-environment")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        answer = asyncio.run(sample(f"{name}.graph").graph.ainvoke({"messages": ["Hello"]}))["messages"][-1]
    assert answer.response_metadata["model_name"] == "scripted model"
    assert answer.usage_metadata["output_tokens"] == len(answer.text.split())
    assert server.requests == []


def test_a_scripted_run_imports_neither_openai_nor_the_inspector():
    code = (
        "import sys, support_desk.graph, tool_agent.graph as agent;"
        "agent.graph.invoke({'messages': ['1 + 1']});"
        "print({'langchain_openai', 'inspector'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=SAMPLES, text=True).strip() == "set()"


def test_the_scripted_model_streams_words_and_tool_calls(chat):
    chunks = chat("tool_agent").tokens("6 * 7", "model")
    arguments = [part["args"] for chunk in chunks for part in chunk.tool_call_chunks]
    assert len(arguments) > 2
    assert json.loads("".join(arguments)) == {"expression": "6 * 7"}
    assert [chunk.text for chunk in chunks if chunk.text] == ["That", " comes", " to", " **42**."]


def test_the_scripted_model_streams_asynchronously(sample):
    model = sample("shared.model_choice").chat_model(None, sample("tool_agent.script").respond)

    async def words():
        return [chunk.text async for chunk in model.astream("Hello")]

    assert asyncio.run(words())[:2] == ["Ask", " me"]


def test_a_named_model_drives_the_agent(chat):
    def reply(body):
        last = body["messages"][-1]
        return (
            f"It is {last['content']}."
            if last["role"] == "tool"
            else Call("calculate", {"expression": "6*7"})
        )

    with ModelServer(reply) as server:
        agent = chat("tool_agent", model="small", base_url=server.url, api_key="from-context")
        chunks = agent.tokens("Six sevens?", "model")
    assert [chunk.text for chunk in chunks if chunk.text] == ["It", " is", " 42."]
    assert any(chunk.usage_metadata for chunk in chunks)
    first, _ = server.requests
    assert (first.body["model"], first.authorization) == ("small", "Bearer from-context")
    assert [tool["function"]["name"] for tool in first.body["tools"]] == ["search_documents", "calculate"]


def test_a_named_model_drives_the_desk_with_no_key(chat):
    def reply(body):
        return Call("Request", {"intent": "refund", "order_id": "4471"}) if "tools" in body else "Done."

    with ModelServer(reply) as server:
        desk = chat("support_desk", model="small", base_url=server.url)
        state = desk.answer(desk.say("The kettle leaks."), {"approved": True, "amount": 80})
    assert state["messages"][-1].text == "Done."
    assert "refund **80.00**" in server.requests[-1].body["messages"][0]["content"]


def test_a_model_that_ignores_tools_is_named_as_the_cause(chat):
    with ModelServer(lambda body: "Hello.") as server, pytest.raises(ValueError, match="supports tool calls"):
        chat("support_desk", model="small", base_url=server.url).say("Hello")


def test_openai_itself_needs_a_key(sample):
    choice = sample("shared.model_choice")
    with pytest.raises(ValueError, match="needs a key"):
        choice.chat_model(choice.Context(model="small"), sample("tool_agent.script").respond)


def test_an_endpoint_that_refuses_streaming_still_answers_whole(chat):
    with ModelServer(refuse_streaming=True) as server:
        desk = chat("support_desk", model="small", base_url=server.url)
        with pytest.raises(openai.BadRequestError, match="Streaming"):
            desk.tokens("Hello", "reply")
        assert desk.say("Hello")["messages"][-1].text == TEXT


class Section(BaseModel):
    title: str
    score: int = Field(ge=3)
    sections: list["Section"]


class Report(BaseModel):
    sections: list[Section] = Field(min_length=2)


@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
@pytest.mark.parametrize("streaming", [False, True])
@pytest.mark.parametrize("method", ["json_schema", "function_calling"])
def test_the_server_fills_in_schemas(method, streaming):
    with ModelServer() as server:
        model = ChatOpenAI(model="small", base_url=server.url, api_key="unused", streaming=streaming)
        report = model.with_structured_output(Report, method=method).invoke("Write")
    assert [section.score for section in report.sections] == [3, 3]


def test_the_server_embeds_by_words():
    with ModelServer() as server:
        model = OpenAIEmbeddings(base_url=server.url, api_key="unused", check_embedding_ctx_length=False)
        kettle, same, toaster = model.embed_documents(["red kettle", "Kettle, red", "toaster"])
    assert kettle == same != toaster
    assert len(kettle) == 1536
