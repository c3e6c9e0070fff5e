"""Text from a graph is shown as it is, wherever it appears."""

import html

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QColor, QDesktopServices, QHelpEvent, QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QLabel,
    QMenu,
    QToolTip,
    QWidget,
)

from inspector.ui.panels.details import PANELS

GRAPH = """
    from langchain_core.messages import AIMessage

    State = TypedDict("State", {TEXT: str, "messages": Annotated[list, add_messages]}, total=False)

    def write(state):
        print(TEXT)
        return {TEXT: TEXT, TEXT * 2: 1, "messages": [AIMessage(f"{TEXT} ![]({PICTURE})", name=TEXT)]}

    def ask(state):
        interrupt({"question": TEXT, TEXT: TEXT}, response_schema=Literal["R&D", "<b>no</b>"])
        raise ValueError(TEXT)

    builder = StateGraph(State).add_node(TEXT, write).add_node(TEXT + "?", ask).add_edge(START, TEXT)
    graph = builder.add_conditional_edges(TEXT, lambda state: TEXT, {TEXT: TEXT + "?"}).compile()
"""
MAGENTA = QColor("#ff00ff")


def tooltips(widget):
    yield widget.toolTip()
    if isinstance(widget, QAbstractScrollArea):
        area = widget.viewport()
        for x in range(10, area.width(), 90):
            for y in range(10, min(area.height(), 400), 30):
                place = QPoint(x, y)
                QApplication.sendEvent(area, QHelpEvent(QEvent.Type.ToolTip, place, area.mapToGlobal(place)))
                yield QToolTip.text()


def test_markup_stays_text_and_loads_nothing(user, project, tmp_path, monkeypatch):
    picture = QImage(40, 40, QImage.Format.Format_RGB32)
    picture.fill(MAGENTA)
    picture.save(str(tmp_path / "picture.png"))
    # Relative, since a node's name cannot hold the colon of a drive.
    monkeypatch.chdir(tmp_path)
    text, opened, tips = "<b>R&D</b><img src=picture.png>", [], set()
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)

    def look(window=user.window):
        user.settle()
        # A tooltip is a label too.
        widgets = [each for each in window.findChildren(QWidget) if not each.inherits("QTipLabel")]
        for each in filter(QWidget.isVisible, widgets):
            if isinstance(each, QLabel) and "<b>" in each.text():
                assert each.textFormat() == Qt.TextFormat.PlainText
            if isinstance(each, QAbstractButton):
                assert "R&D" not in each.text()
            if isinstance(each, QMenu):
                captions = " ".join(action.text() for action in each.actions())
                assert "R&&D" in captions and "R&D" not in captions
            tips.update(tooltips(each))
        QToolTip.hideText()
        shown = window.grab().toImage().convertToFormat(picture.format())
        assert bytes(picture.constBits())[:16] not in bytes(shown.constBits())

    user.open(project(f"\n    TEXT, PICTURE = {text!r}, 'picture.png'{GRAPH}"))
    user.type(user.dock.composer.chat, text)
    user.key(Qt.Key.Key_Return)
    user.wait_idle()
    assert text in user.dock.approval.title.text()
    user.act("inbox")
    look()
    user.press("R&&D", user.dock.approval)
    user.wait_idle()
    assert user.dock.run_failure.view.summary.text() == f"ValueError: {text}"
    user.wait(lambda: user.debugger.findings.shown)
    for tab in PANELS:
        user.view.details.show_tab(tab)
        look()
    user.press("New input")
    user.click(user.dock.composer.recall)
    look()
    QApplication.activePopupWidget().close()
    for action in ("fork", "try_node", "compare"):
        user.act(action)
        look()
    user.act("present")
    look(user.view.presenter)
    assert any(html.escape(text) in each for each in tips)
    assert not [each for each in tips if "<b>" in each or "<img" in each] and not opened
