"""A chat model that needs no key: a plain function writes each reply, and this class streams it."""

import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from uuid import uuid4

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, ToolCall, ToolMessage
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.messages.utils import count_tokens_approximately
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool

Script = Callable[[list[BaseMessage]], AIMessage]


def call(name: str, /, **args: Any) -> ToolCall:
    """A tool call for a script's reply. Structured output is a call to the schema's name."""
    return ToolCall(name=name, args=args, id=f"call_{uuid4().hex[:12]}")


def calling(name: str, /, **args: Any) -> AIMessage:
    """A reply that is one tool call."""
    return AIMessage("", tool_calls=[call(name, **args)])


def this_turn(messages: list[BaseMessage]) -> tuple[str, list[ToolMessage]]:
    """The last human message, and the tools' results since."""
    start = max((index for index, message in enumerate(messages) if message.type == "human"), default=0)
    return messages[start].text, [each for each in messages[start:] if isinstance(each, ToolMessage)]


def bullets(text: str) -> list[str]:
    """The items of the lists in a prompt."""
    return re.findall(r"^- (.+)", text, re.MULTILINE)


class ScriptedModel(BaseChatModel):
    script: Script
    token_delay: float = 0
    model_name: str = "scripted model"
    # They change no reply, and are recorded with each call as a real model's are.
    temperature: float | None = None
    max_tokens: int | None = None

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Any], **kwargs: Any) -> Runnable[LanguageModelInput, AIMessage]:
        return self.bind(tools=[convert_to_openai_tool(tool) for tool in tools], **kwargs)

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        return generate_from_stream(self._stream(messages))

    def _stream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> Iterator[ChatGenerationChunk]:
        reply = self.script(messages)
        chunks = list(_chunks(reply))
        for chunk in chunks:
            time.sleep(self.token_delay)
            yield ChatGenerationChunk(message=chunk)
        read, written = count_tokens_approximately(messages), len(chunks)
        last = AIMessageChunk(
            content="",
            chunk_position="last",
            response_metadata={"model_name": self.model_name},
            usage_metadata={"input_tokens": read, "output_tokens": written, "total_tokens": read + written},
        )
        yield ChatGenerationChunk(message=last)


def _chunks(reply: AIMessage) -> Iterator[AIMessageChunk]:
    for word in _words(reply.text):
        yield AIMessageChunk(content=word)
    for index, tool_call in enumerate(reply.tool_calls):
        parts = [tool_call_chunk(name=tool_call["name"], id=tool_call["id"], args="", index=index)]
        arguments = json.dumps(tool_call["args"], ensure_ascii=False)
        parts += [tool_call_chunk(args=word, index=index) for word in _words(arguments)]
        for part in parts:
            yield AIMessageChunk(content="", tool_call_chunks=[part])


def _words(text: str) -> list[str]:
    return re.findall(r"\s*\S+|\s+", text)
