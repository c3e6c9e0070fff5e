"""Keeps secrets in the system's keychain or, where there is none, in memory."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from inspector.stores.home import workspace_name

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

_SERVICE = "Graph Inspector"
# Shared by all instances, so that a secret outlives closing and reopening its project.
_held: dict[str, str] = {}


class Keychain:
    """Backends fail with their platforms' own exceptions, so any exception means "not available"."""

    def __init__(self, root: Path) -> None:
        self._workspace = workspace_name(root)

    def put(self, name: str, secret: str) -> bool:
        """Whether the system's keychain took it. If not, it lasts as long as this process."""
        account = self._account(name)
        with suppress(Exception):
            _backend().set_password(_SERVICE, account, secret)
            _held.pop(account, None)
            return True
        # An older value must not come back after a restart.
        self.forget(name)
        _held[account] = secret
        return False

    def get(self, name: str) -> str | None:
        account = self._account(name)
        if account not in _held:
            with suppress(Exception):
                return _backend().get_password(_SERVICE, account)
        return _held.get(account)

    def forget(self, name: str) -> None:
        _held.pop(self._account(name), None)
        with suppress(Exception):
            _backend().delete_password(_SERVICE, self._account(name))

    def _account(self, name: str) -> str:
        return f"{self._workspace}/{name}"


def _backend() -> "KeyringBackend":
    from keyring import get_keyring
    from keyring.core import recommended
    from keyring.errors import NoKeyringError

    configured = get_keyring()
    # A chain of backends may end in one that writes plain files. Those are never "recommended".
    candidates: list[KeyringBackend] = getattr(configured, "backends", [configured])
    for backend in candidates:
        if recommended(backend) and "plaintext" not in type(backend).__name__.lower():
            return backend
    raise NoKeyringError
