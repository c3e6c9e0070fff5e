"""The text areas that users type and paste into."""

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QToolTip, QWidget

from inspector.ui.forms.keys import ENTER_KEYS, SubmitKey
from inspector.ui.theme import LINE_HEIGHT
from inspector.ui.widgets import plain_tooltip

# Past these, Qt takes seconds over a paste, and lays out the whole line again at every key press.
MOST_PASTED, MOST_PASTED_IN_A_LINE = 2_000_000, 200_000
_MOST_LINES = 5


def may_paste(text: str, editor: QWidget) -> bool:
    """If not, a tooltip at `editor` says why."""
    if len(text) <= MOST_PASTED and max(map(len, text.split("\n"))) <= MOST_PASTED_IN_A_LINE:
        return True
    refusal = (
        f"Nothing was pasted: {len(text):,} characters are too many. An editor takes {MOST_PASTED:,},"
        f" and {MOST_PASTED_IN_A_LINE:,} in one line. Valid JSON in a JSON editor may be larger."
    )
    QToolTip.showText(editor.mapToGlobal(editor.rect().topLeft()), plain_tooltip(refusal), editor)
    return False


class TextArea(QPlainTextEdit):
    def __init__(self, name: str = "") -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName(name)

    def text(self) -> str:
        """`toPlainText` would turn no-break spaces into ordinary ones."""
        return self.document().toRawText().replace("\N{PARAGRAPH SEPARATOR}", "\n")

    def grow_with_text(self) -> None:
        """From the height of a one-line field up to a few lines."""
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def editable(self, text: str) -> str:
        """What a paste of `text` inserts."""
        return text

    def insertFromMimeData(self, source: QMimeData) -> None:
        if may_paste(text := self.editable(source.text()), self):
            self.insertPlainText(text)
            self.ensureCursorVisible()

    def _fit(self) -> None:
        lines, policy = self.document().lineCount(), Qt.ScrollBarPolicy
        self.setFixedHeight(LINE_HEIGHT + (min(lines, _MOST_LINES) - 1) * self.fontMetrics().lineSpacing())
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAsNeeded if lines > _MOST_LINES else policy.ScrollBarAlwaysOff
        )


class Entry(TextArea):
    """Looks and acts like a one-line field, but grows with Shift+Enter or a paste."""

    submitted = Signal()

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__(name.capitalize())
        self.setObjectName(name)
        self.setPlaceholderText(placeholder)
        self.grow_with_text()
        SubmitKey(self).pressed.connect(self.submitted)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            # Qt's own would be U+2028, which the graph would get as it is.
            self.insertPlainText("\n")
        elif not event.isAutoRepeat():
            self.submitted.emit()
