import datetime
import uuid

from langgraph.config import get_store
from langgraph.graph import END
from langgraph.store.base import PutOp
from langgraph.types import interrupt
from parts import Inner, Talker, chain, logs, setting


def refund():
    """The file that the setting `rate` names stands for code in which a bug can be put."""

    def price(state):
        with open(setting("rate")) as file:
            return {"y": state["x"] * int(file.read())}

    inner = chain(Inner, look_up=logs("look_up", "seen", x=640), price=price).compile()
    builder = chain(after_sales=inner).add_node("pay", lambda state: {"log": [state["y"]]})
    builder.add_node("approval", lambda state: {"log": [interrupt("refund?")]}).add_edge("approval", "pay")
    return builder.add_conditional_edges(
        "after_sales", lambda state: "approval" if state["y"] > 500 else "pay"
    )


def stamped():
    def stamp(state):
        return {"x": datetime.datetime.now(), "y": uuid.uuid4(), "log": ["2020-01-02 03:04:05"]}

    return chain(stamp=stamp)


def remembering():
    def recall(state):
        known = get_store().get(("kept",), "name")
        if "y" in state:
            get_store().batch([PutOp(("kept",), "name", state["y"])])
        return {"x": known and known.value}

    return chain(recall=recall)


def greeting():
    return chain(a=logs("a"), greet=lambda state: {"log": [setting("greeting")]})


def talking_without_checkpoints():
    def talk(state):
        return {"y": "".join(chunk.text for chunk in Talker(words=["a", "b"]).stream("Go on."))}

    return chain(inner=chain(Inner, talk=talk).compile(checkpointer=False))


def counting():
    builder = chain(up=lambda state: {"n": state["n"] + 1, "log": [state["n"]]})
    return builder.add_conditional_edges("up", lambda state: "up" if state["n"] < 6 else END)
