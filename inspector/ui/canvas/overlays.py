"""The widgets that float over the canvas."""

from functools import partial
from typing import get_args

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QMenu, QProgressBar, QWidget

from inspector.layout.geometry import Direction
from inspector.model.heat import Measure
from inspector.ui.canvas.looks import SIDE_CAPTIONS, SIDE_TONES, Side, colour
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import STRETCH, button, column, label, row

DIRECTION_CAPTIONS: dict[Direction, str] = {"down": "↓", "right": "→"}
MEASURES: tuple[Measure, ...] = get_args(Measure)


class Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "card")


class Controls(Card):
    # A measure, or None.
    measure_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.colour_button = button("", look="quiet", tip="Colour the nodes by time, tokens or visits")
        self.colour_menu = QMenu(self)
        self.colour_button.setMenu(self.colour_menu)
        for measure in (None, *MEASURES):
            text = f"Colour by {measure}" if measure else "No colouring"
            self.colour_menu.addAction(text, partial(self.measure_chosen.emit, measure)).setCheckable(True)
        self.find_button = button("Find", look="quiet", tip="Find a node")
        self.direction_button = button("", look="quiet", tip="Switch between top-down and left-right")
        self.fit_button = button("Fit", look="quiet", tip="Show the whole graph")
        self.zoom_button = button("", look="quiet", tip="Zoom to 100%")
        self.zoom_button.setAccessibleName("Zoom to 100%")
        # The controls must not shift under the pointer as the figure changes.
        self.zoom_button.setFixedWidth(self.fontMetrics().horizontalAdvance("400%") + PADDING + GAP)
        buttons = (
            self.colour_button,
            self.find_button,
            self.direction_button,
            self.fit_button,
            self.zoom_button,
        )
        self.setLayout(row(*buttons, margins=2, gap=0))
        self.show_direction("down")
        self.show_zoom(1)
        self.show_measure(None)

    def show_measure(self, measure: Measure | None) -> None:
        self.colour_button.setText(f"By {measure}" if measure else "Colour")
        for action, each in zip(self.colour_menu.actions(), (None, *MEASURES), strict=True):
            action.setChecked(each == measure)

    def show_direction(self, direction: Direction) -> None:
        self.direction_button.setText(DIRECTION_CAPTIONS[direction])
        self.direction_button.setAccessibleName(f"Direction: {direction}")

    def show_zoom(self, zoom: float) -> None:
        self.zoom_button.setText(f"{max(zoom, 0.01):.0%}")


class Legend(Card):
    def __init__(self) -> None:
        super().__init__()
        entries = (
            row(_Swatch(side), label(caption, "muted", font(SMALL)), gap=GAP // 2)
            for side, caption in SIDE_CAPTIONS.items()
        )
        self.setLayout(row(*entries, margins=(10, 6, 10, 6), gap=12))


class _Swatch(QWidget):
    def __init__(self, side: Side) -> None:
        super().__init__()
        self._side: Side = side
        self.setFixedSize(QSize(PADDING, PADDING))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour(SIDE_TONES[self._side]), 1.5))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 4, 4)
            if self._side != "both":
                painter.setFont(font(SMALL - 2, bold=True))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._side)


class Progress(Card):
    """Says that a layout is under way, or why there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.message = label(wrap=True)
        self._bar = QProgressBar()
        self._bar.setRange(0, 0)
        self._bar.setTextVisible(False)
        self._bar.setAccessibleName("Layout")
        self.cancel_button = button(
            "Cancel", partial(self._say, "The layout was cancelled.", busy=False), "link"
        )
        self.retry_button = button("Try again", look="link")
        actions = row(STRETCH, self.cancel_button, self.retry_button)
        self.setLayout(column(self.message, self._bar, actions, margins=(PADDING, 12, PADDING, GAP)))
        self.setFixedWidth(280)

    def show_work(self) -> None:
        self._say("Laying out the graph…", busy=True)

    def show_failure(self, cause: str) -> None:
        self._say(f"The graph could not be laid out: {cause}", busy=False)

    def _say(self, message: str, *, busy: bool) -> None:
        self.message.setText(message)
        self._bar.setVisible(busy)
        self.cancel_button.setVisible(busy)
        self.retry_button.setVisible(not busy)
        self.show()
