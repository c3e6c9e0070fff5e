import subprocess
import sys

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends.chainer import ChainerBackend
from keyring.errors import KeyringLocked

from inspector.stores import keychain
from inspector.stores.keychain import Keychain
from inspector.stores.variables import EnteredVariables


class Vault(KeyringBackend):
    priority = 5

    def __init__(self):
        self.secrets = {}

    def set_password(self, service, username, password):
        self.secrets[username] = password

    def get_password(self, service, username):
        return self.secrets.get(username)

    def delete_password(self, service, username):
        del self.secrets[username]


class ClearFile(Vault):
    priority = 0.5


class Locked(Vault):
    def set_password(self, *_):
        raise KeyringLocked

    get_password = delete_password = set_password


@pytest.fixture
def install():
    before = keyring.get_keyring()
    yield lambda backend: keyring.set_keyring(backend) or backend
    keyring.set_keyring(before)


@pytest.fixture
def restart(monkeypatch):
    return lambda: monkeypatch.setattr(keychain, "_held", {})


def test_secrets_are_kept_by_project(tmp_path, install, restart):
    install(Vault())
    assert Keychain(tmp_path).put("KEY", "secret")
    restart()
    assert Keychain(tmp_path).get("KEY") == "secret"
    assert Keychain(tmp_path / "other").get("KEY") is None
    Keychain(tmp_path).forget("KEY")
    assert Keychain(tmp_path).get("KEY") is None


@pytest.mark.parametrize("kind", [ClearFile, Locked])
def test_without_a_safe_keychain_a_secret_lasts_for_the_process(tmp_path, install, restart, kind):
    backend = install(kind())
    assert not Keychain(tmp_path).put("KEY", "secret")
    assert Keychain(tmp_path).get("KEY") == "secret"
    restart()
    assert Keychain(tmp_path).get("KEY") is None
    assert not backend.secrets


def test_a_chain_never_falls_back_to_a_clear_file(tmp_path, install, monkeypatch):
    clear, vault = ClearFile(), Vault()
    monkeypatch.setattr(ChainerBackend, "backends", [clear, vault])
    install(ChainerBackend())
    assert Keychain(tmp_path).put("KEY", "secret")
    assert (len(clear.secrets), len(vault.secrets)) == (0, 1)


@pytest.mark.parametrize("kind", [Vault, Locked])
def test_entered_secrets_never_reach_the_disk(tmp_path, home, install, restart, kind):
    install(kind())
    variables = {"MODEL": "small", "OPENAI_API_KEY": "hunter2", "DB": "postgresql://me:hunter2@localhost"}
    assert EnteredVariables(tmp_path).save(variables) is (kind is Vault)
    assert EnteredVariables(tmp_path).load() == variables
    assert not any(b"hunter2" in path.read_bytes() for path in home.rglob("*") if path.is_file())
    restart()
    lost = {} if kind is Vault else {"OPENAI_API_KEY": None, "DB": None}
    assert EnteredVariables(tmp_path).load() == variables | lost


def test_a_removed_secret_leaves_the_keychain(tmp_path, install):
    vault = install(Vault())
    EnteredVariables(tmp_path).save({"A_KEY": "one", "B_KEY": "two"})
    EnteredVariables(tmp_path).save({"B_KEY": "two"})
    assert list(vault.secrets.values()) == ["two"]


def test_loading_plain_variables_skips_the_slow_imports(tmp_path):
    EnteredVariables(tmp_path).save({"MODEL": "small"})
    code = (
        "import sys, pathlib; from inspector.stores.variables import EnteredVariables as Entered;"
        "print(Entered(pathlib.Path(sys.argv[1])).load(), {'keyring', 'filelock'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True)
    assert output.strip() == "{'MODEL': 'small'} set()"
