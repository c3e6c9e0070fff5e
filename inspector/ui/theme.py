"""Every colour, font and spacing of the window, in a light and a dark form."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from inspector.project.bundled import RESOURCES

GAP = 8
PADDING = 16
RADIUS = 8
# Of a one-line field, and of the buttons beside it.
LINE_HEIGHT = 30

SMALL, BODY, LARGE, HEADLINE = 12, 13, 15, 26


@dataclass(frozen=True)
class Colours:
    panel: str
    canvas: str
    raised: str
    hover: str
    border: str
    strong_border: str
    text: str
    muted: str
    faint: str
    ink: str
    accent: str
    accent_hover: str
    accent_soft: str
    on_accent: str
    success: str
    success_soft: str
    warning: str
    warning_soft: str
    danger: str
    danger_soft: str
    nodes: tuple[str, ...]


LIGHT = Colours(
    panel="#ffffff",
    canvas="#f5f6f8",
    raised="#ffffff",
    hover="#f0f2f5",
    border="#e2e5ea",
    strong_border="#bcc4d0",
    text="#1a2130",
    muted="#626c7e",
    faint="#9aa3b2",
    ink="#46526a",
    accent="#3362e8",
    accent_hover="#2852cc",
    accent_soft="#e9effd",
    on_accent="#ffffff",
    success="#1a8a55",
    success_soft="#e6f5ed",
    warning="#b86e00",
    warning_soft="#faf1e2",
    danger="#d23434",
    danger_soft="#fcebeb",
    nodes=(
        "#7a5ad4",
        "#1a88ad",
        "#bf4f96",
        "#5d8c28",
        "#c46a1c",
        "#4668d8",
        "#14907f",
        "#a3644f",
        "#9a4fc4",
        "#8c7c10",
    ),
)

DARK = Colours(
    panel="#191d26",
    canvas="#12151c",
    raised="#222733",
    hover="#272d3a",
    border="#2c3341",
    strong_border="#4a5468",
    text="#e6e9f0",
    muted="#9aa4b7",
    faint="#667085",
    ink="#b4bed2",
    accent="#6c93ff",
    accent_hover="#88a7ff",
    accent_soft="#222d4b",
    on_accent="#0d1220",
    success="#4cc78b",
    success_soft="#17302a",
    warning="#eba83e",
    warning_soft="#352b1a",
    danger="#f47777",
    danger_soft="#3a2026",
    nodes=(
        "#ab92f5",
        "#55bde0",
        "#ec8ac6",
        "#98c95c",
        "#f0a05c",
        "#8aa4fa",
        "#4fcab7",
        "#d9a08b",
        "#cf8ff2",
        "#cfc04f",
    ),
)


@cache
def _family(monospace: bool) -> str:
    wanted = ("JetBrains Mono", "SF Mono", "Cascadia Mono", "Consolas") if monospace else ("Inter",)
    system = QFontDatabase.SystemFont.FixedFont if monospace else QFontDatabase.SystemFont.GeneralFont
    return next(filter(QFontDatabase.hasFamily, wanted), QFontDatabase.systemFont(system).family())


@cache
def font(size: int = BODY, *, bold: bool = False, monospace: bool = False) -> QFont:
    """A shared font of `size` pixels: copy it before changing it."""
    result = QFont(_family(monospace))
    result.setPixelSize(size)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    if monospace:
        result.setStyleHint(QFont.StyleHint.Monospace)
        # Ligatures would show users' `!=` or `->` as other characters.
        result.setFeature(QFont.Tag("calt"), 0)
    return result


def tint(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


class Theme(QObject):
    """Widgets that paint read `colours` as they paint; those that cache listen to `changed`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self._node_slots: dict[str, int] = {}

    @property
    def is_dark(self) -> bool:
        return self.colours is DARK

    def assign_node_colours(self, node_ids: Iterable[str]) -> None:
        """Start over in the order given, so that a graph has the same colours each time."""
        self._node_slots = {node: slot for slot, node in enumerate(node_ids)}

    def node_colour(self, node_id: str) -> QColor:
        """A node's one colour. Starts, ends and writers that are not nodes ("") are grey."""
        if not node_id or node_id.endswith(("__start__", "__end__")):
            return QColor(self.colours.muted)
        slot = self._node_slots.setdefault(node_id, len(self._node_slots))
        return QColor(self.colours.nodes[slot % len(self.colours.nodes)])

    def apply(self, *, dark: bool, window: QWidget | None = None) -> None:
        """Styles `window` and all that it owns, or else the application.

        Under an application's style sheet, widgets take three times as long to build: Qt styles them
        again each time that they or their parents are put into a layout.
        """
        self.colours = DARK if dark else LIGHT
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        if app.font() != font():
            app.setStyle("Fusion")
            app.setFont(font())
        app.setPalette(self._palette())
        sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
        icons = (RESOURCES / "icons").as_posix()
        (window or app).setStyleSheet(sheet.substitute(asdict(self.colours), icons=icons))
        self.changed.emit()

    def _palette(self) -> QPalette:
        role, colours = QPalette.ColorRole, self.colours
        palette = QPalette(QColor(colours.raised), QColor(colours.panel))
        for roles, colour in (
            ((role.Window, role.Base), colours.panel),
            ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), colours.text),
            ((role.Highlight, role.Link, role.Accent), colours.accent),
            ((role.HighlightedText,), colours.on_accent),
            ((role.PlaceholderText,), colours.faint),
            ((role.AlternateBase,), colours.canvas),
            ((role.ToolTipBase,), colours.raised),
        ):
            for each in roles:
                palette.setColor(each, QColor(colour))
        for each in (role.WindowText, role.Text, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
        return palette


theme = Theme()
