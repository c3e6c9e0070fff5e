"""Reads a person's answer to a refund request."""

from pydantic import BaseModel, Field, StrictBool, ValidationError, field_validator

WORDS = {
    **dict.fromkeys(["yes", "y", "ok", "approve", "approved", "true"], True),
    **dict.fromkeys(["no", "n", "reject", "rejected", "deny", "false"], False),
}


# A misspelt "amount" must not approve the whole sum, so unknown keys are refused.
class Decision(BaseModel, extra="forbid"):
    approved: StrictBool
    amount: float | None = Field(default=None, ge=0, strict=True)
    note: str | None = None

    @field_validator("approved", mode="before")
    @classmethod
    def read_word(cls, value: object) -> object:
        return WORDS.get(value.strip().rstrip(".!").lower()) if isinstance(value, str) else value


def read_decision(answer: object, limit: float) -> Decision | None:
    """The decision in a word, a boolean or JSON. None if it is unclear, or approves more than `limit`."""
    try:
        if isinstance(answer, str) and answer.lstrip().startswith("{"):
            decision = Decision.model_validate_json(answer)
        else:
            decision = Decision.model_validate(answer if isinstance(answer, dict) else {"approved": answer})
    except ValidationError:
        return None
    if decision.approved and decision.amount is not None and not 0 < decision.amount <= limit:
        return None
    return decision
