import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from inspector.model.secrets import Mask
from inspector.ui.approvals.card import ApprovalCard
from inspector.ui.approvals.payload import Prose
from inspector.ui.focus import move_focus
from inspector.ui.forms.schema_form import SchemaForm
from inspector.ui.widgets import column


class Window(QWidget):
    def focusNextPrevChild(self, forward):
        return move_focus(self, forward=forward)


class User:
    """Works a card that lies under a canvas, as it does in the window."""

    def __init__(self, qtbot):
        self.qtbot, self.card, self.window, self.sent = (
            qtbot,
            ApprovalCard(lambda _: self.form_taken),
            Window(),
            [],
        )
        self.form_taken = None
        layout = column(QWidget(), self.card)
        layout.setStretch(0, 1)
        self.window.setLayout(layout)
        self.window.resize(700, 500)
        self.card.answered.connect(lambda _, answer: self.sent.append(answer))
        qtbot.addWidget(self.window)
        with qtbot.waitActive(self.window):
            self.window.show()
            self.window.activateWindow()

    def see(self, *interrupts, mask=None, **options):
        self.card.show_interrupts(interrupts, mask or Mask(), **options)
        QApplication.processEvents()

    def find(self, name, within=None):
        return (self.find(within) if within else self.card).findChild(QWidget, name)

    def click(self, name, within=None):
        assert self.find(name, within).isVisible()
        self.qtbot.mouseClick(self.find(name, within), Qt.MouseButton.LeftButton)

    def field(self, name):
        return next(f.fields[name].editor for f in self.card.findChildren(SchemaForm) if name in f.fields)

    def type(self, editor, text):
        editor.setFocus()
        editor.selectAll()
        self.press(Qt.Key.Key_Delete)
        self.qtbot.keyClicks(editor, text)

    def press(self, key=Qt.Key.Key_Return, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(QApplication.focusWidget(), key, modifier)

    @property
    def buttons(self):
        return {each.objectName() for each in self.card.findChildren(QPushButton) if each.isVisible()}

    @property
    def prose(self):
        return [each.text for each in self.card.findChildren(Prose)]


@pytest.fixture
def user(qtbot):
    return User(qtbot)
