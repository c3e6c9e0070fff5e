"""Work that is large in its number of events or threads."""

import psutil

from tests.benchmarks.window import TimedWindow

# A step every two seconds, each with 200 tokens, 100 custom events and a printed line.
_STEPS_IN_AN_HOUR = 1800
_WAITING = 1000


def hour_of_events(project):
    """As fast as they can be made, twice over."""
    readings = []
    with TimedWindow() as window:
        window.open(project, "chatty")
        window.view.details.show_tab("Output")
        run = window.debugger.runs.send_input({"n": 2 * _STEPS_IN_AN_HOUR})
        for steps in range(_STEPS_IN_AN_HOUR // 4, 2 * _STEPS_IN_AN_HOUR + 1, _STEPS_IN_AN_HOUR // 4):
            window.wait(lambda steps=steps: window.debugger.cursor.position >= steps or not run.is_active)
            app = psutil.Process()
            sizes = app.memory_info().rss, max(each.memory_info().rss for each in app.children())
            readings.append("{:.0f} + {:.0f}".format(*(each / 1e6 for each in sizes)))
        window.finish(run)
    return f"MB of the window and its probe after each quarter hour of events: {', '.join(readings)}"


def inbox(project):
    with TimedWindow() as window:
        window.open(project, "asking")
        debugger, inbox = window.debugger, window.view.sidebar.inbox
        for number in range(_WAITING):
            debugger.open_thread(None)
            run = debugger.runs.send_input({"n": number})
            debugger.wait_until(lambda run=run: not run.is_active)
        window.rest()
        with window.timing():
            window.view.sidebar.open_inbox()
        assert len(inbox.list.items) == _WAITING
        with window.timing():
            debugger.runs.answer(inbox.list.selected.interrupt, "yes")
            window.wait(lambda: len(inbox.list.items) < _WAITING and not debugger.runs.active)
    opening, answering = (f"{each.seconds * 1000:.0f} ms" for each in window.timings)
    return f"An inbox of {_WAITING:,} opens in {opening}, and an answer takes {answering}."
