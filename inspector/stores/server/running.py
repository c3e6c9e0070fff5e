"""One run on a server: starts it, and says how it ended."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from inspector.model.errors import UserError
from inspector.model.history import Interrupt
from inspector.probe.description import Failure
from inspector.probe.protocol import Refused, Reply, Run, RunEnded, RunStarted
from inspector.stores.server.catalog import Catalog
from inspector.stores.server.connection import Connection
from inspector.stores.server.following import Control, Follower
from inspector.stores.server.forking import Fork, ForkPlan, plan_fork
from inspector.stores.server.mirror import Mirror
from inspector.stores.server.records import failure_of
from inspector.stores.server.requests import answered_interrupts, check_thread, revival, run_options
from inspector.stores.server.timeline import Timeline

_ENDINGS = {"success": RunEnded("finished"), "interrupted": RunEnded("stopped", "user")}


class RemoteRun:
    def __init__(self, connection: Connection, catalog: Catalog, mirror: Mirror, control: Control) -> None:
        self._connection = connection
        self._catalog = catalog
        self._mirror = mirror
        self._control = control
        self._has_written = False
        self._has_started = False
        self._run = ""

    def start(self, graph: str, request: Run) -> Reply:
        try:
            return self._start(graph, request)
        except UserError as error:
            if not self._has_written:
                raise
            return self._failed(error)

    def join(self) -> Reply:
        self._mirror.sync(force=True)
        active = [run for run in self._mirror.runs.values() if run.is_active]
        if not self._mirror.record:
            return Refused(Failure("The server no longer has that thread."))
        try:
            self._announce()
            if active:
                self._follow(min(active, key=lambda run: run.created).id, None)
        except UserError as error:
            return self._failed(error)
        return self._ending()

    def _start(self, graph: str, request: Run) -> Reply:
        served = self._catalog.get(graph)
        options = run_options(request, served.description.topology)
        with self._mirror.lock:
            timeline = self._mirror.sync(force=True)
            check_thread(self._mirror, timeline, graph, request)
            point = request.fork or revival(timeline, request)
            asked = answered_interrupts(timeline, request, on_fork=point is not None)
            if point:
                first = self._fork(plan_fork(timeline, point, served))
            else:
                self._create_thread(graph, request)
                answers = {each.id: answer.value for each, answer in zip(asked, request.answers, strict=True)}
                first = {"command": answers and {"resume": answers}}
            run = self._create(graph, options | first | {"input": request.input and request.input.value})
            self._mirror.sync(force=True)
        self._announce()
        self._follow(run, request.limit)
        if point and asked and (again := self._asked_again(timeline, asked, request)):
            self._follow(self._create(graph, options | {"command": {"resume": again}}), request.limit)
        elif point and asked and (end := self._ending()).status in ("finished", "paused"):
            return replace(end, failure=Failure("The node did not ask again, so the answer was not given."))
        return self._ending()

    def _create_thread(self, graph: str, request: Run) -> None:
        if not self._mirror.record:
            with self._connection.client() as client:
                metadata = {"title": request.title} if request.title else None
                client.threads.create(thread_id=request.thread, graph_id=graph, metadata=metadata)

    def _fork(self, plan: ForkPlan) -> dict[str, Any]:
        fork = Fork(self._connection, self._mirror, plan)
        try:
            note, update = fork.write()
        finally:
            self._has_written = bool(fork.written)
        return {"metadata": note.as_metadata(), "command": update and {"update": update}}

    def _create(self, graph: str, options: dict[str, Any]) -> str:
        # The thread's own assistant has the settings that its application runs with.
        own = self._mirror.record.get("metadata", {}).get("assistant_id")
        assistant = own or self._catalog.assistant(graph)
        with self._connection.client() as client:
            run = client.runs.create(self._mirror.id, assistant, **options)["run_id"]
        self._has_written = True
        return run

    def _asked_again(self, before: Timeline, asked: list[Interrupt], request: Run) -> dict[str, Any]:
        """Resuming the original would use its old answer. A copy asks again, under new ids."""
        after = self._timeline
        paths = {task.id: task.path for task in (*before.tasks.values(), *after.tasks.values())}
        answers = {
            (each.checkpoint, paths[each.task]): answer.value
            for each, answer in zip(asked, request.answers, strict=True)
        }
        waiting = (
            each for each in after.interrupts if each.branch == after.current and each.status == "waiting"
        )
        places = ((each.id, (each.checkpoint, paths[each.task])) for each in waiting)
        found = {interrupt: answers[place] for interrupt, place in places if place in answers}
        return {} if self._control.stopping.is_set() else found

    @property
    def _timeline(self) -> Timeline:
        return self._mirror.timeline or Timeline()

    def _announce(self) -> None:
        self._has_started = True
        self._control.send(RunStarted(self._timeline.current))

    def _follow(self, run: str, limit: int | None) -> None:
        self._run = run
        Follower(self._connection, self._mirror, run, self._control, limit).follow()

    def _ending(self) -> RunEnded:
        branch = self._timeline.branches.get(self._timeline.current)
        if branch is None:
            return RunEnded("failed", failure=Failure("The thread was deleted from the server."))
        if branch.status == "running":
            # A run that was queued behind this one has begun.
            run = self._mirror.runs.get(self._run)
            return _ENDINGS.get(
                run.status if run else "interrupted", RunEnded("failed", "", failure_of(None))
            )
        return RunEnded(branch.status, branch.reason, branch.failure)

    def _failed(self, error: UserError) -> RunEnded:
        if not self._has_started:
            with suppress(UserError):
                self._mirror.sync(force=True)
            if self._timeline.branches:
                self._announce()
        return RunEnded("failed", failure=Failure(str(error)))
