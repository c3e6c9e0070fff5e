"""The conversation at the cursor, with the replies that are streaming."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from inspector.debugger import abilities as can
from inspector.debugger.changes import Change
from inspector.debugger.conversation import Transcript
from inspector.model.rendering import to_text
from inspector.ui.conversation.view import ConversationView
from inspector.ui.link import Link
from inspector.ui.widgets import column, hint


class MessagesPanel(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._transcript = Transcript([])
        self._subject: object = None
        self.view = ConversationView()
        self.view.copy_json_requested.connect(self._copy)
        self.view.edit_requested.connect(self._edit)
        self.view.delete_requested.connect(self._delete)
        self._hint = hint()
        self.setLayout(column(self.view, self._hint))
        self._read_on = QTimer(self, singleShot=True)
        self._read_on.timeout.connect(lambda: link.invalidate(Change.TOKENS))
        link.watch(
            self, Change.CURSOR | Change.TOKENS | Change.MASK | Change.THREADS | Change.GRAPH, self._refresh
        )

    def _refresh(self) -> None:
        debugger = self._debugger
        cursor, description = debugger.cursor, debugger.graphs.description
        self._transcript = debugger.conversation.at(cursor.path, cursor.step, debugger.watched_run)
        messages = self._transcript.messages
        self.view.setVisible(bool(messages))
        self._hint.setVisible(not messages)
        can_chat = description and description.chat_key and cursor.step is None
        self._hint.setText(
            "Send a message to begin."
            if can_chat
            else "No messages here. Models' replies appear as they stream."
        )
        self.view.set_messages(messages, debugger.mask)
        self.view.set_editable(self._transcript.key is not None and can.fork(debugger))
        if self._subject != (subject := (cursor.branch and cursor.branch.row, debugger.runs.current)):
            self._subject = subject
            self.view.scroll_to_end()
        if self._transcript.is_partial:
            self._read_on.start(0)

    def _copy(self, index: int) -> None:
        values = self._transcript.values
        value = (
            values[index]
            if index < len(values)
            else {"type": "ai", "content": self._transcript.messages[index].text}
        )
        QGuiApplication.clipboard().setText(to_text(value, self._debugger.mask))

    def _edit(self, index: int) -> None:
        if index < len(self._transcript.values):
            message = self._transcript.values[index]
            # Of a message that is only words, the words are edited. Any other is edited whole, as JSON.
            is_text = (
                isinstance(message, dict)
                and isinstance(message.get("content"), str)
                and not message.get("tool_calls")
            )
            self._link.edit_requested.emit((self._transcript.key, index, *(["content"] if is_text else [])))

    def _delete(self, index: int) -> None:
        if index < len(self._transcript.values):
            self._link.removal_requested.emit((self._transcript.key, index))
