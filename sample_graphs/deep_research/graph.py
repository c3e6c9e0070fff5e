"""Two Deep Agents in a row: a lead that plans and hands work to sub-agents, and a writer.

They share their work as files, which live in the state and never touch the disk.
"""

from pathlib import Path
from typing import Annotated, Any

from deepagents import SubAgent, create_deep_agent
from deepagents.backends.protocol import FileData
from langchain.agents.middleware import TodoListMiddleware
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import Field
from typing_extensions import TypedDict

from deep_research import script
from shared.model_choice import Context, chat_model, context_of
from shared.search import search

ARCHIVE = sorted((Path(__file__).parent / "archive").glob("*.md"))
LEAD = "Plan with write_todos. Give each subject in the question to a researcher, all at once."
RESEARCHER = "Search the archive for your subject, and save what you find in /notes/SUBJECT.md."
WRITER = "Read every file in /notes, then answer the question in /report.md. Name your sources."
EXAMPLES = ["Compare tidal power and offshore wind", "Compare solar, geothermal and tidal power"]


class Input(TypedDict):
    question: Annotated[str, Field(examples=EXAMPLES)]


class State(Input):
    plan: list[dict[str, str]]
    files: dict[str, FileData]
    report: str


@tool
def search_archive(query: str) -> str:
    """Search the island's energy archive by keywords."""
    return "\n".join(f"- {text} ({name})" for name, text in search(query, ARCHIVE)) or "No record matches."


def make_graph(config: RunnableConfig) -> CompiledStateGraph[State, Context, Input, State]:
    """A factory, since an agent is given its model when it is made."""
    context = context_of(config)
    researcher = SubAgent(
        name="researcher",
        description="Looks up one subject and saves notes on it.",
        system_prompt=RESEARCHER,
        model=chat_model(context, script.researcher),
        tools=[search_archive],
    )
    lead = create_deep_agent(
        chat_model(context, script.lead),
        system_prompt=LEAD,
        subagents=[researcher],
        middleware=[TodoListMiddleware[Any, Any]()],
        name="lead",
    )
    writer = create_deep_agent(chat_model(context, script.writer), system_prompt=WRITER, name="writer")

    def research(state: State) -> dict[str, Any]:
        result = lead.invoke({"messages": [{"role": "user", "content": state["question"]}]})
        return {"plan": result.get("todos", []), "files": result.get("files", {})}

    def write(state: State) -> dict[str, Any]:
        task: Any = {"messages": [{"role": "user", "content": state["question"]}], "files": state["files"]}
        result = writer.invoke(task)
        files = result.get("files", {})
        report = files["/report.md"]["content"] if "/report.md" in files else result["messages"][-1].text
        return {"files": files, "report": report}

    builder = StateGraph(State, input_schema=Input, context_schema=Context)
    builder.add_sequence([research, write])
    builder.add_edge(START, "research")
    builder.add_edge("write", END)
    return builder.compile(name="deep_research")
