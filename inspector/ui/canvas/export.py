"""Saves the picture of a graph, with every subgraph expanded. Needs no display."""

from math import sqrt
from pathlib import Path
from subprocess import PIPE, Popen

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from inspector.layout import worker
from inspector.layout.geometry import Geometry, Request
from inspector.layout.nesting import lay_out
from inspector.model.activity import Activity
from inspector.model.errors import UserError
from inspector.model.mermaid import to_mermaid
from inspector.model.work import Work, finish, in_background
from inspector.probe.description import Topology
from inspector.project.lifeline import NO_CONSOLE
from inspector.stores.whole_file import write_whole
from inspector.ui.canvas.marks import Marks, apply_marks
from inspector.ui.canvas.scene import Scene, layout_request
from inspector.ui.theme import theme

SUFFIXES = (".svg", ".png", ".pdf", ".mmd")
MARGIN = 24
POINTS_PER_INCH = 72
PNG_SCALE, MAX_PNG_SIDE, MAX_PNG_PIXELS = 2, 32_000, 60e6
# PDF readers refuse pages longer than 200 inches.
MAX_PDF_SIDE = 14_400


def export_picture(topology: Topology, path: Path, activity: Activity | None = None) -> None:
    """With an `activity`, it shows the run's path."""
    finish(exporting_picture(topology, path, activity))


def exporting_picture(topology: Topology, path: Path, activity: Activity | None) -> Work[None]:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise UserError(f"Cannot draw to {path}: the name must end in one of {', '.join(SUFFIXES)}.")
    if suffix == ".mmd":
        write_whole(path, to_mermaid(topology, activity).encode(errors="replace"))
        return
    scene = Scene(*(yield from laid_out(topology)))
    apply_marks(scene, Marks(activity or Activity()))
    yield

    # Through memory, since Qt's writers report a bad path with a warning or not at all.
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        image = _image(scene)
        yield from in_background(lambda: image.save(buffer, "png"))  # type: ignore[call-overload]
    else:
        (_write_svg if suffix == ".svg" else _write_pdf)(scene, buffer)
    write_whole(path, bytes(buffer.data().data()))


def laid_out(topology: Topology) -> Work[tuple[Request, Geometry]]:
    # Measuring text needs one.
    if QApplication.instance() is None:
        QApplication(["graph-inspector", "-platform", "offscreen"])
    request = layout_request(topology, frozenset(), "down")
    if not worker.needs_worker(request):
        return request, lay_out(request)
    process = Popen(worker.COMMAND, stdin=PIPE, stdout=PIPE, stderr=PIPE, creationflags=NO_CONSOLE)
    try:
        output, errors = yield from in_background(lambda: process.communicate(worker.encode(request)))
    finally:
        process.kill()
    if process.returncode:
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise UserError(f"The graph could not be laid out: {cause}")
    return request, worker.decode(output)


def _page(scene: Scene) -> QRectF:
    return scene.rect.marginsAdded(QMarginsF() + MARGIN)


def _paint(scene: Scene, device: QPaintDevice, scale: float) -> None:
    page = _page(scene)
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.translate(-page.topLeft())
        painter.fillRect(page, QColor(theme.colours.canvas))
        scene.paint(painter, page, toggles=False)


def _image(scene: Scene) -> QImage:
    width, height = _page(scene).width(), _page(scene).height()
    scale = min(PNG_SCALE, MAX_PNG_SIDE / max(width, height), sqrt(MAX_PNG_PIXELS / (width * height)))
    image = QImage((QSizeF(width, height) * scale).toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor(theme.colours.canvas))
    _paint(scene, image, scale)
    return image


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
