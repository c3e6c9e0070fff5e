"""What a node's raw return value says that its writes do not."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from langgraph.pregel import Pregel
from langgraph.types import Command, Send
from pydantic import BaseModel

from . import names
from .anatomy import builder_of
from .description import END, START


def count_gotos(returned: Any) -> int:
    if isinstance(returned, Send):
        return 1
    gotos = [each.goto for each in _parts(returned) if isinstance(each, Command)]
    return sum(
        target != END for goto in gotos for target in ([goto] if isinstance(goto, Send | str) else goto)
    )


def dropped_keys(graph: Pregel[Any] | None, name: str, returned: Any) -> list[str]:
    """The keys that LangGraph discards without a word, because the schema lacks them."""
    builder = builder_of(graph) if graph else None
    if builder is None or names.ROOT in builder.channels or (name != START and name not in builder.nodes):
        return []
    known = (
        builder.schemas[builder.input_schema] if name == START else {**builder.channels, **builder.managed}
    )
    return [str(key) for key in dict.fromkeys(_keys(returned)) if key not in known]


def _parts(returned: Any) -> list[Any]:
    return list(returned) if isinstance(returned, list | tuple) else [returned]


def _keys(returned: Any) -> Iterator[Any]:
    for part in _parts(returned):
        # Such an update is for the parent's schema, and is judged when it gets there.
        if isinstance(part, Command) and part.graph == Command.PARENT:
            continue
        update = part.update if isinstance(part, Command) else part
        if isinstance(update, dict):
            yield from update
        elif isinstance(update, BaseModel):
            yield from sorted(update.model_fields_set)
        elif is_dataclass(update):
            yield from (field.name for field in fields(update))
        elif isinstance(part, Command) and isinstance(update, list | tuple):
            yield from (pair[0] for pair in update if isinstance(pair, tuple) and pair)
