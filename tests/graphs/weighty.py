"""Large values and long runs."""

import gc

from langgraph.graph import END
from parts import Inner, chain


def heavy():
    return chain(
        text=lambda state: {"x": "x" * 2**20, "log": ["first"]},
        items=lambda state: {"y": list(range(200_000)), "log": ["second"]},
        more=lambda state: {"y": [*state["y"], "more"]},
    )


def counting_objects():
    """Logs how many objects of the probe's own classes are alive, early and late in a loop."""
    idle = chain(Inner, a=lambda state: {}).compile()

    def step(state):
        idle.invoke({})
        if state["n"] not in (5, 40):
            return {"n": state["n"] + 1}
        gc.collect()
        kinds = (str(getattr(type(each), "__module__", "")) for each in gc.get_objects())
        own = (kind for kind in kinds if kind.startswith("_graph_inspector") and "protocol" not in kind)
        return {"n": state["n"] + 1, "log": [sum(1 for _ in own)]}

    return (
        chain(step=step)
        .add_conditional_edges("step", lambda state: END if state["n"] > 40 else "step")
        .compile()
        .with_config(recursion_limit=100)
    )
