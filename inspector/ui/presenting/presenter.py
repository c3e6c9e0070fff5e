"""The full-screen view of the cursor's step."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from inspector.debugger.changes import Change
from inspector.debugger.slides import Slide, Slides
from inspector.model.cards import Card, message_card
from inspector.probe.description import Topology
from inspector.ui.actions.thread import go_to_next_branch
from inspector.ui.link import Link
from inspector.ui.notice import Notice
from inspector.ui.presenting.caption import Caption
from inspector.ui.presenting.card_column import CardColumn
from inspector.ui.presenting.note_editor import NoteEditor
from inspector.ui.presenting.player import Player
from inspector.ui.presenting.stage import Stage
from inspector.ui.theme import GAP, LARGE, PADDING, font, theme
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, label, row

# Sizes are chosen for this screen, and grow with a larger one.
_WIDTH, _HEIGHT = 1280, 720
_SMALLEST_SCALE = 0.75
# Percent of the screen's width.
_STAGE, _WIDE_STAGE = 50, 62
_MOST_LIVE_REPLIES = 4
_NOTHING = Slide("Nothing has run yet. Run the graph or open a thread, then present it.")


class Presenter(QWidget):
    """Keep one for each link, and call `present` each time: closing it only hides it."""

    def __init__(self, link: Link) -> None:
        owner = link.parent()
        super().__init__(owner if isinstance(owner, QWidget) else None, Qt.WindowType.Window)
        self._link, self._debugger, self._notes = link, link.debugger, link.debugger.notes
        self._cards: tuple[Card, ...] = ()
        self._cued: object = None
        self.setWindowTitle("Presenting")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.stage, self.caption, self.column = Stage(), Caption(), CardColumn()
        self.player = Player(link, self)
        self.title, self.place, self.standing = ElidedLabel(look="muted"), label(look="muted"), ElidedLabel()
        self.progress = QProgressBar(textVisible=False)
        self.notice = Notice()
        self._buttons: list[QPushButton] = []
        self._keys: dict[int, Callable[[], object]] = {}
        self._arrange()
        link.notice.connect(self.notice.say)
        self.player.changed.connect(self._show_cards)
        # A new style sheet gives widgets their first fonts back.
        theme.changed.connect(self._rescale)
        self.stage.drawn.connect(self._rescale)
        link.watch(self, Change.GRAPH | Change.CURSOR | Change.RUN | Change.MASK, self._refresh)
        link.watch(self, Change.TOKENS, self._show_cards)

    def present(self) -> None:
        """On the screen that the main window is on."""
        if owner := self.parentWidget():
            self.setGeometry(owner.screen().geometry())
        self.notice.hide()
        self.showFullScreen()
        self.activateWindow()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_vertical = event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down)
        if is_vertical and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.column.keyPressEvent(event)
        elif action := self._keys.get(event.key()):
            self._link.attempt(action)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rescale()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.player.pause()
        # This ends a layout that is under way, and the next showing asks for it again.
        self.stage.set_topology(Topology())
        self._link.invalidate(Change.CURSOR)

    def _rescale(self) -> None:
        scale = max(min(self.width() / _WIDTH, self.height() / _HEIGHT), _SMALLEST_SCALE)
        self.stage.set_scale(scale)
        self.caption.set_scale(scale)
        self.column.set_scale(scale)
        for each in (self.title, self.place, self.standing):
            each.setFont(font(round((LARGE + 3) * scale), bold=each is self.standing))
        for control in self._buttons:
            control.setFont(font(round(LARGE * scale)))
        # The buttons must not shift under the pointer as their words change.
        for control, widest in ((self.play_button, "Pause"), (self.speed_button, "0.5×")):
            control.setFixedWidth(control.fontMetrics().horizontalAdvance(widest) + 2 * PADDING + GAP)
        margin = round((PADDING + GAP) * scale)
        self._side.setContentsMargins(margin + GAP, margin, margin, margin - GAP)
        share = _WIDE_STAGE if self.stage.is_cramped_in(self.width() * _STAGE / 100) else _STAGE
        self._page.setStretch(0, share)
        self._page.setStretch(1, 100 - share)

    def _arrange(self) -> None:
        key, cursor = Qt.Key, self._debugger.cursor
        back, forward = partial(self._step, -1), partial(self._step, 1)
        self._keys = {
            **dict.fromkeys((key.Key_Left, key.Key_Up, key.Key_PageUp, key.Key_Backspace), back),
            **dict.fromkeys((key.Key_Right, key.Key_Down, key.Key_PageDown, key.Key_Space), forward),
            **dict.fromkeys((key.Key_Plus, key.Key_Equal), partial(self.player.change_speed, 1)),
            key.Key_Minus: partial(self.player.change_speed, -1),
            key.Key_Home: lambda: self._jump(partial(cursor.go_to, 0)),
            key.Key_End: lambda: self._jump(partial(cursor.go_to, None)),
            key.Key_P: self.player.toggle,
            key.Key_B: self._next_branch,
            key.Key_N: self._edit_note,
            **dict.fromkeys((key.Key_Escape, key.Key_F11), self.close),
        }
        self.play_button = self._button("Play", self.player.toggle, "Play or pause (P)", "primary")
        self.speed_button = self._button("", self.player.next_speed, "Speed (+ and −)")
        self.branch_button = self._button("Branch", self._next_branch, "The next branch (B)")
        controls = row(
            self._button("←", back, "Back (← or Page Up)"),
            self.play_button,
            self._button("→", forward, "Forward (→, Space or Page Down)"),
            self.speed_button,
            STRETCH,
            self.branch_button,
            self._button("Note", self._edit_note, "Write a caption of your own (N)"),
            self._button("Leave", self.close, "Leave (Esc or F11)"),
            gap=GAP // 2,
        )
        heading = row(self.place, gap=PADDING)
        heading.insertWidget(0, self.title, 1)
        self._side = column(
            heading, self.caption, self.notice, self.standing, self.progress, controls, gap=GAP + 2
        )
        self._side.insertWidget(3, self.column, 1)
        self._page = row(self.stage, self._side, gap=0)
        self.setLayout(self._page)

    def _button(self, text: str, action: Callable[[], object], tip: str, look: str = "quiet") -> QPushButton:
        result = button(text, partial(self._link.attempt, action), look, tip)
        result.setAccessibleName(tip)
        # Space must step, whichever was clicked last.
        result.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._buttons.append(result)
        return result

    def _step(self, by: int) -> None:
        self._jump(partial(self._debugger.cursor.move, by))

    def _jump(self, move: Callable[[], None]) -> None:
        self.player.pause()
        self._cued = None
        move()

    def _next_branch(self) -> None:
        self._jump(partial(go_to_next_branch, self._debugger))

    def _edit_note(self) -> None:
        self.player.pause()
        NoteEditor(self, self._link).open()

    def _refresh(self) -> None:
        debugger, cursor, mask = self._debugger, self._debugger.cursor, self._debugger.mask
        path, position, step, topology = cursor.path, cursor.position, cursor.step, debugger.topology()
        slides = Slides(debugger.store, path, topology, mask) if path else None
        ending = slides.ending() if slides and cursor.at_head else Slide("")
        slide = slides.at(position) if slides and step else ending if slides else _NOTHING
        self._cards = (*slide.cards, *ending.cards) if step else slide.cards
        self.stage.set_topology(topology, keep_view=True)
        self.stage.set_activity(debugger.activity())
        self.standing.setText(ending.caption if step else "")
        self._show_place()
        self.caption.set_text(slide.caption)
        if slides and step and self._cued != (cued := (step.id, mask)):
            self._cued = cued
            self.player.cue(slides.replies(position), sum(card.length for card in slide.cards))
        self._show_cards()
        if step and (note := self._notes.of_thread().get(step.id)):
            self.caption.set_text(mask.text(note))

    def _show_place(self) -> None:
        cursor = self._debugger.cursor
        has_branches = bool(cursor.history and len(cursor.history.branches) > 1)
        last = len(cursor.path.steps) - 1 if cursor.path else 0
        branch = cursor.branch.title if cursor.branch and has_branches else ""
        parts = self._debugger.graph_name, branch or (cursor.thread.title if cursor.thread else "")
        self.title.setText(self._debugger.mask.text("  /  ".join(filter(None, parts))))
        self.place.setText(f"Step {cursor.position:,} of {last:,}" if cursor.step else "")
        self.progress.setRange(0, max(last, 1))
        self.progress.setValue(max(cursor.position, 0))
        self.branch_button.setVisible(has_branches)

    def _show_cards(self) -> None:
        run, mask = self._debugger.watched_run, self._debugger.mask
        live = [each for each in run.replies.values() if not each.is_settled] if run and run.is_active else []
        growing = [message_card(each.message, mask) for each in live[-_MOST_LIVE_REPLIES:]]
        growing = growing or self.player.streaming()
        self.column.show_cards(growing or self._cards, is_growing=bool(growing))
        self.play_button.setText("Pause" if self.player.is_playing else "Play")
        self.speed_button.setText(f"{self.player.speed:g}×")
