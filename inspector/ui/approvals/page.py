"""What the card shows for one interrupt."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from inspector.model.errors import UserError
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.ui.approvals.arguments import ArgumentsForm
from inspector.ui.approvals.payload import Prose
from inspector.ui.fitted_area import FittedArea
from inspector.ui.theme import GAP
from inspector.ui.widgets import column


class Page(QWidget):
    """A body that may scroll, above controls that stay in view. It holds the draft of the answer."""

    proposed = Signal(object)
    failed = Signal(str)
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._mask: Mask | None = None

    def submit(self) -> None:
        """The main action."""
        raise NotImplementedError

    def first_control(self) -> QWidget:
        raise NotImplementedError

    def decide(self, *, consents: bool) -> None:
        """As its one green or red button does. Where there is none, it takes the focus."""
        look = "success" if consents else "danger"
        found = [each for each in self.findChildren(QPushButton) if each.property("look") == look]
        if len(found) == 1:
            found[0].click()
        else:
            self.first_control().setFocus()

    def set_mask(self, mask: Mask) -> None:
        if mask != self._mask:
            self._mask = mask
            for prose in self.findChildren(Prose):
                prose.set_mask(mask)
            for form in self.findChildren(ArgumentsForm):
                form.set_mask(mask)

    def _lay_out(self, content: list[QWidget], *footer: QWidget | QLayout) -> None:
        self.body = FittedArea(column(*content), "What is asked")
        self.setLayout(column(self.body, *footer, gap=GAP + GAP // 4))
        if not content:
            self.body.hide()

    def _propose(self, answer: Callable[[], Value]) -> None:
        try:
            self.proposed.emit(answer())
        except UserError as error:
            self.failed.emit(str(error))

    def _ask_for(self, control: QWidget, problem: str) -> None:
        control.setFocus(Qt.FocusReason.TabFocusReason)
        if self.body.isAncestorOf(control):
            self.body.ensureWidgetVisible(control)
        self.failed.emit(problem)
