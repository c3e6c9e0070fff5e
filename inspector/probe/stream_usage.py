"""Keeps the token counts of an `invoke` that streams only because it is being shown.

An OpenAI-compatible endpoint counts a whole reply unasked, but a streamed one only on request.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from langchain_core.language_models import BaseChatModel


@cache
def ask_for_usage_under(handler: type) -> None:
    """In the calls that a callback handler of this class hears."""
    for name, is_async in (("_generate_with_cache", False), ("_agenerate_with_cache", True)):
        setattr(BaseChatModel, name, _asking(getattr(BaseChatModel, name), handler, is_async))


def _asking(original: Callable[..., Any], handler: type, is_async: bool) -> Callable[..., Any]:
    def generate(
        model: BaseChatModel, messages: Any, stop: Any = None, run_manager: Any = None, **options: Any
    ) -> Any:
        if (
            getattr(model, "stream_usage", False) is None
            and any(isinstance(each, handler) for each in getattr(run_manager, "handlers", ()))
            and not model._should_stream(async_api=is_async, **options)
        ):
            # As an argument the setting would reach the Responses API, and as a field, a cache's key.
            counting, model = model.model_copy(update={"stream_usage": True}), model.model_copy()
            vars(model).update(_stream=counting._stream, _astream=counting._astream)
        return original(model, messages, stop=stop, run_manager=run_manager, **options)

    return generate
