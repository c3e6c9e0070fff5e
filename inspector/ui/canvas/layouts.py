"""Gets layouts without stalling the window. Only the latest request is answered."""

from PySide6.QtCore import QObject, QProcess, Signal

from inspector.layout import worker
from inspector.layout.cache import LayoutCache
from inspector.layout.geometry import Geometry, Request
from inspector.layout.nesting import lay_out


class Layouts(QObject):
    # The request and its geometry; at once, for a small or a recent graph.
    ready = Signal(object, object)
    started = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._cache = LayoutCache()
        self._job: tuple[Request, QProcess] | None = None

    def request(self, request: Request) -> None:
        self.cancel()
        if geometry := self._cache.get(request):
            self.ready.emit(request, geometry)
        elif worker.needs_worker(request):
            self._start_worker(request)
        else:
            self._deliver(request, lay_out(request))

    def cancel(self) -> None:
        if self._job:
            _, process = self._job
            self._job = None
            process.blockSignals(True)
            process.kill()
            process.waitForFinished()
            process.deleteLater()

    def _start_worker(self, request: Request) -> None:
        process = QProcess(self)
        self._job = request, process
        process.finished.connect(self._finished)
        process.errorOccurred.connect(self._finished)
        self.started.emit()
        process.start(worker.COMMAND[0], worker.COMMAND[1:])
        if self._job:
            process.write(worker.encode(request))
            process.closeWriteChannel()

    def _finished(self) -> None:
        assert self._job
        request, process = self._job
        output, errors = process.readAllStandardOutput().data(), process.readAllStandardError().toStdString()
        succeeded = (
            output and process.exitStatus() == QProcess.ExitStatus.NormalExit and not process.exitCode()
        )
        cause = errors.strip().rpartition("\n")[2] or process.errorString()
        self.cancel()
        if succeeded:
            self._deliver(request, worker.decode(output))
        else:
            self.failed.emit(cause)

    def _deliver(self, request: Request, geometry: Geometry) -> None:
        self._cache.put(request, geometry)
        self.ready.emit(request, geometry)
