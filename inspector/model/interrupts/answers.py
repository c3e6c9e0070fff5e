"""Checking and describing the answer to an interrupt of any shape."""

import json

from inspector.model.errors import UserError
from inspector.model.history import Interrupt
from inspector.model.interrupts import agent_inbox, batched, elicitation, per_call, structured
from inspector.model.interrupts.free_form import FreeForm, one_line
from inspector.model.rendering import preview
from inspector.model.secrets import Mask
from inspector.model.values import Value

_READERS = (batched.read, per_call.read, agent_inbox.read, elicitation.read, structured.read)


def shape_of(interrupt: Interrupt) -> FreeForm:
    """A payload that only resembles a known shape is free-form."""
    return next(filter(None, (read(interrupt) for read in _READERS)), FreeForm(interrupt.value))


def check_answer(interrupt: Interrupt, answer: Value) -> None:
    """Raise `UserError` unless `answer` fits. LangGraph would store a bad one, and fail on it ever after."""
    shape = shape_of(interrupt)
    try:
        shape.check(answer)
    except UserError as error:
        example = shape.example(answer)
        lead = "A valid answer" if _fits(shape, example) else "The outline of an answer"
        raise UserError(f"{error} {lead}: {json.dumps(example, ensure_ascii=False)}") from None


def question(interrupt: Interrupt, mask: Mask) -> str:
    return one_line(shape_of(interrupt).question(mask), mask)


def describe_answer(interrupt: Interrupt, mask: Mask) -> str:
    try:
        return one_line(shape_of(interrupt).describe(interrupt.answer, mask), mask)
    except UserError:
        # Another program may have stored an answer that does not fit.
        return preview(interrupt.answer, mask)


def _fits(shape: FreeForm, answer: Value) -> bool:
    try:
        shape.check(answer)
    except UserError:
        return False
    return True
