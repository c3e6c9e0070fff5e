"""Saves the picture of a graph, with every subgraph expanded. Needs no display."""

from collections.abc import Callable
from math import sqrt
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from inspector.layout.nesting import lay_out
from inspector.model.errors import UserError
from inspector.probe.description import Topology
from inspector.ui.canvas.marks import Marks, apply_marks
from inspector.ui.canvas.scene import Scene, layout_request
from inspector.ui.theme import theme

MARGIN = 24
POINTS_PER_INCH = 72
PNG_SCALE, MAX_PNG_SIDE, MAX_PNG_PIXELS = 2, 32_000, 60e6
# PDF readers refuse pages longer than 200 inches.
MAX_PDF_SIDE = 14_400


def export_picture(topology: Topology, path: Path) -> None:
    write = _WRITERS.get(path.suffix.lower())
    if write is None:
        raise UserError(f"Cannot draw to {path}: the name must end in one of {', '.join(_WRITERS)}.")
    if QApplication.instance() is None:
        QApplication(["graph-inspector", "-platform", "offscreen"])
    request = layout_request(topology, frozenset(), "down")
    scene = Scene(request, lay_out(request))
    apply_marks(scene, Marks())

    # Through memory, since Qt's writers report a bad path with a warning or not at all.
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    write(scene, buffer)
    try:
        path.write_bytes(buffer.data().data())
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error


def _page(scene: Scene) -> QRectF:
    return scene.rect.marginsAdded(QMarginsF() + MARGIN)


def _paint(scene: Scene, device: QPaintDevice, scale: float) -> None:
    page = _page(scene)
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.translate(-page.topLeft())
        painter.fillRect(page, QColor(theme.colours.canvas))
        scene.paint(painter, page, toggles=False)


def _write_png(scene: Scene, buffer: QBuffer) -> None:
    width, height = _page(scene).width(), _page(scene).height()
    scale = min(PNG_SCALE, MAX_PNG_SIDE / max(width, height), sqrt(MAX_PNG_PIXELS / (width * height)))
    image = QImage((QSizeF(width, height) * scale).toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor(theme.colours.canvas))
    _paint(scene, image, scale)
    QImageWriter(buffer, b"png").write(image)


def _write_svg(scene: Scene, buffer: QBuffer) -> None:
    size = _page(scene).size()
    svg = QSvgGenerator()
    svg.setOutputDevice(buffer)
    svg.setTitle("Graph")
    svg.setSize(size.toSize())
    svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
    _paint(scene, svg, 1)


def _write_pdf(scene: Scene, buffer: QBuffer) -> None:
    size = _page(scene).size()
    scale = min(1, MAX_PDF_SIDE / max(size.width(), size.height()))
    pdf = QPdfWriter(buffer)
    pdf.setResolution(POINTS_PER_INCH)
    pdf.setPageSize(QPageSize(size * scale, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    _paint(scene, pdf, scale)


_WRITERS: dict[str, Callable[[Scene, QBuffer], None]] = {
    ".svg": _write_svg,
    ".png": _write_png,
    ".pdf": _write_pdf,
}
