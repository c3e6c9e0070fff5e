"""Values and paths to the clipboard, with secrets masked."""

from PySide6.QtGui import QGuiApplication

from inspector.model.diff import ValuePath, format_path
from inspector.model.rendering import to_text
from inspector.model.secrets import Mask
from inspector.model.values import Value


def copy_value(value: Value, mask: Mask, path: ValuePath) -> None:
    QGuiApplication.clipboard().setText(to_text(value, mask, path[-1] if path else None))


def copy_path(path: ValuePath, mask: Mask) -> None:
    QGuiApplication.clipboard().setText(mask.text(format_path(path)))
