"""The environment variables that the user entered for a project."""

from collections.abc import Mapping
from pathlib import Path

from inspector.model.secrets import is_secret_setting
from inspector.stores.keychain import Keychain
from inspector.stores.settings import project_settings

_KEY = "variables"


class EnteredVariables:
    """The settings hold null in place of a secret's value, which goes to the keychain."""

    def __init__(self, root: Path) -> None:
        self._settings = project_settings(root)
        self._keychain = Keychain(root)

    def load(self) -> dict[str, str | None]:
        """None stands for a secret whose value was not kept."""
        return {
            name: self._keychain.get(name) if value is None else value
            for name, value in self._stored().items()
        }

    def save(self, variables: Mapping[str, str]) -> bool:
        """Replaces them all, and tells whether all will survive a restart."""
        before = self._stored()
        secrets = {name: value for name, value in variables.items() if is_secret_setting(name, value)}
        self._settings.set(_KEY, {**variables, **dict.fromkeys(secrets)})
        for name, value in before.items():
            if value is None and name not in secrets:
                self._keychain.forget(name)
        kept = [self._keychain.put(name, secret) for name, secret in secrets.items()]
        return all(kept)

    def _stored(self) -> dict[str, str | None]:
        stored = self._settings.get(_KEY, {})
        if not (isinstance(stored, dict) and all(isinstance(each, str | None) for each in stored.values())):
            raise self._settings.damaged()
        return stored
