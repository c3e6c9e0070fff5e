"""Tells what came of things that the user cannot see: an answer in the inbox, and a saved file."""

from functools import partial

from inspector.debugger import abilities as can
from inspector.debugger.changes import Change
from inspector.debugger.live_run import LiveRun
from inspector.model.history import ThreadSummary
from inspector.ui.link import Link

_ENDS = {"finished": "has finished", "paused": "is waiting again", "stopped": "has stopped"}


class Receipts:
    def __init__(self, link: Link) -> None:
        self._link, self._debugger = link, link.debugger
        self._answered: dict[LiveRun, tuple[ThreadSummary, str]] = {}
        self._reloads = 0
        link.watch(None, Change.THREADS, self._tell_of_answers)
        link.watch(None, Change.GRAPH, self._tell_of_reload)

    def follow(self, run: LiveRun, answer: str) -> None:
        """`run` has the answer to an interrupt of the cursor's thread."""
        if thread := self._debugger.cursor.thread:
            self._answered[run] = thread, answer

    def _tell_of_answers(self) -> None:
        for run in [each for each in self._answered if not each.is_active]:
            thread, answer = self._answered.pop(run)
            show = partial(self._debugger.open_thread, thread, run.branch)
            failure = run.refusal or (run.end and run.end.failure)
            if run is self._debugger.runs.current:
                # The window shows how it ended, and an earlier receipt would be taken for this one's.
                self._link.inform("")
            elif failure:
                text = f"“{thread.title}” failed. Your answer: {answer}. {failure.summary}"
                self._link.alert.emit(self._debugger.mask.text(text), partial(self._link.attempt, show))
            elif run.end:
                text = f"“{thread.title}” {_ENDS[run.end.status]}. Your answer: {answer}"
                self._link.inform(text, "Open", show)

    def _tell_of_reload(self) -> None:
        code, graph = self._debugger.code, self._debugger.graphs.current
        if code and graph and not graph.is_loading and code.reloads != self._reloads:
            self._reloads = code.reloads
            if not graph.failure:
                has_turn = can.fork(self._debugger) and not self._debugger.attached.holds_cursor
                text = "Reloaded. The steps shown ran with the earlier code." if has_turn else "Reloaded."
                self._link.inform(text, "Replay the turn", self._link.replay_turn if has_turn else None)
