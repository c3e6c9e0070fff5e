import operator
from typing import Annotated

from langchain_core.messages import AIMessage
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.types import Send, interrupt
from parts import Talker, chain, setting
from pydantic import SecretStr
from typing_extensions import TypedDict

MARKUP = "</script><img src=x onerror=alert(1)><b>$data</b><!--"
SERVICE_PASSWORD = "in-the-source-4417"


class Report(TypedDict, total=False):
    draft: str
    drafts: int
    found: Annotated[list, operator.add]
    verdict: object


def report():
    def write(state):
        draft = Talker(words=["A ", "fine ", "draft ", "indeed."], delay=0.002).invoke("write")
        return {"draft": f"{draft.text} {state.get('drafts', 0)}", "drafts": state.get("drafts", 0) + 1}

    builder = StateGraph(Report).add_node("plan", lambda state: {}).add_edge(START, "plan")
    builder.add_node("search", lambda state: {"found": [state["n"]]}).add_node(write)
    builder.add_node("review", lambda state: {"verdcit": "misspelt"} if state["drafts"] > 1 else {})
    builder.add_node("approval", lambda state: {"verdict": interrupt("Publish it?")})
    builder.add_conditional_edges("plan", lambda _: [Send("search", {"n": n}) for n in range(3)], ["search"])
    routes = {"again": "write", "good": "approval"}
    builder.add_conditional_edges("review", lambda state: "again" if state["drafts"] < 2 else "good", routes)
    return builder.add_edge("search", "write").add_edge("write", "review").add_edge("approval", END)


def leaky():
    def keep(state):
        said = Talker(words=[f"The key is {setting('api_key')}."]).invoke(f"Use {state['x']['password']}")
        return {"y": SecretStr("typed-as-a-secret"), "log": [said.text, state["x"]["password"].encode()]}

    def fail(state):
        raise ValueError(f"{state['log'][-1]} and {SERVICE_PASSWORD} were refused")

    def ask(state):
        return {"log": [interrupt(f"Is {state['y'].get_secret_value()} right?")]}

    return chain(keep=keep, ask=ask, fail=fail)


def marked_up():
    class Marked(MessagesState):
        value: object

    def speak(state):
        return {"messages": [AIMessage(MARKUP)], "value": {MARKUP: [MARKUP], "__proto__": 2**62 + 1}}

    return chain(Marked, **{MARKUP: speak})


def long_chat():
    def reply(state):
        return {"messages": [AIMessage(f"Reply {len(state['messages'])}")]}

    builder = chain(MessagesState, reply=reply)
    return builder.add_conditional_edges(
        "reply", lambda state: "reply" if len(state["messages"]) < 160 else END
    )
