"""The decisions that both modes of `HumanInTheLoopMiddleware` take."""

from dataclasses import dataclass

from inspector.model.errors import UserError
from inspector.model.interrupts.review import Action, Decision, Kind, Review, kind_of
from inspector.model.rendering import to_json
from inspector.model.secrets import Mask
from inspector.model.values import Value

_KINDS: tuple[Kind, ...] = ("approve", "edit", "reject", "respond")
_STOCK_DESCRIPTION = "Tool execution requires approval"


@dataclass(frozen=True)
class MiddlewareReview(Review):
    def _decision(self, action: Action, entry: Value) -> Decision:
        match kind_of(entry, {kind: kind for kind in action.allowed}), entry:
            case "edit", {"edited_action": {"name": str(name), "args": dict(args)}} if name:
                return Decision("edit", name=name, args=args)
            case "edit", _:
                raise UserError('"edited_action" must hold the tool\'s "name" and an object of "args".')
            case "respond", {"message": str(message) | list(message)}:
                return Decision("respond", message)
            case "respond", _:
                raise UserError('a response needs a text as its "message".')
            case "reject", _:
                return Decision("reject", entry.get("message"))
        return Decision("approve")


def entry_for(decision: Decision) -> Value:
    if decision.kind == "edit":
        return {"type": "edit", "edited_action": {"name": decision.name, "args": decision.args}}
    if decision.kind == "respond" or (decision.kind == "reject" and decision.message):
        return {"type": decision.kind, "message": decision.message}
    return {"type": decision.kind}


def read_action(request: Value, allowed: list[Value], args_schema: Value) -> Action | None:
    kinds = tuple(kind for kind in _KINDS if kind in allowed)
    match request:
        case {"name": str(name), "args": dict(args)} if kinds:
            # The default description ends by repeating the call, secrets and all.
            description = str(request.get("description") or "").partition(f"\n\nTool: {name}\nArgs: ")[0]
            return Action(
                name,
                args,
                kinds,
                "" if description == _STOCK_DESCRIPTION else description,
                args_schema=to_json(args_schema, Mask(reveal=True))
                if isinstance(args_schema, dict)
                else None,
            )
    return None
