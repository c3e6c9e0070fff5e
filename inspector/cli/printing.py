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
    lines = [
        [_harmless(" ".join(str(cell).replace("\t", " ").splitlines())) for cell in row]
        for row in (headings, *rows)
    ]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    padded = (
        (cell + " " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True))
        for line in lines
    )
    click.echo("\n".join("  ".join(line).rstrip() for line in padded))


def failure_text(failure: Failure, mask: Mask) -> str:
    frames = (
        f"  {frame.path}:{frame.line}, in {frame.function}\n    {frame.code}" for frame in failure.frames
    )
    return mask.text("\n".join(filter(None, (failure.summary, *frames, failure.advice))))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    # Importing it takes longer than most commands do.
    from wcwidth import width

    return width(text)


def _harmless(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROL_CHARACTERS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
