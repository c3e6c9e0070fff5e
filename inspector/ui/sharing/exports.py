"""Exports what the cursor is on, in the form that a file's name asks for. Needs no display."""

from collections.abc import Callable, Mapping
from pathlib import Path

from inspector.debugger.debugger import Debugger
from inspector.debugger.sharing import recorded_thread, shown_canvas
from inspector.model.work import Work, in_background
from inspector.stores.recordings.container import SUFFIX
from inspector.stores.recordings.recording import Recording
from inspector.stores.recordings.saving import write_content
from inspector.stores.whole_file import write_whole
from inspector.ui.canvas.export import exporting_picture
from inspector.ui.sharing.page import page_of

PAGE_SUFFIX = ".html"


def exporting(
    debugger: Debugger, notes: Callable[[], Mapping[str, str]], path: Path, *, with_path: bool = True
) -> Work[None]:
    suffix, branch = path.suffix.lower(), debugger.cursor.branch
    if suffix not in (SUFFIX, PAGE_SUFFIX):
        topology, activity = shown_canvas(debugger, with_path=with_path)
        yield from exporting_picture(topology, path, activity)
        return
    content = yield from recorded_thread(debugger, notes())
    if suffix == SUFFIX:
        yield from write_content(content, path)
        return
    assert branch is not None
    # Made from a recording, the page can hold no secret that a recording would not.
    recording = yield from in_background(lambda: Recording(content, path))
    write_whole(path, (yield from page_of(recording, branch.row)).encode())
