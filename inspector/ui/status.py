"""The colour of each status. Its word is always shown too."""

_COLOURS = {
    "running": "accent",
    "finished": "success",
    "waiting": "warning",
    "paused": "warning",
    "failed": "danger",
}


def status_colour(label: str) -> str:
    """The name of a theme colour."""
    return _COLOURS.get(label, "muted")
