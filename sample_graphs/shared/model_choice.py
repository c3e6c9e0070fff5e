"""The run's context, which chooses between the scripted model and a real one."""

import os
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, TypeVar

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.runnables import Runnable, RunnableConfig
from pydantic import BaseModel, Field, SecretStr

from shared.scripted_model import Script, ScriptedModel

Schema = TypeVar("Schema", bound=BaseModel)


@dataclass
class Context:
    model: Annotated[str, Field(description="A model's name; empty for the scripted model")] = ""
    base_url: Annotated[str, Field(description="An OpenAI-compatible endpoint; empty for OpenAI")] = ""
    api_key: Annotated[str, Field(description="Empty for OPENAI_API_KEY")] = field(default="", repr=False)
    token_delay: Annotated[float, Field(ge=0, description="Seconds per word of the scripted model")] = 0.02


def context_of(config: RunnableConfig) -> Context:
    """For a graph factory, which finds the run's context among the configurable values."""
    given = config.get("configurable", {})
    return Context(**{each.name: given[each.name] for each in fields(Context) if each.name in given})


def chat_model(context: Context | None, script: Script, **settings: Any) -> BaseChatModel:
    """The model that the context names, or else one that follows `script`."""
    context = context or Context()
    if not context.model:
        return ScriptedModel(script=script, token_delay=context.token_delay, **settings)

    # Slow to import, and the scripted model runs without it.
    from langchain_openai import ChatOpenAI

    key = context.api_key or os.environ.get("OPENAI_API_KEY")
    if not (key or context.base_url):
        raise ValueError(f"{context.model} needs a key: set api_key in the context, or OPENAI_API_KEY.")
    return ChatOpenAI(
        model=context.model,
        base_url=context.base_url or None,
        # The client insists on a key, even for a local server that has none.
        api_key=SecretStr(key or "unused"),
        stream_usage=True,
        **settings,
    )


def structured(llm: BaseChatModel, schema: type[Schema]) -> Runnable[LanguageModelInput, Schema]:
    """A model that answers with an instance of `schema`."""

    def required(answer: object) -> Schema:
        if not isinstance(answer, schema):
            raise ValueError(f"The model gave no {schema.__name__}. Choose one that supports tool calls.")
        return answer

    # More endpoints support tool calls than support JSON schemas.
    return llm.with_structured_output(schema, method="function_calling") | required
