import time

from inspector.debugger.blame import alterations, subject_at
from inspector.debugger.ledger import Ledger


def test_blame_over_a_thousand_steps_of_a_growing_chat_takes_under_half_a_second(newest):
    newest.debugger.preferences.set("step_limit", 2000)
    newest.start("blaming.long_chat", {"messages": []}, steps=1000)
    for within, changes in (((), 1000), ((3, "content"), 1), ((-1,), 1)):
        ledger = Ledger(newest.debugger.store, newest.path)
        started = time.thread_time()
        found = alterations(ledger, subject_at(ledger, 1000, "messages", within), range(1001))
        assert sum(map(len, found)) == changes
        assert time.thread_time() - started < 0.5
