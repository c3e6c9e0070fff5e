"""Ends a probe and all that it started when the app ends, however that happens.

The probe cannot see to that itself while a node holds its interpreter in one long call into C. So a small
process runs this file, and waits on a pipe that the system closes when the app is gone.
"""

import os
import sys

# That process is spared the imports that only the app, or only Windows, needs.
NO_CONSOLE = 0x08000000 if sys.platform == "win32" else 0
_SIGKILL = 9


def command(probe: int) -> list[str]:
    return [sys.executable, "-I", "-S", __file__, str(probe)]


def end_with_children(probe: int) -> None:
    if sys.platform == "win32":
        import subprocess

        subprocess.run(
            ["taskkill", "/F", "/T", "/PID", str(probe)], capture_output=True, creationflags=NO_CONSOLE
        )
    else:
        os.killpg(probe, _SIGKILL)


if __name__ == "__main__":
    sys.stdin.read()
    end_with_children(int(sys.argv[1]))
