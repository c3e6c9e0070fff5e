"""How to add one of our extras to the installation that is running."""

import sys
from pathlib import Path

# The file that each installer of commands leaves in its environment, which has no pip.
_INSTALLERS = {"uv-receipt.toml": "uv tool install", "pipx_metadata.json": "pipx install --force"}


def install_command(extra: str) -> str:
    """To be run in the checkout."""
    found = (command for file, command in _INSTALLERS.items() if Path(sys.prefix, file).exists())
    return f'{next(found, "pip install")} ".[{extra}]"'
