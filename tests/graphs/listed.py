import os
import time
from pathlib import Path

from langgraph.graph import END
from langgraph.types import interrupt
from parts import Inner, chain, logs, mark, setting


def sorting():
    def measure(state):
        mark(os.getpid())
        return {"x": interrupt("sure?") if state["n"] < 0 else 100 // state["n"]}

    builder = chain(measure=measure).add_node("huge", logs("huge"))
    builder.add_node("big", chain(Inner, weigh=lambda state: {"y": 1, "colour": 2}).compile())
    return builder.add_conditional_edges(
        "measure",
        lambda state: "huge" if state["x"] > 100 else "big" if state["x"] > 10 else END,
        ["huge", "big", END],
    )


def waiting():
    def wait(state):
        while not Path(setting("go")).exists():
            time.sleep(0.01)
        return {"x": setting("word")}

    return chain(wait=wait)
