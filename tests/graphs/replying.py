from langchain_core.messages import HumanMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import MessagesState
from parts import chain
from pydantic import BaseModel


class Verdict(BaseModel):
    word: str


class State(MessagesState):
    verdict: str


def look_up(city: str) -> str:
    """Looks a city up."""
    return city


def four_calls(configurable):
    model = ChatOpenAI(model="any", base_url=configurable["url"], api_key="unused")

    def call_tool(state):
        reply = model.bind_tools([look_up], tool_choice="look_up").invoke(state["messages"])
        (call,) = reply.tool_calls
        return {"messages": [reply, {"role": "tool", "content": "found", "tool_call_id": call["id"]}]}

    def stream(state):
        first, *others = model.stream(state["messages"])
        return {"messages": [sum(others, first)]}

    async def judge(state):
        return {"verdict": (await model.with_structured_output(Verdict).ainvoke(state["messages"])).word}

    async def finish(state):
        pieces = [
            each async for each in model.astream([*state["messages"], HumanMessage(configurable["last"])])
        ]
        return {"messages": [sum(pieces[1:], pieces[0])]}

    return chain(State, call_tool=call_tool, stream=stream, judge=judge, finish=finish)


def one_call(configurable):
    model = ChatOpenAI(model="any", base_url=configurable["url"], api_key="unused")

    def ask(state):
        return {"messages": [model.invoke(configurable["last"])]}

    async def ask_async(state):
        return {"messages": [await model.ainvoke(configurable["last"])]}

    return chain(State, ask=ask_async if configurable["is_async"] else ask)


def counting(configurable):
    def model(**options):
        return ChatOpenAI(model="any", base_url=configurable["url"], api_key="unused", **options)

    async def ask(state):
        replies = [model().invoke("Hi"), await model().ainvoke("Hi")]
        replies += [model(stream_usage=False).invoke("Hi"), model(streaming=True).invoke("Hi")]
        return {"messages": replies}

    return chain(State, ask=ask)
