"""The steps to try, shown while a bundled sample is open."""

from functools import partial

from PySide6.QtWidgets import QFrame

from inspector.debugger.changes import Change
from inspector.debugger.live_run import LiveRun
from inspector.model.inputs import example_inputs
from inspector.project.gallery import Sample, sample_at
from inspector.ui.link import Link
from inspector.ui.theme import GAP, PADDING
from inspector.ui.widgets import STRETCH, button, column, heading, label, row


class LessonNote(QFrame):
    """It shows and hides itself. Dismissing it holds for that sample until the project is closed."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._sample: Sample | None = None
        self._step = 0
        self._dismissed: set[Sample | None] = set()
        # A pitfall's two threads have the same input, so each gets a title once it exists.
        self._untitled: list[tuple[LiveRun, str]] = []
        self.setProperty("look", "bar")
        self.text, self._heading = label(wrap=True), heading("")
        self._back = button("Back", lambda: self._turn_to(self._step - 1), "quiet")
        self._next = button("Next", lambda: self._turn_to(self._step + 1), "quiet")
        self._example = button("Run the example", self._run, "link", "In a new thread")
        self._forms = [
            button(f"Run {form}", partial(self._run, form), "link", "In a new thread")
            for form in ("broken", "fixed")
        ]
        dismiss = button("Hide", self._dismiss, "quiet")
        header = row(
            self._heading,
            row(self._back, self._next, gap=0),
            STRETCH,
            row(self._example, *self._forms, gap=PADDING),
            dismiss,
        )
        self.setLayout(column(header, self.text, margins=(PADDING, GAP // 2, GAP, GAP), gap=0))
        self.hide()
        link.watch(None, Change.GRAPH, self._refresh)
        link.watch(None, Change.THREADS, self._title_threads)

    def _refresh(self) -> None:
        graph = self._debugger.graphs.current
        sample = sample_at(self._debugger.graphs.project.root, self._debugger.graph_name)
        if sample != self._sample:
            self._sample, self._step = sample, 0
        self.setVisible(sample is not None and sample not in self._dismissed)
        if not (sample and graph):
            return
        command = sample.install_command
        advice = f"This sample needs {sample.extra}. In Graph Inspector's checkout, run {command}"
        steps = [advice] if command else sample.steps
        self._heading.setText(f"TRY THIS · {self._step + 1} OF {len(steps)}")
        self.text.setText(steps[self._step])
        self._back.setEnabled(self._step > 0)
        self._next.setEnabled(self._step < len(steps) - 1)
        for each in (self._example, *self._forms):
            each.setVisible((each in self._forms) == bool(sample.finding))
            each.setEnabled(bool(graph.description and not graph.failure))

    def _turn_to(self, step: int) -> None:
        self._step = step
        self._refresh()

    def _dismiss(self) -> None:
        self._dismissed.add(self._sample)
        self._refresh()

    def _run(self, form: str = "") -> None:
        debugger, runs = self._debugger, self._debugger.runs

        def start() -> None:
            assert debugger.graphs.description is not None
            debugger.open_thread(None)
            if form:
                runs.use_settings(runs.settings.updated({"fixed": form == "fixed"}, {}))
            run = runs.send_input(example_inputs(debugger.graphs.description)[0])
            if form:
                self._untitled.append((run, form.capitalize()))

        if self._link.attempt(start) and self._sample:
            last = len(self._sample.steps) - 1
            was_asked_for = f"run {form or 'the example'}" in self.text.text().lower()
            self._turn_to(last if form == "fixed" else min(self._step + was_asked_for, last))

    def _title_threads(self) -> None:
        for run, title in [each for each in self._untitled if each[0].branch is not None]:
            self._untitled.remove((run, title))
            for thread in self._debugger.workspace.threads(run.graph, thread_id=run.thread):
                self._debugger.rename_thread(thread, title)
