"""Plays each scene with a plain graph and then a watched one, and prints what the program saw."""

import asyncio
import json
import re
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from shop import Till, approve, chain, functional, greet, hold, price, refund, ship, stamp

import inspector

THREAD = {"configurable": {"thread_id": "t"}}
MODES = ["values", "updates", "messages", "custom", "tasks", "checkpoints", "debug"]


def outcome(call, *arguments, **options):
    try:
        return call(*arguments, **options)
    except Exception as error:
        return error


def streams(watch):
    graph = watch(chain(price, ("inner", chain(greet)), ship)).with_config(tags=["mine"]).copy()
    return list(graph.stream({"amount": 2}, stream_mode=MODES, subgraphs=True))


def answers(watch):
    graph = watch(refund(InMemorySaver()))
    seen = list(graph.stream({"amount": 2}, THREAD, stream_mode=MODES))
    return seen, graph.invoke(Command(resume="yes"), THREAD), list(graph.get_state_history(THREAD))


def saves_on_exit(watch):
    graph = watch(chain(price, ship, checkpointer=InMemorySaver()))
    return graph.invoke({"amount": 2}, THREAD, durability="exit"), len(list(graph.get_state_history(THREAD)))


def fails(watch):
    return outcome(watch(chain(price, ship)).invoke, {"amount": -1})


def misuses(watch):
    unsaved, saved = watch(chain(approve)), watch(chain(approve, checkpointer=InMemorySaver()))
    return unsaved.invoke({}), outcome(unsaved.invoke, Command(resume=1)), outcome(saved.invoke, {})


def holds_a_lock(watch):
    return watch(chain(price, hold, ship)).invoke({"amount": 1})


def pauses(watch):
    graph = watch(chain(price, ship, checkpointer=InMemorySaver(), interrupt_before=["ship"]))
    return graph.invoke({"amount": 1}, THREAD)


def leaves_early(watch):
    return next(iter(watch(chain(price, ship)).stream({"amount": 1})))


def travels(watch):
    graph = watch(chain(price, ship, checkpointer=InMemorySaver()))
    graph.invoke({"amount": 1}, THREAD)
    priced = list(graph.get_state_history(THREAD))[1].config
    return graph.invoke(None, priced), graph.invoke(None, graph.update_state(priced, {"amount": 50}))


def updates_as_it_answers(watch):
    graph = watch(refund(InMemorySaver()))
    graph.invoke({"amount": 1}, THREAD)
    return graph.invoke(Command(resume="yes", update={"amount": 7}), THREAD)


def joins_late(watch):
    graph = refund(InMemorySaver())
    graph.invoke({"amount": 1}, THREAD)
    return watch(graph).invoke(Command(resume="late"), THREAD)


def forgets(watch):
    return [watch(chain(price, checkpointer=InMemorySaver())).invoke({"amount": n}, THREAD) for n in (1, 5)]


def overlaps(watch):
    graph, inputs = watch(chain(price, greet, ship)), [{"amount": number} for number in range(6)]
    with ThreadPoolExecutor() as threads:
        return list(threads.map(graph.invoke, inputs)), asyncio.run(graph.abatch(inputs))


def tells_events(watch):
    async def events():
        return [each["event"] async for each in watch(chain(price, greet)).astream_events({"amount": 1})]

    return asyncio.run(events())


def nests(watch):
    return watch(chain(("inner", watch(chain(price))), ship)).invoke({"amount": 1})


def calls_tasks(watch):
    graph = watch(functional(InMemorySaver()))
    return graph.invoke(2, THREAD), graph.invoke(Command(resume=1), THREAD)


def has_secrets(watch):
    graph = chain(greet, stamp, context=Till, checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": "t", "db_password": "hunter2-hunter2", "region": "north"}}
    graph.invoke({}, config, context=Till("", str))
    return watch(graph).invoke({}, config, context=Till("open-sesame-123", str))


def cannot_record(watch):
    graph = watch(chain(price, greet))
    if len(sys.argv) > 1:
        with sqlite3.connect(sys.argv[1]) as database:
            database.execute(
                "CREATE TRIGGER IF NOT EXISTS full BEFORE INSERT ON calls"
                " BEGIN SELECT raise(FAIL, 'the disk is full'); END"
            )
    return [graph.invoke({"amount": number}) for number in (1, 2)]


def steady(value):
    ids = r"[0-9a-f]{8}-[0-9a-f-]{27}|[0-9a-f]{32}|0x[0-9a-f]+|\d{4}-\d\d-\d\dT[\d:.+]+"
    return re.sub(ids, "#", repr(value))


seen = {}
for scene in (
    streams,
    answers,
    saves_on_exit,
    fails,
    misuses,
    holds_a_lock,
    pauses,
    leaves_early,
    travels,
    updates_as_it_answers,
    joins_late,
    forgets,
    overlaps,
    tells_events,
    nests,
    calls_tasks,
    has_secrets,
    cannot_record,
):
    name = scene.__name__
    seen[name] = steady(scene(lambda graph: graph)), steady(scene(partial(inspector.watch, name=name)))
print(json.dumps({"scenes": seen, "modules": list(sys.modules)}))
