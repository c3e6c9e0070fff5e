import time
from pathlib import Path

from langchain_core.documents import Document
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.retrievers import BaseRetriever
from langgraph.func import entrypoint, task
from langgraph.graph import END, StateGraph
from langgraph.types import Command, Send, interrupt
from parts import State, Talker, chain, logs, parallel, setting


def ask(text):
    usage = {"input_tokens": len(text), "output_tokens": 2, "total_tokens": len(text) + 2}
    model = GenericFakeChatModel(
        messages=iter([AIMessage("ok", usage_metadata=usage)]), disable_streaming=True
    )
    return model.invoke(text).text


def every_cause():
    def choose(state):
        return "yes"

    def spread(state):
        return [Send("each", {"n": n}) for n in range(3)]

    def leave(state):
        return Command(goto="outside", graph=Command.PARENT)

    builder = parallel(a=logs("a"), b=logs("b"))
    for name in ("b2", "joined", "each", "gather", "outside"):
        builder.add_node(name, logs(name))
    builder.add_node("jump", lambda state: Command(goto="fan")).add_node("fan", logs("fan"))
    builder.add_node("inner", chain(leave=leave).compile()).add_node("last", logs("last"), defer=True)
    builder.add_edge("b", "b2").add_edge(["a", "b2"], "joined").add_edge("a", "last")
    builder.add_conditional_edges("joined", choose, {"yes": "jump", "no": END})
    builder.add_conditional_edges("fan", spread, ["each"])
    return builder.add_edge("each", "gather").add_edge("gather", "inner")


def calling():
    @task
    def double(n):
        return 2 * n

    @entrypoint()
    def flow(n):
        return double(n).result()

    return flow


class Shelf(BaseRetriever):
    def _get_relevant_documents(self, query, *, run_manager):
        return [Document(query)]


def asking_inside():
    def review(state):
        Shelf().invoke("kettles")
        return {"x": ask("four"), "y": interrupt("Go on?")}

    inner = chain(draft=lambda state: {"x": ask("sixsix")}, review=review)
    return chain(quiet=lambda state: {"x": Talker(words=["hm"]).invoke("hello").text}, inner=inner.compile())


def held():
    def hold(state):
        while not Path(setting("gate")).exists():
            time.sleep(0.01)
        raise ValueError("no luck")

    return parallel(quick=logs("quick"), inner=chain(first=logs("first"), hold=hold).compile())


def fan_out():
    builder = StateGraph(State).add_node("each", lambda state: None)
    return builder.set_conditional_entry_point(lambda state: [Send("each", {})] * state["n"], ["each"])
