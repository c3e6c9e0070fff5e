"""Remembers each run's input, context and configurable values. Their secrets go to the keychain."""

import copy
import json
import threading
from dataclasses import asdict, dataclass
from functools import reduce
from operator import getitem
from pathlib import Path

from inspector.debugger.secrecy import Secrecy
from inspector.model.diff import ValuePath
from inspector.model.errors import UserError
from inspector.model.rendering import to_json
from inspector.model.secrets import MASK, is_secret, secret_settings
from inspector.model.values import Value
from inspector.probe.protocol import Input, RunSettings
from inspector.stores.keychain import Keychain
from inspector.stores.workspace import Workspace

_MOST_RECALLED = 20


@dataclass(frozen=True)
class RememberedSettings:
    settings: RunSettings
    # Secrets that a run was given and that could not be kept. They are absent from `settings`.
    missing: tuple[ValuePath, ...] = ()

    def updated(self, context: dict[str, Value], configurable: dict[str, Value]) -> "RememberedSettings":
        given = {"context": context, "configurable": configurable}
        merged = RunSettings(
            {**self.settings.context, **context}, {**self.settings.configurable, **configurable}
        )
        return RememberedSettings(
            merged, tuple(path for path in self.missing if path[1] not in given[str(path[0])])
        )

    def complete(self) -> RunSettings:
        """Running without a secret could fall back on another, and send it to the wrong place."""
        if self.missing:
            names = ", ".join(".".join(map(str, path)) for path in self.missing)
            raise UserError(
                f"This thread ran with a secret, {names}, which could not be saved for want of a"
                " system keychain. Give it again."
            )
        return self.settings


class RunRecords:
    def __init__(self, root: Path, workspace: Workspace, secrecy: Secrecy) -> None:
        self._workspace = workspace
        self._secrecy = secrecy
        self._keychain = Keychain(root)
        self._secrets: dict[str, str] = {}

    def record(self, graph: str, thread: str, given: Input | None, settings: RunSettings) -> str:
        """The text that the journal keeps."""
        record = asdict(settings)
        secrets = dict(secret_settings(record))
        self._secrecy.learn(secrets.values())
        for path, secret in secrets.items():
            reduce(getitem, path[:-1], record)[path[-1]] = None  # type: ignore[index, arg-type]
            self._keep(_name(graph, thread, path), secret)
        record["secrets"] = list(secrets)
        if given:
            self._secrecy.learn(
                secret for path, secret in secret_settings(given.value) if is_secret(path[-1], secret)
            )
            record["input"] = to_json(given.value, self._secrecy.strict_mask)
        return json.dumps(record)

    def settings(self, graph: str, thread: str, branch: int) -> RememberedSettings:
        record = copy.deepcopy(self._workspace.last_run_record(branch))
        missing = []
        for path in map(tuple, record.get("secrets", ())):
            name = _name(graph, thread, path)
            holder = reduce(getitem, path[:-1], record)
            if secret := self._secrets.get(name) or self._keychain.get(name):
                holder[path[-1]] = self._secrets[name] = secret
                self._secrecy.learn([secret])
            else:
                del holder[path[-1]]
                missing.append(path)
        return RememberedSettings(
            RunSettings(record.get("context", {}), record.get("configurable", {})), tuple(missing)
        )

    def forget(self, graph: str, thread: str, branches: list[int]) -> None:
        records = map(self._workspace.last_run_record, branches)
        for name in {_name(graph, thread, path) for record in records for path in record.get("secrets", ())}:
            self._secrets.pop(name, None)
            self._keychain.forget(name)

    def earlier_inputs(self, graph: str) -> list[Value]:
        """The newest first. One that held a secret cannot be run again as it is, and is left out."""
        records = self._workspace.run_records(graph, _MOST_RECALLED * 10)
        texts = dict.fromkeys(
            json.dumps(each["input"], ensure_ascii=False) for each in records if "input" in each
        )
        return [json.loads(text) for text in texts if MASK not in text][:_MOST_RECALLED]

    def _keep(self, name: str, secret: str) -> None:
        if self._secrets.get(name) != secret:
            self._secrets[name] = secret
            # A keychain may ask to be unlocked, and the window must not wait for that.
            threading.Thread(target=self._keychain.put, args=(name, secret), name="keychain").start()


def _name(graph: str, thread: str, path: ValuePath) -> str:
    return json.dumps([graph, thread, *path])
