"""The next run's context, configurable values and limits."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QSpinBox, QStackedWidget

from inspector.debugger.run_records import RememberedSettings
from inspector.model.errors import UserError
from inspector.probe.protocol import RunSettings
from inspector.ui.dock.requested_card import RequestedCard
from inspector.ui.forms.value_editor import ValueEditor
from inspector.ui.link import Link
from inspector.ui.switch import Switch
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, label, row

_EDITOR_HEIGHT = 126
_HIGHEST_LIMIT = 10_000_000
_PAGES = ("Context", "Configurable")
_OBJECT = {"type": "object"}


class SettingsCard(RequestedCard):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.editors: list[ValueEditor] = []
        self._pages = QStackedWidget()
        self._pages.setFixedHeight(_EDITOR_HEIGHT)
        self._tabs = Switch(_PAGES, font())
        self._tabs.chosen.connect(lambda name: self._show_page(_PAGES.index(name)))
        self.as_json = button("JSON", self._switch_mode, "quiet")
        self.as_json.setCheckable(True)
        self._note = ElidedLabel(look="warning", face=font(SMALL))
        self.limit = QSpinBox(minimum=1, maximum=_HIGHEST_LIMIT)
        self.limit.setAccessibleName("Step limit")
        self.stream = QCheckBox("Stream tokens")
        self.apply = button("Apply", self._apply, "primary")
        limits = row(label("Stop after"), self.limit, label("steps"))
        self.setLayout(
            column(
                row(self._tabs, self._note, STRETCH, self.as_json, gap=2),
                self._pages,
                row(
                    limits,
                    self.stream,
                    STRETCH,
                    row(button("Cancel", self.closed.emit), self.apply),
                    gap=PADDING + GAP,
                ),
                margins=(PADDING - 4, GAP, PADDING - 4, PADDING - 4),
            )
        )

    def begin(self) -> None:
        debugger = self._debugger
        description, remembered = debugger.graphs.description, debugger.runs.settings
        for editor in self.editors:
            self._pages.removeWidget(editor)
            editor.deleteLater()
        schemas = (description and description.context_schema) or _OBJECT, _OBJECT
        self.editors = [ValueEditor(schema, enforce_required=False) for schema in schemas]
        for editor, values in zip(
            self.editors, (remembered.settings.context, remembered.settings.configurable), strict=True
        ):
            editor.set_value(values)
            editor.submitted.connect(self._apply)
            self._pages.addWidget(editor)
        self.editors[1].json.set_placeholder('Values for config["configurable"], such as {"user_id": "u1"}')
        missing = ", ".join(str(path[-1]) for path in remembered.missing)
        self._note.setText(f"  Enter {missing} again: it was not saved." if missing else "")
        self.limit.setValue(debugger.preferences.step_limit)
        self.stream.setChecked(debugger.preferences.stream_tokens)
        self._show_page(0)

    def _show_page(self, index: int) -> None:
        self._tabs.set_current(_PAGES[index])
        self._pages.setCurrentIndex(index)
        self.setFocusProxy(self.editors[index])
        self.as_json.setVisible(self.editors[index].has_form)
        self.as_json.setChecked(self.editors[index].mode == "json")

    def _switch_mode(self) -> None:
        self.editors[self._pages.currentIndex()].set_mode("json" if self.as_json.isChecked() else "form")
        self._show_page(self._pages.currentIndex())

    def _apply(self) -> None:
        values = []
        for index, editor in enumerate(self.editors):
            try:
                values.append(editor.value())
            except UserError:
                self._show_page(index)
                return
        self._debugger.runs.use_settings(RememberedSettings(RunSettings(*values)))
        for name, value in (("step_limit", self.limit.value()), ("stream_tokens", self.stream.isChecked())):
            self._link.attempt(partial(self._debugger.preferences.set, name, value))
        self.closed.emit()
