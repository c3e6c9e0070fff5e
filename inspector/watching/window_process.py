"""Starts the window as a process that owes the program nothing: not its signals, its pipes or its life."""

import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from inspector.project.program_link import Invitation

_DETACHED = getattr(subprocess, "DETACHED_PROCESS", 0) | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)


class WindowProcess:
    def __init__(self, root: Path, graph: str, invitation: Invitation, workspace: Path) -> None:
        self._log = workspace / "window.log"
        # With -P, the project's own modules cannot shadow the window's.
        command = [
            sys.executable,
            "-P",
            "-m",
            "inspector",
            "open",
            str(root),
            f"--graph={graph}",
            "--invited",
        ]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
                creationflags=_DETACHED,
            )
        assert self._process.stdin is not None
        with suppress(OSError), self._process.stdin as stdin:
            stdin.write(invitation.to_line())
        threading.Thread(target=self._wait, name="inspector window", daemon=True).start()

    @property
    def is_open(self) -> bool:
        return self._process.returncode is None

    def _wait(self) -> None:
        if self._process.wait() > 0:
            print(
                f"Graph Inspector's window failed, and recording goes on. See {self._log}.", file=sys.stderr
            )
