"""Evaluates each line that it is given, as someone at a prompt would."""

import sys
import threading

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from shop import Till, announce, chain, greet, price, refund, ship, stamp

import inspector

gate = threading.Semaphore(0)


def wait(state):
    gate.acquire()


def thread(name):
    return {"configurable": {"thread_id": name}}


def answer(name, value):
    return refunds.invoke(Command(resume=value), thread(name))["log"]


refunds = inspector.watch(refund(InMemorySaver()), "refunds")
slow = inspector.watch(chain(price, wait, ship), "slow")
till = inspector.watch(chain(greet, stamp, context=Till), "till")
loud = inspector.watch(chain(announce, ("inner", chain(announce))), "loud")

for line in sys.stdin:
    print(repr(eval(line)), flush=True)
