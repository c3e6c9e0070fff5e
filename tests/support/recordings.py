"""Saves what a debugger shows, and reads all that a history holds."""

import gzip
import json
from pathlib import Path

from inspector.debugger.reading import keys_at
from inspector.model.thread_history import ThreadHistory
from inspector.model.work import finish
from inspector.stores.recordings.recording import open_recording
from inspector.stores.recordings.saving import content_of
from inspector.stores.recordings.saving import write_content as write_recording

# Every later release must open it, so it is never made again.
VERSION_1 = Path(__file__).parents[1] / "stores" / "recordings" / "support_desk-1.graphrec"


def save_recording(store, history, thread, description, notes, mask, path):
    finish(write_recording(finish(content_of(store, history, thread, description, notes, mask)), path))


def record(debugger, path, notes=None):
    cursor = debugger.cursor
    given = cursor.history, cursor.thread, debugger.graphs.description, notes or {}, debugger.mask
    save_recording(debugger.store, *given, path)
    return open_recording(path)


def history_of(store, thread):
    history = ThreadHistory(thread.row)
    store.refresh(history)
    return history


def content_in(path):
    return json.loads(gzip.decompress(path.read_bytes().partition(b"\n")[2]))


def write_content(path, content):
    path.write_bytes(b"Graph Inspector recording 1\n" + gzip.compress(json.dumps(content).encode()))
    return path


def typed(value):
    """Equal only for values whose types and tags are equal too."""
    tag = type(value).__name__, getattr(value, "type_name", None)
    if isinstance(value, dict):
        return tag, [(typed(key), typed(item)) for key, item in value.items()]
    return tag, list(map(typed, value)) if isinstance(value, list | tuple) else repr(value)


def everything(store, thread):
    history = history_of(store, thread)
    found = {"branches": history.branches, "interrupts": history.interrupts, "moves": set(history.moves)}
    for branch in history.branches:
        path = history.path(branch)
        found[branch] = history.open_steps(branch), history.failed_tasks(branch)
        for position, step in enumerate(path.steps):
            tasks, code = path.tasks(position), store.code(step.run)
            calls = [call for task in tasks for call in history.calls_of(task)]
            found[branch, position] = {
                "step": (step, path.title(position), store.sizes(step)),
                "keys": [
                    (key.key, typed(key.value), key.changed, key.writers)
                    for key in keys_at(store, path, position)
                ],
                "tasks": [(task, task.is_uncertain, typed(store.writes(task))) for task in tasks],
                "calls": [call._replace(input=None, output=None) for call in calls],
                "call values": [
                    typed(store.call_value(each))
                    for call in calls
                    for each in (call.input, call.output)
                    if each is not None
                ],
                "code": code and (code.description, list(code.files)),
            }
    return found
