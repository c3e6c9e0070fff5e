"""Drives the real window the way a user does."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QDialog, QPushButton

from inspector.ui.main_window import MainWindow

PATIENCE_MS = 30_000


class User:
    def __init__(self, qtbot, size=(1400, 900)):
        self.qtbot = qtbot
        self.size = size
        self.window = None
        self.start()

    def start(self):
        self.window = MainWindow()
        self.window.show_welcome()
        self.window.resize(*self.size)
        self.window.show()
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def quit(self):
        self.window.close()
        self.window.deleteLater()
        # If Python collects the window's wrappers before Qt has deleted it, PySide frees them twice.
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def restart(self):
        self.quit()
        self.start()

    @property
    def view(self):
        return self.window.project

    @property
    def debugger(self):
        return self.view.debugger

    @property
    def dock(self):
        return self.view.dock

    @property
    def status(self):
        return self.view.top_bar.status.text

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)
        self.settle()

    def settle(self):
        QApplication.processEvents()
        if self.view:
            self.view.link.flush()
        QApplication.processEvents()

    def wait_loaded(self):
        self.wait(lambda: self.view and not self.debugger.graphs.current.is_loading)

    def wait_idle(self):
        self.wait(lambda: not self.debugger.runs.active)

    def open(self, target, graph=None):
        self.window.open(str(target), graph)
        self.wait_loaded()

    def click(self, widget, point=None):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point or widget.rect().center())
        self.settle()

    def button(self, text, within=None):
        shown = [each for each in (within or self.window).findChildren(QPushButton) if each.isVisible()]
        return next(each for each in shown if text in (each.text(), each.objectName()))

    def press(self, text, within=None):
        self.click(self.button(text, within))

    def key(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(QApplication.focusWidget() or self.window, key, modifier)
        self.settle()

    def type(self, widget, text):
        """Replaces what the field holds."""
        widget.setFocus()
        self.qtbot.keyClick(widget, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        self.qtbot.keyClicks(widget, text)
        self.settle()

    def act(self, name):
        action = self.window.menus.actions[name]
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def say(self, text):
        self.type(self.dock.composer.chat, text)
        self.qtbot.keyClick(self.dock.composer.chat, Qt.Key.Key_Return)

    def send_json(self, text):
        self.press("JSON", self.dock.composer)
        self.type(self.dock.composer.editor.json.edit, text)
        self.click(self.dock.composer.send_button)

    def run_json(self, text):
        self.send_json(text)
        self.wait_idle()

    def dialog(self, kind=QDialog):
        [shown] = [each for each in self.window.findChildren(kind) if each.isVisible()]
        return shown

    def click_step(self, title, branch=None):
        cursor, timeline = self.debugger.cursor, self.view.history.timeline
        branch = branch or cursor.branch.row
        position = self.titles(branch).index(title)
        self.click(timeline.viewport(), timeline.step_centre(branch, position))

    def click_node(self, node):
        canvas = self.view.canvas_panel.canvas
        self.click(canvas.view.viewport(), canvas.node_centre(node))

    def click_row(self, rows, index):
        self.click(rows.viewport(), rows.rect_of(index).center())

    def click_tab(self, name):
        details = self.view.details
        is_log = name in details.logs.names
        self.click(details.strip.tabs["Logs" if is_log else name])
        if is_log:
            self.press(name, details.logs)

    def titles(self, branch=None):
        cursor = self.debugger.cursor
        path = cursor.history.path(branch or cursor.branch.row)
        return [path.title(position) for position in range(len(path.steps))]

    def shown_value(self, *path):
        self.click_tab("State")
        return self.view.details.state.tree.value_at(path)

    def shown_messages(self):
        self.click_tab("Messages")
        return self.view.details.messages.view.messages
