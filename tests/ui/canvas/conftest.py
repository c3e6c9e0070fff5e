import pytest

from inspector.ui.canvas.canvas import Canvas
from tests.support.topologies import SUPPORT_DESK


@pytest.fixture
def canvas(qtbot):
    widget = Canvas()
    qtbot.addWidget(widget, before_close_func=Canvas.shutdown)
    widget.resize(700, 380)
    with qtbot.waitExposed(widget):
        widget.show()
    widget.set_topology(SUPPORT_DESK)
    return widget
