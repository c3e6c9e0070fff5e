"""The controls that the pages of the card share."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QPushButton

from inspector.ui.switch import Switch
from inspector.ui.theme import LINE_HEIGHT, font
from inspector.ui.widgets import button


def action_button(
    name: str, caption: str, on_click: Callable[[], object], look: str = "", tip: str = ""
) -> QPushButton:
    result = button(caption, on_click, look, tip)
    result.setObjectName(name)
    if look not in ("quiet", "link"):
        result.setFixedHeight(LINE_HEIGHT)
    return result


class FramedSwitch(Switch):
    """Its buttons are named by the keys of `captions`. None is on at first."""

    def __init__(self, captions: Mapping[str, str]) -> None:
        super().__init__(list(captions), font())
        for name, caption in captions.items():
            self.buttons[name].setText(caption)
        self.setProperty("look", "card")
        self._row.setContentsMargins(2, 2, 2, 2)
        self.setFixedHeight(LINE_HEIGHT)
        self.set_current("")
