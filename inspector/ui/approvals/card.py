"""The card under the canvas, which shows interrupts one at a time and checks their answers."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy

from inspector.model.errors import UserError
from inspector.model.history import Interrupt
from inspector.model.interrupts import check_answer, describe_answer, question, shape_of
from inspector.model.interrupts.elicitation import Elicitation
from inspector.model.interrupts.free_form import one_line
from inspector.model.interrupts.review import Review
from inspector.model.interrupts.structured import Structured
from inspector.model.interrupts.yes_or_no import Form
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.ui.approvals.controls import action_button
from inspector.ui.approvals.decisions import decisions_page
from inspector.ui.approvals.free_form import FreeFormPage
from inspector.ui.approvals.guard import RepeatGuard
from inspector.ui.approvals.page import Page
from inspector.ui.approvals.structured import StructuredPage
from inspector.ui.approvals.subjects import ActionSubject, RequestSubject
from inspector.ui.forms.keys import SubmitKey
from inspector.ui.theme import GAP, LARGE, PADDING, SMALL, font
from inspector.ui.widgets import column, frame, label, plain_tooltip, row

_WIDTH, _MOST_HEIGHT = 700, 260
_SPARE_DRAFTS = 20
_LONGEST_ERROR = 300


class ApprovalCard(QFrame):
    # The interrupt, and an answer that fits it.
    answered = Signal(object, object)
    cancelled = Signal()

    def __init__(self, form_taken: Callable[[Interrupt], Form | None]) -> None:
        super().__init__()
        self._form_taken = form_taken
        # By node, where the user has chosen.
        self._chosen_forms: dict[str, Form] = {}
        self.guard = RepeatGuard(self)
        self.setProperty("look", "warning-card")
        self.setAccessibleName("Interrupt")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._interrupts: list[Interrupt] = []
        self._place, self._mask, self._again = 0, Mask(), False
        self._page: Page | None = None
        # Least recently shown first. They outlive a visit to another thread.
        self._drafts: dict[tuple[int, str, Form | None], Page] = {}
        self.title = label(face=font(LARGE - 1, bold=True), wrap=True)
        self.counter = label("", "muted", font(SMALL))
        self._previous = action_button(
            "previous", "‹", partial(self._turn, -1), "quiet", "Previous interrupt"
        )
        self._next = action_button("next", "›", partial(self._turn, 1), "quiet", "Next interrupt")
        self._cancel = action_button(
            "cancel", "Cancel", self.cancelled.emit, "quiet", "Keep the earlier answer"
        )
        self.earlier = label(face=font(SMALL), wrap=True)
        self._notice = frame("warning-note", row(self.earlier, margins=(GAP, GAP // 2, GAP, GAP // 2)))
        self.error = label("", "danger", font(SMALL), wrap=True)
        header = row(self._previous, self.counter, self._next, self._cancel, gap=GAP // 2)
        header.insertWidget(0, self.title, 1)
        self._slot = column()
        margins = (PADDING, PADDING - GAP // 2, PADDING, PADDING - GAP // 4)
        self._layout = column(header, self._notice, self._slot, self.error, margins=margins)
        self.setLayout(self._layout)
        for each in (self._previous, self._next):
            each.setAccessibleName(each.objectName().title())
            each.setFont(font(LARGE, bold=True))
        for receiver in (self, self._previous, self._next, self._cancel):
            SubmitKey(receiver).pressed.connect(self._submit)
        self._show(0)

    @property
    def current(self) -> Interrupt | None:
        return self._interrupts[self._place] if self._interrupts else None

    def show_interrupts(
        self, interrupts: Sequence[Interrupt], mask: Mask, *, current: int | None = None, again: bool = False
    ) -> None:
        """`current` is the row of the one to show; without it the card stays where it is."""
        rows = [interrupt.row for interrupt in interrupts]
        wanted = (current, self.current and self.current.row)
        place = next((rows.index(each) for each in wanted if each in rows), 0)
        self._interrupts, self._mask, self._again = list(interrupts), mask, again
        self._show(place)

    def show_error(self, text: str) -> None:
        """It stays until the draft is edited or sent."""
        self.error.setText(text if len(text) <= _LONGEST_ERROR else text[:_LONGEST_ERROR] + "…")
        self.error.setToolTip(plain_tooltip(text))
        self.error.setVisible(bool(text))

    def focus_first(self) -> None:
        if self._page:
            self._page.first_control().setFocus()

    def decide(self, *, consents: bool) -> None:
        if self._page and not self.guard.is_resting:
            self._page.decide(consents=consents)

    def hasHeightForWidth(self) -> bool:
        # Otherwise layouts would ask the card's own layout, which knows no limit.
        return False

    def sizeHint(self) -> QSize:
        wanted = self._layout.totalHeightForWidth(self.width())
        return QSize(_WIDTH, max(min(wanted, _MOST_HEIGHT), self.minimumSizeHint().height()))

    def minimumSizeHint(self) -> QSize:
        margins = self.contentsMargins()
        least = self._layout.minimumHeightForWidth(self.contentsRect().width())
        return QSize(super().minimumSizeHint().width(), least + margins.top() + margins.bottom())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._again:
            self.cancelled.emit()
        else:
            super().keyPressEvent(event)

    def _turn(self, by: int) -> None:
        self._show((self._place + by) % len(self._interrupts))

    def _show(self, place: int) -> None:
        self._place = place
        interrupt, total = self.current, len(self._interrupts)
        self.counter.setText(f"{place + 1} of {total}")
        self.counter.setVisible(total > 1)
        for each in (self._previous, self._next):
            each.setVisible(total > 1)
        self._cancel.setVisible(self._again)
        self._notice.setVisible(self._again)
        self.title.setText(_title(interrupt, self._mask) if interrupt else "Nothing waits for an answer.")
        self.earlier.setText(_earlier(interrupt, self._mask) if interrupt and self._again else "")
        page = self._page_for(interrupt) if interrupt else None
        if page is not self._page or page is None:
            self.show_error("")
            self._swap(page)

    def _page_for(self, interrupt: Interrupt) -> Page:
        # A reload may change the form.
        key = interrupt.row, interrupt.id, self._form_taken(interrupt)
        page = self._drafts.pop(key, None)
        if page is None:
            page = self._new_page(interrupt)
            page.proposed.connect(self._check)
            page.failed.connect(self.show_error)
            page.edited.connect(self._clear_error)
            # A button would take Ctrl+Enter for Enter.
            for each in page.findChildren(QPushButton):
                SubmitKey(each).pressed.connect(self._submit)
        page.set_mask(self._mask)
        self._drafts[key] = page
        for stale in list(self._drafts)[: -len(self._interrupts) - _SPARE_DRAFTS]:
            self._drafts.pop(stale).deleteLater()
        return page

    def _swap(self, page: Page | None) -> None:
        old, self._page = self._page, page
        focused = self.window().focusWidget()
        if page:
            self._slot.addWidget(page)
            page.show()
            self.guard.guard(page)
            if old and focused and old.isAncestorOf(focused):
                self.focus_first()
        if old:
            old.setParent(None)

    def _submit(self) -> None:
        if self._page:
            self._page.submit()

    def _clear_error(self) -> None:
        self.show_error("")

    def _check(self, answer: Value) -> None:
        interrupt = self._interrupts[self._place]
        try:
            check_answer(interrupt, answer)
        except UserError as error:
            self.show_error(str(error))
        else:
            self.show_error("")
            self.guard.rest()
            self.answered.emit(interrupt, answer)

    def _new_page(self, interrupt: Interrupt) -> Page:
        match shape := shape_of(interrupt):
            case Review():
                return decisions_page([ActionSubject(action) for action in shape.actions], shape.answer)
            case Elicitation():
                subjects = [
                    RequestSubject(each, is_alone=len(shape.requests) == 1) for each in shape.requests
                ]
                return decisions_page(subjects, shape.answer)
            case Structured():
                return StructuredPage(shape)
        page = FreeFormPage(shape, self._form_taken(interrupt), self._chosen_forms.get(interrupt.node))
        page.form_chosen.connect(partial(self._chosen_forms.__setitem__, interrupt.node))
        return page


def _title(interrupt: Interrupt, mask: Mask) -> str:
    # A middleware's node is named for its class and hook, which would fill the line.
    node, shape = interrupt.node.removesuffix(".after_model"), shape_of(interrupt)
    if isinstance(shape, Review) and len(shape.actions) == 1:
        # Its arguments follow.
        return f"{node} asks about a call of {one_line(shape.actions[0].name, mask)}"
    return f"{node} asks: {question(interrupt, mask)}"


def _earlier(interrupt: Interrupt, mask: Mask) -> str:
    notice = "Answering makes a new branch; this one stays as it is."
    if interrupt.status != "answered":
        return f"{notice} It was never answered."
    when = f" ({datetime.fromtimestamp(interrupt.answered):%d %b %Y, %H:%M})" if interrupt.answered else ""
    return f"{notice} Earlier answer{when}: {describe_answer(interrupt, mask)}"
