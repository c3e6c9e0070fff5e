"""Prints results for people and for programs."""

import json
import re
from collections.abc import Sequence

import click

from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.probe.description import Failure

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_json(document: Value) -> None:
    click.echo(json.dumps(document, indent=2))


def print_text(text: str, *, err: bool = False) -> None:
    click.echo(_harmless(text), err=err)


def print_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    from wcwidth import ljust, width

    lines = [
        [_harmless(" ".join(str(cell).replace("\t", " ").splitlines())) for cell in row]
        for row in (headings, *rows)
    ]
    widths = [max(map(width, column)) for column in zip(*lines, strict=True)]
    click.echo("\n".join("  ".join(map(ljust, line, widths)).rstrip() for line in lines))


def failure_text(failure: Failure, mask: Mask) -> str:
    frames = (
        f"  {frame.path}:{frame.line}, in {frame.function}\n    {frame.code}" for frame in failure.frames
    )
    return mask.text("\n".join(filter(None, (failure.summary, *frames, failure.advice))))


def _harmless(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROL_CHARACTERS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
