"""Keyword search over the paragraphs of Markdown files."""

import re
from collections.abc import Iterable
from pathlib import Path

COMMON_WORDS = """
    a about an and are as at be by can do does for from how i if in is it its me my of on one or
    please tell that the this to what when where which who why with work you
"""


def search(query: str, files: Iterable[Path], limit: int = 2) -> list[tuple[str, str]]:
    """The file names and texts of the paragraphs that match best. A word in the title counts twice."""
    wanted = keywords(query)
    scores = {}
    for path in files:
        title, *paragraphs = path.read_text(encoding="utf-8").split("\n\n")
        for paragraph in paragraphs:
            if score := 2 * len(wanted & keywords(title)) + len(wanted & keywords(paragraph)):
                scores[path.name, " ".join(paragraph.split())] = score
    return sorted(scores, key=lambda found: -scores[found])[:limit]


def keywords(text: str) -> set[str]:
    words = set(re.findall(r"[a-z]{2,}", text.lower())).difference(COMMON_WORDS.split())
    return {word.removesuffix("s") for word in words}
