"""An error in the user's code: its cause, what to do, and where it happened."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit

from inspector.debugger.past_source import is_cell
from inspector.model.secrets import Mask
from inspector.probe.description import Failure, Frame
from inspector.ui.fitted_area import FittedArea
from inspector.ui.source.link import editor_link, place_label
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import STRETCH, ElidedLabel, button, clear, column, label, row

_SUMMARY_LENGTH = 600
_FRAMES_SHOWN = 12
_TRACEBACK_HEIGHT = 96
_LINE_LENGTH = 5000


class FailureView(FittedArea):
    def __init__(self) -> None:
        content = column(gap=GAP // 2)
        super().__init__(content, "Error")
        self._whole_text = ""
        self.summary = label(look="danger", face=font(bold=True), wrap=True)
        self.advice = label(wrap=True)
        self.problem = label(look="danger", face=font(SMALL), wrap=True)
        for each in (self.summary, self.advice):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._frames = column(gap=0)
        self.toggle = button("Full traceback", look="link")
        self.toggle.setCheckable(True)
        self.toggle.toggled.connect(self._show_traceback)
        self.copy_button = button("Copy", self._copy, "link", "Copy the error and its full traceback")
        self.traceback = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.traceback.setFont(font(SMALL, monospace=True))
        self.traceback.setAccessibleName("Full traceback")
        self.traceback.setMinimumHeight(_TRACEBACK_HEIGHT)
        self.traceback.hide()
        actions = row(self.toggle, self.copy_button, STRETCH, gap=PADDING)
        content.addLayout(
            column(self.summary, self.advice, self._frames, self.problem, actions, gap=GAP // 2)
        )
        content.addWidget(self.traceback, 1)
        content.addStretch(0)
        self.verticalScrollBar().rangeChanged.connect(self._reveal_traceback)

    def show_failure(self, failure: Failure, mask: Mask, *, is_local: bool = True) -> None:
        """Its frames are links only if it `is_local`: a recording's files are on another machine."""
        summary, traceback = mask.text(failure.summary), mask.text(failure.traceback)
        self._whole_text = traceback if summary in traceback else f"{traceback}\n{summary}".strip()
        is_cut = len(summary) > _SUMMARY_LENGTH
        self.summary.setText(summary[:_SUMMARY_LENGTH] + "…" if is_cut else summary)
        self.advice.setText(mask.text(failure.advice))
        self.advice.setVisible(bool(failure.advice))
        self.problem.hide()
        clear(self._frames)
        # Innermost first: in a small card, the line that failed is the one to see.
        for frame in list(dict.fromkeys(reversed(failure.frames)))[:_FRAMES_SHOWN]:
            self._add_frame(frame, mask, is_linked=is_local and not is_cell(frame.path))
        self.toggle.setChecked(False)
        self.toggle.setVisible(bool(traceback) or is_cut)
        self.verticalScrollBar().setValue(0)

    def _add_frame(self, frame: Frame, mask: Mask, *, is_linked: bool) -> None:
        function = label(f"in {frame.function}" if frame.function else "", "muted", font(SMALL))
        place = frame.path, frame.line
        line = row(editor_link(*place, self.problem) if is_linked else place_label(*place), function)
        line.addWidget(ElidedLabel(mask.text(frame.code.strip()), face=font(SMALL, monospace=True)), 1)
        self._frames.addLayout(line)

    def _show_traceback(self, shown: bool) -> None:
        if shown:
            # Qt lays out a whole line at once, and an error may quote megabytes in one.
            lines = self._whole_text.splitlines()
            self.traceback.setPlainText(
                "\n".join(line if len(line) <= _LINE_LENGTH else line[:_LINE_LENGTH] + "…" for line in lines)
            )
        self.toggle.setText("Hide traceback" if shown else "Full traceback")
        self.traceback.setVisible(shown)

    def _reveal_traceback(self) -> None:
        if self.toggle.isChecked():
            self.verticalScrollBar().setValue(self.toggle.y())

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._whole_text)
