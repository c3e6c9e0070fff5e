"""The run's context, which chooses between the scripted model and a real one."""

import os
from dataclasses import dataclass, field
from typing import Annotated

from langchain_core.language_models import BaseChatModel
from pydantic import Field, SecretStr

from scripted_model import Script, ScriptedModel


@dataclass
class Context:
    model: Annotated[str, Field(description="A model's name; empty for the scripted model")] = ""
    base_url: Annotated[str, Field(description="An OpenAI-compatible endpoint; empty for OpenAI")] = ""
    api_key: Annotated[str, Field(description="Empty for OPENAI_API_KEY")] = field(default="", repr=False)
    token_delay: Annotated[float, Field(ge=0, description="Seconds per word of the scripted model")] = 0.02


def chat_model(context: Context | None, script: Script) -> BaseChatModel:
    """The model that the context names, or else one that follows `script`."""
    context = context or Context()
    if not context.model:
        return ScriptedModel(script=script, token_delay=context.token_delay)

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
    )
