"""Decodes the images that messages hold, off the main thread."""

from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QBuffer, QByteArray, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QImageReader

# No SVG: it can refer to files.
_FORMATS = {b"png", b"jpeg", b"gif", b"webp", b"bmp"}
_MAX_SIDE, _MAX_PIXELS = 16_384, 50_000_000
_KEPT_SIZE = QSize(800, 600)
_KEPT = 64
_POLL_MS = 15


class Pictures(QObject):
    decoded = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = ThreadPoolExecutor(1, "pictures")
        self._jobs: dict[str, Future[QImage | str]] = {}
        # Polling spares the worker from signalling an object that may be gone by then.
        self._poll = QTimer(self, singleShot=True, interval=_POLL_MS)
        self._poll.timeout.connect(self.decoded)

    def get(self, base64: str) -> QImage | str:
        """The image, or what to say in its place. Until it is ready, `decoded` says when to ask again."""
        job = self._jobs.pop(base64) if base64 in self._jobs else self._worker.submit(_decode, base64)
        self._jobs[base64] = job
        if len(self._jobs) > _KEPT:
            self._jobs.pop(next(iter(self._jobs))).cancel()
        if job.done():
            return job.result()
        self._poll.start()
        return "Loading the image…"


def _decode(base64: str) -> QImage | str:
    buffer = QBuffer()
    buffer.setData(QByteArray.fromBase64(base64.encode("ascii", "ignore")))
    reader = QImageReader(buffer)
    reader.setAutoTransform(True)
    if bytes(reader.format().data()) not in _FORMATS:
        return "An image in a format that cannot be shown"
    size = reader.size()
    if max(size.width(), size.height()) > _MAX_SIDE or size.width() * size.height() > _MAX_PIXELS:
        return f"An image too large to show ({size.width():,} × {size.height():,})"
    if size.boundedTo(_KEPT_SIZE) != size:
        fitted = size.scaled(_KEPT_SIZE, Qt.AspectRatioMode.KeepAspectRatio)
        reader.setScaledSize(fitted.expandedTo(QSize(1, 1)))
    image = reader.read()
    return "A damaged image" if image.isNull() else image
