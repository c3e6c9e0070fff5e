"""Prebuilt agents, which must give no finding of their own."""

from faulty_parts import Scripted, line, search, send_note
from langchain.agents import create_agent, middleware

_TURN = [("search", "a"), ("search", "nothing"), ("search", "b"), ("send_note", "b"), "Here is b."]
# A resume builds the graph again, and the model must go on where it was.
_RESUMED = Scripted(replies=_TURN)


def _agent(*parts, model=None):
    return create_agent(model or Scripted(replies=_TURN), [search, send_note], middleware=parts)


def plain():
    return _agent()


def with_middleware():
    return _agent(
        middleware.SummarizationMiddleware(
            Scripted(replies=["So far so good."]), trigger=("messages", 6), keep=("messages", 3)
        ),
        middleware.TodoListMiddleware(),
        middleware.ModelCallLimitMiddleware(run_limit=9),
        middleware.ToolCallLimitMiddleware(run_limit=9),
        middleware.PIIMiddleware("email"),
    )


def with_approval():
    return _agent(middleware.HumanInTheLoopMiddleware({"send_note": True}), model=_RESUMED)


def as_subgraph():
    return line(agent=with_middleware(), count=lambda state: {"n": len(state["messages"])})
