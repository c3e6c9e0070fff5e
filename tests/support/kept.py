"""Runs exported tests as their owner would: in another process, with no key and none of our code."""

import os
import subprocess
import sys

_BLOCKED = "import sys; sys.modules['inspector'] = None\n"


def run_python(code, *arguments, python=sys.executable):
    environment = {name: os.environ[name] for name in ("SYSTEMROOT", "USERPROFILE") if name in os.environ}
    return subprocess.run(
        [python, "-c", _BLOCKED + code, *map(str, arguments)],
        env=environment | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


def run_pytest(*paths):
    options = "-q", "--tb=short", "-p", "no:cacheprovider", "-c", os.devnull
    return run_python("import pytest; sys.exit(pytest.main())", *options, *paths)
