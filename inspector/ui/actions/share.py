"""The Share menu: presenting and exporting."""

from typing import TYPE_CHECKING

from inspector.debugger import abilities as can
from inspector.ui.actions.action import SEPARATOR, Menu, Standard, on_project

if TYPE_CHECKING:
    from inspector.ui.project_view import ProjectView


def _edit_note(view: "ProjectView") -> None:
    from inspector.ui.presenting.note_editor import NoteEditor

    NoteEditor(view, view.link).open()


def _save_recording(view: "ProjectView") -> None:
    from inspector.ui.sharing.dialogs import save_recording_as

    save_recording_as(view, view.link)


def _export_page(view: "ProjectView") -> None:
    from inspector.ui.sharing.dialogs import export_page

    export_page(view, view.link)


def _export_canvas(view: "ProjectView", *, with_path: bool) -> None:
    from inspector.ui.sharing.dialogs import export_canvas

    export_canvas(view, view.link, with_path=with_path)


def _keep(view: "ProjectView") -> None:
    from inspector.ui.keep_dialog import KeepDialog

    KeepDialog(view.link, view).open()


MENU: Menu = (
    on_project("present", "Present", lambda view: view.present(), "F11"),
    on_project("note", "Note on this step…", _edit_note, "Ctrl+Shift+N", when=can.move),
    SEPARATOR,
    on_project("save_recording", "Save a recording…", _save_recording, Standard.Save, when=can.move),
    on_project("export_page", "Export a web page…", _export_page, when=can.move),
    on_project(
        "export_canvas",
        "Export the canvas…",
        lambda view: _export_canvas(view, with_path=False),
        when=lambda each: each.graphs.description,
    ),
    on_project(
        "export_path",
        "Export the canvas with the run's path…",
        lambda view: _export_canvas(view, with_path=True),
        when=can.move,
    ),
    SEPARATOR,
    on_project("keep", "Keep as a test…", _keep, when=lambda each: can.move(each) and can.change_code(each)),
)
