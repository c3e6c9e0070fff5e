"""Checks a contract against the firm's template. A person confirms or edits the risks in a typed form."""

from difflib import SequenceMatcher
from pathlib import Path
from typing import Annotated, Any, Literal

from langgraph.config import get_store
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import interrupt
from pydantic import BaseModel, Field, TypeAdapter, create_model
from typing_extensions import TypedDict

from contract_review import script
from shared.model_choice import Context, chat_model, structured

HERE = Path(__file__).parent
TEMPLATE = TypeAdapter(dict[str, str]).validate_json((HERE / "template.json").read_bytes())
EXTRACT = f"Copy each clause's text word for word. Use these names where they fit: {', '.join(TEMPLATE)}."
FLAG = "We are the customer. Rate the risk to us of each of these departures from our template."

Contract = Literal["cloud_hosting", "catering", "office_cleaning"]
Level = Literal["none", "low", "high"]
Decision = Literal["reject", "negotiate", "sign"]


class Clauses(BaseModel):
    """A contract's clauses."""

    clauses: dict[str, str] = Field(description="The text of each clause, by its name")


class Risks(BaseModel):
    """What could go wrong for the customer."""

    risks: dict[str, Level] = Field(description="By the clause's name")


class Input(TypedDict):
    contract: Annotated[Contract, Field(examples=["cloud_hosting", "catering", "office_cleaning"])]


class State(Input):
    clauses: dict[str, str]
    departures: dict[str, str]
    risks: dict[str, Level]
    decision: Decision
    note: str


def extract(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    text = (HERE / "contracts" / f"{state['contract']}.md").read_text(encoding="utf-8")
    reader = structured(chat_model(runtime.context, script.extract), Clauses)
    return {"clauses": reader.invoke([("system", EXTRACT), ("user", text)]).clauses}


def compare(state: State) -> dict[str, Any]:
    clauses = state["clauses"]
    departures = {name: "is missing" for name in TEMPLATE if name not in clauses}
    for name, text in clauses.items():
        if name not in TEMPLATE:
            departures[name] = f"is not in our template: {text}"
        elif changes := changed_words(TEMPLATE[name].split(), text.split()):
            departures[name] = f"says {', '.join(changes)}"
    return {"departures": departures}


def changed_words(ours: list[str], theirs: list[str]) -> list[str]:
    return [
        f"“{' '.join(theirs[start:end])}” in place of “{' '.join(ours[our_start:our_end])}”"
        for change, our_start, our_end, start, end in SequenceMatcher(None, ours, theirs).get_opcodes()
        if change != "equal"
    ]


def flag_risks(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    departures = "\n".join(f"- {name}: {how}" for name, how in state["departures"].items()) or "None."
    lawyer = structured(chat_model(runtime.context, script.flag), Risks)
    rated = lawyer.invoke([("system", FLAG), ("user", departures)]).risks
    return {"risks": {name: level for name, level in rated.items() if level != "none"}}


def confirm(state: State) -> dict[str, Any]:
    # The form has a field for each flagged clause, in which the model's rating is the default.
    fields: dict[str, Any] = {f"{name} risk": (Level, level) for name, level in state["risks"].items()}
    form = create_model("Verdict", decision=Decision, **fields, note=(str, ""))
    question = {"question": f"What shall we do with {state['contract']}?"}
    reasons = {name: state["departures"].get(name) for name in state["risks"]}
    verdict = interrupt(question | reasons, response_schema=form).model_dump()
    risks = {name: verdict[f"{name} risk"] for name in state["risks"]}
    return {"decision": verdict["decision"], "risks": risks, "note": verdict["note"]}


def accept(state: State) -> dict[str, Any]:
    return {"decision": "sign", "note": "No risk was found."}


def archive(state: State) -> None:
    record = {"decision": state["decision"], "risks": state["risks"], "note": state["note"]}
    get_store().put(("contracts",), state["contract"], record)


def route_risks(state: State) -> Literal["risks", "none"]:
    return "risks" if state["risks"] else "none"


builder = StateGraph(State, input_schema=Input, context_schema=Context)
builder.add_node(extract)
builder.add_node(compare)
builder.add_node(flag_risks)
builder.add_node(confirm)
builder.add_node(accept)
builder.add_node(archive)
builder.add_edge(START, "extract")
builder.add_edge("extract", "compare")
builder.add_edge("compare", "flag_risks")
builder.add_conditional_edges("flag_risks", route_risks, {"risks": "confirm", "none": "accept"})
builder.add_edge("confirm", "archive")
builder.add_edge("accept", "archive")
builder.add_edge("archive", END)
graph = builder.compile(name="contract_review")
