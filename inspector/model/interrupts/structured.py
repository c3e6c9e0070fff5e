"""Any payload that comes with a `response_schema`."""

from dataclasses import dataclass

from inspector.model import schemas
from inspector.model.history import Interrupt
from inspector.model.interrupts.examples import example_of
from inspector.model.interrupts.free_form import FreeForm
from inspector.model.values import Value
from inspector.probe.description import JsonSchema


@dataclass(frozen=True)
class Structured(FreeForm):
    schema: JsonSchema

    def check(self, answer: Value) -> None:
        schemas.check(answer, self.schema)

    def example(self, attempt: Value) -> Value:
        return example_of(self.schema)


def read(interrupt: Interrupt) -> Structured | None:
    schema = interrupt.response_schema
    return Structured(interrupt.value, schema) if isinstance(schema, dict) and schema else None
