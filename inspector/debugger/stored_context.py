"""The context with which a store's thread would run. The store does not keep the application's."""

from dataclasses import dataclass

from inspector.model.rendering import preview
from inspector.model.secrets import MASK, Mask, is_secret_setting, secret_settings
from inspector.model.values import Value
from inspector.probe.description import JsonSchema

NOT_KEPT = "The store does not keep the context that your application ran with"
_WIDEST_VALUE = 400


@dataclass(frozen=True)
class StoredContext:
    schema: JsonSchema
    given: dict[str, Value]

    @property
    def fields(self) -> list[str]:
        return list({**self.schema.get("properties", {}), **self.given})

    @property
    def warning(self) -> str:
        """Empty if every field is given."""
        missing = ", ".join(name for name in self.fields if name not in self.given)
        return missing and f"{NOT_KEPT}, so the schema's defaults, if any, stand in for {missing}."

    def lines(self, mask: Mask) -> list[str]:
        properties = self.schema.get("properties", {})
        # A context with a required field cannot be built from defaults alone.
        is_built = self.given or not self.schema.get("required")
        defaults = {
            name: each["default"] for name, each in properties.items() if is_built and "default" in each
        }
        values = defaults | self.given
        mask = mask.knowing(secret for _, secret in secret_settings(values))

        def line(name: str) -> str:
            if name not in values:
                # A `default_factory` leaves no value in the schema.
                has_default = is_built and name not in self.schema.get("required", ())
                return f"{name}: {'its default, if it has one' if has_default else 'not given'}"
            value = values[name]
            text = MASK if is_secret_setting(name, value) else preview(value, mask, name, _WIDEST_VALUE)
            return f"{name} = {text}" + ("" if name in self.given else " (the default)")

        return list(map(line, self.fields))
