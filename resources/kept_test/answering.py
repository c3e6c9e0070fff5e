"""Answers chat models from a recording, and explains a request that is not in it."""

import difflib
import json
import re
from collections import defaultdict
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import ensure_config

from inspector.debugger.keeping.forms import PLACEHOLDER, request_form
from inspector.model.secrets import Mask
from inspector.probe.names import owner_of
from inspector.probe.recorded_replies import Replies

from .watching import Watcher, inert

_MOST_LINES = 60


class Recording(Replies):
    def __init__(self, calls: list[dict[str, Any]], watcher: Watcher) -> None:
        replies = defaultdict(list)
        for call in calls:
            replies[call["key"]].append(AIMessage(**call["reply"]))
        super().__init__(dict(replies), lambda *_: None)
        self._calls = calls
        self._watcher = watcher

    def _key(
        self, model: BaseChatModel, messages: list[BaseMessage], stop: Any, options: dict[str, Any]
    ) -> str:
        key = super()._key(model, messages, stop, options)
        if key in self._recorded:
            return key
        settings = {name: inert(each) for name, each in model._get_invocation_params(stop, **options).items()}
        request = request_form(inert(messages), settings, Mask())
        node = owner_of(ensure_config()["metadata"].get("langgraph_checkpoint_ns", ""))
        own = [call for call in self._calls if call["node"] == node]
        for call in own:
            if _differs_only_in_secrets(call["request"], request):
                return str(call["key"])
        unused = [call for call in own if call["key"] not in self._served]
        raise self._watcher.departed(_explanation(node or "The project", request, unused or own))


def _differs_only_in_secrets(recorded: Any, request: Any) -> bool:
    """The key of a request that held a secret cannot be computed without that secret."""
    first, *others = json.dumps(recorded["messages"]).split(PLACEHOLDER)
    pattern = '[^"]*'.join(map(re.escape, (first, *others)))
    same_settings = all(recorded.get(name) == request.get(name) for name in ("model", "tools", "temperature"))
    return bool(others and same_settings and re.fullmatch(pattern, json.dumps(request["messages"])))


def _explanation(node: str, request: Any, calls: list[dict[str, Any]]) -> str:
    now = _lines(request)
    if calls:
        candidates = (_lines(call["request"]) for call in calls)
        nearest = max(candidates, key=lambda lines: difflib.SequenceMatcher(None, lines, now).quick_ratio())
        changes = list(difflib.unified_diff(nearest, now, "recorded", "now", lineterm=""))
        shown = changes or ["The messages are the same, so the model's class or one of its fields differs."]
    else:
        shown = ["It called no model in the recorded run. Now it asks:", *now]
    return "\n".join(
        [
            f"{node} made a model request that has no recorded reply.",
            *shown[:_MOST_LINES],
            *["…"] * (len(shown) > _MOST_LINES),
            "If the change is intended, run the graph in Graph Inspector and keep the test again.",
        ]
    )


def _lines(request: Any) -> list[str]:
    # A prompt is broken at its own line ends, so that a change stands out in a long one.
    return json.dumps(request, indent=2, ensure_ascii=False).replace("\\n", "\\n\n").splitlines()
