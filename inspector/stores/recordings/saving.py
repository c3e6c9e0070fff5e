"""Copies a thread out of any history."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from inspector.model.history import Branch, Call, ThreadSummary
from inspector.model.secrets import Mask
from inspector.model.thread_history import ThreadHistory
from inspector.model.work import Work, in_background
from inspector.probe.description import GraphDescription, Topology
from inspector.stores.history import History
from inspector.stores.recordings.container import pack
from inspector.stores.recordings.document import Document, SavedCode, SavedStep, SavedTask
from inspector.stores.recordings.masking import masked, secrets_in_source
from inspector.stores.recordings.records import Json, dump
from inspector.stores.recordings.value_table import TableWriter
from inspector.stores.whole_file import write_whole

Summary = TypeVar("Summary", ThreadSummary, Branch)


def write_content(content: Json, path: Path) -> Work[None]:
    write_whole(path, (yield from in_background(lambda: pack(content))))


def content_of(
    store: History,
    history: ThreadHistory,
    thread: ThreadSummary,
    description: GraphDescription | None,
    notes: Mapping[str, str],
    mask: Mask,
) -> Work[Json]:
    """A recording's JSON, of the thread as it is when the work starts. Even revealed secrets are masked."""
    branches = tuple(_at_rest(history.branches[row]) for row in sorted(history.branches))
    interrupts = tuple(history.interrupts)
    # The summary that was opened may be older than the runs since. A store does not know the graph's name.
    thread = replace(next(iter(store.threads(thread.graph, thread_id=thread.id)), thread), graph=thread.graph)
    steps, tasks = history.all_steps(), history.all_tasks()
    calls = sorted(call for some in history.calls.values() for call in some)

    table = TableWriter()
    saved_steps, saved_tasks, saved_calls = [], [], []
    for step in steps:
        # With the input that it has yet to apply, which a history hides from a step that is next to do so.
        state = store.state(step._replace(next=()))
        places = {key: table.add(value, key) for key, value in state.items()}
        saved_steps.append(SavedStep(step, places, store.sizes(step)))
        yield
    for task in tasks:
        writes = tuple((key, table.add(value, key)) for key, value in store.writes(task))
        saved_tasks.append(SavedTask(task, task.is_uncertain, writes))
        yield
    for call in calls:
        saved_calls.append(_with_places(call, store, table))
        yield
    codes = _codes(store, {step.run for step in steps} | {task.run for task in tasks})
    texts = {digest: store.text(digest) for each in codes for digest in each.code.files.values()}
    recorded = codes[-1].code.description if codes else GraphDescription(thread.graph, Topology())
    document = Document(
        _at_rest(thread),
        store.has_journal,
        description or recorded,
        branches,
        tuple(saved_steps),
        tuple(saved_tasks),
        tuple(saved_calls),
        interrupts,
        codes,
        texts,
        dict(notes),
    )
    return (yield from in_background(lambda: _as_json(document, table, mask)))


def _as_json(document: Document, table: TableWriter, mask: Mask) -> Json:
    content = {**dump(document, Document, table.add), "values": table.entries}
    found = table.secrets.union(*map(secrets_in_source, document.texts.values()))
    return masked(content, Mask(mask.known).knowing(found))


def _at_rest(record: Summary) -> Summary:
    """A run does not go on in its recording."""
    return replace(record, status="stopped", reason="") if record.status == "running" else record


def _with_places(call: Call, store: History, table: TableWriter) -> Call:
    given, returned = (
        None if each is None else table.add(store.call_value(each)) for each in (call.input, call.output)
    )
    return call._replace(input=given, output=returned)


def _codes(store: History, runs: set[int]) -> tuple[SavedCode, ...]:
    """A history gives the same object for all the runs of one code."""
    known = {run: code for run in sorted(runs) if (code := store.code(run))}
    alike: defaultdict[int, list[int]] = defaultdict(list)
    for run, code in known.items():
        alike[id(code)].append(run)
    return tuple(SavedCode(tuple(some), known[some[0]]) for some in sorted(alike.values(), key=max))
