"""Under the threads: where the code runs, and which store is open."""

from PySide6.QtWidgets import QWidget

from inspector.debugger.changes import Change
from inspector.ui.link import Link
from inspector.ui.theme import GAP, SMALL, font
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, label, plain_tooltip, row


class Footer(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self.problem = label(look="danger", face=font(SMALL), wrap=True)
        self.interpreter, self._version, self.store, self.reloading = (
            ElidedLabel(look="muted", face=font(SMALL)) for _ in range(4)
        )
        self._environment = button(
            "Environment", link.environment_requested.emit, "link", "Choose the interpreter and variables"
        )
        self.store_button = button("", self._change_store, "link")
        for each in (self._environment, self.store_button):
            each.setFont(font(SMALL))
        self.setLayout(
            column(
                self.problem,
                row(self.store, STRETCH, self.store_button),
                row(self._version, STRETCH, self._environment, gap=0),
                self.interpreter,
                self.reloading,
                margins=(GAP + 2, 0, 0, 0),
                gap=0,
            )
        )
        link.watch(self, Change.GRAPH | Change.THREADS | Change.PREFERENCES, self._refresh)

    def _change_store(self) -> None:
        attached = self._debugger.attached
        self._link.attempt(lambda: attached.open(None if attached.store else attached.offer))

    def _refresh(self) -> None:
        debugger = self._debugger
        code, outside, offer = debugger.code, debugger.catalogue.outside, debugger.attached.offer
        self.problem.setText(debugger.catalogue.problem or "")
        self.store.setText(outside.name if outside else "It has a store" if offer else "")
        self.store.setToolTip(
            plain_tooltip(outside.target if outside else "The graph's own checkpointer points to one.")
        )
        self.store_button.setText("Close" if outside else "Show its threads")
        self.store_button.setVisible(code is not None and bool(outside or offer))
        self._environment.setVisible(code is not None)
        if code:
            loaded, interpreter = code.loaded, code.interpreter
            self._version.setText(
                f"LangGraph {loaded.description.langgraph_version}" if loaded else "LangGraph"
            )
            self.interpreter.setText(f"Python: {interpreter.origin}" if interpreter else "No interpreter")
            self.interpreter.setToolTip(plain_tooltip(str(interpreter.path) if interpreter else ""))
            self.reloading.setText("" if code.reloads_on_save else "Reload on save is off")
            reason = "Importing this graph calls a model or the network. Reload it from the menu."
            self.reloading.setToolTip(plain_tooltip(reason if loaded and loaded.calls_out else ""))
        for each in (self.problem, self.store, self._version, self.interpreter, self.reloading):
            each.setVisible(bool(each.text()))
