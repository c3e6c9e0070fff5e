"""A real `langgraph dev` on loopback, which contacts no outside host."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

_START_SECONDS = 120
# All that it inherits, so that no LangSmith key, licence key, proxy or telemetry endpoint reaches it.
_INHERITED = ("PATH", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "LANG")
_QUIET = {
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    "LANGSMITH_TRACING": "false",
}


@dataclass(frozen=True)
class DevServer:
    url: str
    # The copy of the project that it serves.
    folder: Path
    log: Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def agent_server(project, *, reload=False, jobs=1, environment=None):
    """Serves a copy of the folder `project`, since the server writes beside its `langgraph.json`."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder, log, port = Path(scratch, "project"), Path(scratch, "server.log"), free_port()
        # The server would load a `.env` over its clean environment.
        shutil.copytree(project, folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        command = [sys.executable, "-m", "langgraph_cli", "dev", "--host", "127.0.0.1", "--no-browser"]
        command += ["--port", str(port), "--n-jobs-per-worker", str(jobs)]
        command += [] if reload else ["--no-reload"]
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        with log.open("wb") as output:
            process = psutil.Popen(
                command,
                cwd=folder,
                env={**inherited, "HOME": scratch, "USERPROFILE": scratch, **(environment or {}), **_QUIET},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            server = DevServer(f"http://127.0.0.1:{port}", folder, log)
            _wait_until_ready(server, process)
            yield server
        finally:
            _end(process)


def _wait_until_ready(server, process):
    deadline = time.monotonic() + _START_SECONDS
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if client.get("/ok").is_success:
                    return
            time.sleep(0.02)
    raise RuntimeError(f"langgraph dev did not start:\n{server.log.read_text(errors='replace')[-4000:]}")


def _end(process):
    family = [process]
    with suppress(psutil.NoSuchProcess):
        family += process.children(recursive=True)
    for each in family:
        with suppress(psutil.NoSuchProcess):
            each.kill()
    process.wait()
