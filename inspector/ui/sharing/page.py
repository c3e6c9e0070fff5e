"""A recording as one HTML file that needs nothing else."""

import base64
import hashlib
import json
from dataclasses import asdict
from string import Template

from inspector.model.work import Work, in_background
from inspector.project.bundled import RESOURCES
from inspector.stores.recordings.recording import Recording
from inspector.ui.sharing.page_data import page_data
from inspector.ui.theme import DARK, LIGHT, Colours


def page_of(recording: Recording, branch: int) -> Work[str]:
    """It opens at the start of `branch`. Users' text is only ever in its JSON."""
    data = yield from page_data(recording, branch)
    text = yield from in_background(lambda: json.dumps(data, separators=(",", ":")))
    colours = f"{_variables(LIGHT)}\n@media (prefers-color-scheme: dark) {{ {_variables(DARK)} }}\n"
    style, script = colours + _resource("page.css"), _resource("page.js")
    return Template(_resource("page.html")).substitute(
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        # Inside a script element, only this character can start markup.
        data=text.replace("<", "\\u003c"),
    )


def _variables(colours: Colours) -> str:
    named = asdict(colours)
    named |= {f"node{slot}": colour for slot, colour in enumerate(named.pop("nodes"))}
    return ":root { " + " ".join(f"--{name}: {colour};" for name, colour in named.items()) + " }"


def _resource(name: str) -> str:
    return (RESOURCES / "page" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
