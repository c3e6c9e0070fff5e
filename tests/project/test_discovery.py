import pytest

from inspector.model.errors import UserError
from inspector.project.discovery import Found, find_graphs

IMPORTS = """\
import re
from langgraph.graph import StateGraph
from langgraph.func import entrypoint, task
"""
MAKE = "return StateGraph(S).compile()"


@pytest.fixture
def find(tree):
    return lambda source, **options: find_graphs(tree({"a.py": source}) / "a.py", **options)


@pytest.mark.parametrize(
    ("source", "attributes"),
    [
        ("b = StateGraph(S)\nx = b.compile()", ["x"]),
        ("x: Any = StateGraph[S](S).add_node(f).compile(saver).with_config(tags=[])", ["x"]),
        ("graph = StateGraph(S)\ngraph = graph.compile()", ["graph"]),
        ("from other import parts\nx = parts.compile(checkpointer=saver)", ["x"]),
        ("p = re.compile('a')\nq = re.compile(pattern='a')\nm = model.compile(loss='mse')", []),
        ("from langgraph.graph import StateGraph as G\nx = G(S)", ["x"]),
        ("import langgraph.prebuilt as p\nx = p.create_react_agent(m, [])", ["x"]),
        ("from langchain.agents import create_agent as make\nx = make(m)", ["x"]),
        ("from langchain.agents import create_react_agent\nx = create_react_agent(m, [], prompt)", []),
        ("def create_agent(m):\n return prompt | m\nx = create_agent(m)", []),
        ("team = create_supervisor([])\nx = team.compile()", ["x"]),
        ("@task\ndef t(a): ...\n@entrypoint()\nasync def flow(a): ...", ["flow"]),
        ("try:\n with saver() as s:\n  x = StateGraph(S).compile(s)\nexcept OSError:\n x = None", ["x"]),
        ("x = StateGraph(S).compile()\nx = x.invoke({})", []),
        ("b = StateGraph(S)\nif __name__ == '__main__':\n x = b.compile()", ["b"]),
        ("b = StateGraph(S)\ndef main():\n b.compile().invoke({})", ["b"]),
        (f"def make():\n {MAKE}\nx = make()", ["x"]),
        (f"def make(model):\n {MAKE}\nx = make(m)", ["x"]),
        (f"async def make():\n {MAKE}\nimport asyncio\nx = asyncio.run(make())", ["x"]),
        (f"def make():\n {MAKE}\nresult = make().invoke({{}})", ["make"]),
        (f"def make():\n {MAKE}\nif __name__ == '__main__':\n x = make()", ["make"]),
        (f"def make(config, r: ServerRuntime, saver=None):\n {MAKE}", ["make"]),
        (f"def make(model):\n {MAKE}\ndef other(*, tools):\n {MAKE}", []),
        ("@asynccontextmanager\nasync def make():\n yield create_agent(m)", ["make"]),
        ("def make() -> CompiledStateGraph:\n return registry['a']", ["make"]),
        ("def make():\n return b.compile(saver)\nb = StateGraph(S)", ["make"]),
        ("def again():\n return again()\nx = again()", []),
        ("one = create_agent(m)\ngraph = create_agent(m)\ntwo = create_agent(m)", ["graph", "two", "one"]),
    ],
)
def test_recognises(find, source, attributes):
    assert [each.attribute for each in find(IMPORTS + source)] == attributes


@pytest.mark.parametrize(
    "use",
    [
        "b = StateGraph(S)\nb.add_node('a', graph)\nouter = b.compile()",
        "def node(state):\n return graph.invoke(state)\nouter = StateGraph(S).add_node(node).compile()",
        "def outer():\n b = StateGraph(S)\n b.add_node('a', graph)\n return b.compile()",
        "outer = graph.with_config(tags=[])",
    ],
)
def test_a_subgraph_follows_the_graph_that_uses_it(find, use):
    source = f"{IMPORTS}b = StateGraph(S)\ngraph = b.compile()\n{use}"
    assert find(source) == [Found("outer"), Found("graph", nested=True)]


def test_a_local_variable_is_not_the_global_of_its_name(find):
    source = f"{IMPORTS}graph = create_agent(m)\ndef make():\n graph = create_agent(m)\n return graph"
    assert find(source) == [Found("graph"), Found("make")]


@pytest.mark.parametrize("source", ["from a import graph", "from a import b as graph", "graph = make()"])
def test_guesses_only_when_asked(find, source):
    assert find(source) == []
    assert find(source, guess=True) == [Found("graph")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
def test_reads_source_as_python_does(find, encoding):
    header = "# coding: gbk\r\n" if encoding == "gbk" else ""
    assert find(f"{header}图 = create_agent('\\d')\r\n".encode(encoding)) == [Found("图")]


def test_a_syntax_error_names_line_and_cause(find):
    with pytest.raises(UserError, match=r"a\.py has a syntax error on line 2: .*never closed"):
        find("x = 1\ny = (")


@pytest.mark.parametrize("source", [b"\0", b"x = '\xff'", "x = " + "1 + " * 20_000 + "1"], ids=range(3))
def test_unreadable_source_is_a_user_error(find, source):
    with pytest.raises(UserError, match=r"a\.py"):
        find(source)
