"""A chat with three memories: the thread's messages, a summary of the older ones, and facts in the Store."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from langchain_core.messages import AnyMessage, RemoveMessage, SystemMessage
from langgraph.config import get_store
from langgraph.graph import END, START, StateGraph, add_messages
from langgraph.runtime import Runtime
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from memory_chat import script
from shared.model_choice import Context, chat_model, structured

MOST_MESSAGES, KEPT_MESSAGES = 4, 2
REPLY = "You are a friendly assistant. Earlier in this chat: {summary}\nYou know this about the user:"
REMEMBER = "Note the lasting facts that the user states about themselves, if any."
SUMMARISE = "Extend this summary with the messages that follow: {summary}"
EXAMPLES = ["I live in Porto and I like sailing.", "I work as a baker.", "What do you know about me?"]


@dataclass
class UserContext(Context):
    user_id: Annotated[str, Field(description="Whose facts to use")] = "guest"


class Facts(BaseModel):
    """Lasting facts about the user."""

    facts: dict[str, str] = Field(description="By subject, such as home, job or hobby")


class Input(TypedDict):
    # The reducer must come last in Annotated.
    messages: Annotated[list[AnyMessage], Field(examples=EXAMPLES), add_messages]


class State(Input):
    summary: str
    facts: list[str]


def namespace(runtime: Runtime[UserContext]) -> tuple[str, str]:
    return "facts", (runtime.context or UserContext()).user_id


def remember(state: State, runtime: Runtime[UserContext]) -> None:
    listener = structured(chat_model(runtime.context, script.remember), Facts)
    for subject, fact in listener.invoke([SystemMessage(REMEMBER), state["messages"][-1]]).facts.items():
        get_store().put(namespace(runtime), subject, {"fact": fact})


def recall(state: State, runtime: Runtime[UserContext]) -> dict[str, Any]:
    items = get_store().search(namespace(runtime), limit=50)
    return {"facts": sorted(f"{item.key}: {item.value['fact']}" for item in items)}


def reply(state: State, runtime: Runtime[UserContext]) -> dict[str, Any]:
    prompt = "\n- ".join([REPLY.format(summary=state.get("summary", "nothing.")), *state["facts"]])
    llm = chat_model(runtime.context, script.reply)
    return {"messages": [llm.invoke([SystemMessage(prompt), *state["messages"]])]}


def summarise(state: State, runtime: Runtime[UserContext]) -> dict[str, Any]:
    older = state["messages"][:-KEPT_MESSAGES]
    prompt = SystemMessage(SUMMARISE.format(summary=state.get("summary", "")))
    summary = chat_model(runtime.context, script.summarise).invoke([prompt, *older])
    return {"summary": summary.text, "messages": [RemoveMessage(id=str(each.id)) for each in older]}


def check_length(state: State) -> Literal["long", "short"]:
    return "long" if len(state["messages"]) > MOST_MESSAGES else "short"


builder = StateGraph(State, input_schema=Input, context_schema=UserContext)
builder.add_sequence([remember, recall, reply])
builder.add_node(summarise)
builder.add_edge(START, "remember")
builder.add_conditional_edges("reply", check_length, {"long": "summarise", "short": END})
builder.add_edge("summarise", END)
graph = builder.compile(name="memory_chat")
