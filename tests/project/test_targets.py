import pytest

from inspector.model.errors import UserError
from inspector.project import folders
from inspector.project.targets import open_target

HEAD = "from langchain.agents import create_agent\nraise SystemExit('never import this')\n"
GRAPH = HEAD + "graph = create_agent(m)\n"


def names(target):
    return [graph.name for graph in open_target(str(target)).graphs]


@pytest.mark.parametrize("entry", ["./src/bot/main.py:graph", "bot.main:graph"])
@pytest.mark.parametrize(
    "target",
    [
        ".",
        "src",
        "langgraph.json",
        "src/bot/main.py",
        "src/bot/main.py:graph",
        "bot.main:graph",
        "~/我的 project/src/bot/main.py:graph",
    ],
)
def test_every_way_in_agrees_and_reopens_from_elsewhere(tree, monkeypatch, entry, target):
    manifest = {"graphs": {"desk": entry}, "env": {"A": "1"}, "store": {"ttl": {}}}
    root = tree({"langgraph.json": manifest, "src/bot/__init__.py": "", "src/bot/main.py": GRAPH})
    monkeypatch.chdir(root)
    project = open_target(target)
    assert (project.root, project.name) == (root, "我的 project")
    assert [graph.name for graph in project.graphs] == ["desk"]
    assert (project.env, project.store) == ({"A": "1"}, {"ttl": {}})
    assert project.import_paths == (root, root / "src")
    assert project.chosen == ("desk" if "main" in target else None)
    monkeypatch.chdir(root.parent)
    assert open_target(project.target) == project


@pytest.mark.parametrize(
    ("files", "root"),
    [
        ({}, "a/b"),
        ({"a/b/__init__.py": ""}, "a"),
        ({"a/b/__init__.py": "", "a/__init__.py": ""}, ""),
        ({"pyproject.toml": ""}, ""),
        ({"pyproject.toml": "", "a/setup.py": ""}, "a"),
        ({"pyproject.toml": "", "a/.git/HEAD": ""}, "a/b"),
        ({"../pyproject.toml": ""}, "a/b"),
        ({"langgraph.json": {"graphs": {"x": "a/b/c.py:graph"}}, "a/pyproject.toml": ""}, ""),
        ({"langgraph.json": "{", "a/pyproject.toml": ""}, "a"),
    ],
)
def test_the_root_of_a_file(tree, files, root):
    folder = tree({"a/b/c.py": GRAPH, **files})
    assert open_target(str(folder / "a/b/c.py")).root == folder / root


def test_names_are_unique_and_survive_new_code(tree, monkeypatch):
    root = tree({"pyproject.toml": "", "a/bot.py": HEAD + "app = create_agent(m)"})
    assert names(root) == ["a/bot:app"]
    tree({"bot.py": GRAPH, "b/bot.py": GRAPH, "a/bot.py": GRAPH + "app = create_agent(m)"})
    assert names(root) == ["bot", "a/bot", "a/bot:app", "b/bot"]
    monkeypatch.chdir(root)
    assert names("a/bot.py:app") == names("a.bot:app") == ["a/bot:app"]
    assert names("installed.bot:graph") == ["installed.bot:graph"]


def test_no_graph_takes_a_name_from_the_manifest(tree):
    root = tree(
        {
            "langgraph.json": {"graphs": {"bot": "real.py:graph", "same": "real.py:graph"}},
            "dev.json": {"graphs": {"bot": "bot.py:graph", "same": "real:graph"}},
            "real.py": GRAPH,
            "bot.py": GRAPH,
        }
    )
    assert names(root / "bot.py") == ["bot:graph"]
    assert names(root / "dev.json") == ["bot (dev.json)", "same"]


@pytest.mark.parametrize(
    ("source", "chosen"),
    [
        (GRAPH, "a"),
        (GRAPH + "outer = create_agent(m, [graph])", "a:outer"),
        (GRAPH + "other = create_agent(m)", None),
        ("from elsewhere import graph", "a"),
    ],
)
def test_a_file_singles_out_its_main_graph(tree, source, chosen):
    assert open_target(str(tree({"a.py": source}) / "a.py")).chosen == chosen


def test_a_file_offers_what_only_the_manifest_knows(tree):
    root = tree({"langgraph.json": {"graphs": {"desk": "a.py:bot.graph"}}, "a.py": "bot = Bot()"})
    assert names(root / "a.py") == ["desk"]


@pytest.mark.parametrize(
    "files", [{"langgraph.json": {"graphs": {"a": "a.py:graph"}}, "a.py": ""}, {"a.py": GRAPH}]
)
def test_projects_in_subfolders(tree, files):
    folder = tree({f"one/{name}": content for name, content in files.items()})
    assert open_target(str(folder)).root == folder / "one"
    tree({f"two/{name}": content for name, content in files.items()})
    with pytest.raises(UserError, match=r"2 projects.*\n.*one\n.*two"):
        open_target(str(folder))


def test_a_folder_is_searched_for_the_users_own_graphs(tree):
    skipped = (".hidden/a.py", "env/a.py", "node_modules/a.py", "tests/a.py", "test_a.py")
    files = {"a.py": GRAPH, "broken.py": GRAPH + "(", "notes.py": "(", "other/a.py": GRAPH}
    root = tree({**files, **dict.fromkeys(skipped, GRAPH), "env/pyvenv.cfg": ""})
    sound, broken, foreign = open_target(str(root)).graphs
    assert (sound.name, sound.problem) == ("a", None)
    assert "line 4" in broken.problem
    assert str(root / "other") in foreign.problem


def test_the_search_is_bounded(tree, monkeypatch):
    monkeypatch.setattr(folders, "MAX_ENTRIES", 3)
    assert names(tree({"pyproject.toml": "", "a.py": GRAPH, "deep/b.py": GRAPH})) == ["a"]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("", "nothing to open"),
        (".", "no graph was found"),
        ("gone.py", r"gone\.py does not exist"),
        ("gone.py:graph", r"gone\.py does not exist"),
        ("C:\\gone\\a.py", r"a\.py does not exist"),
        ("C:\\gone\\a.py:graph", r"a\.py does not exist"),
        ("plain.py", r"plain\.py:attribute"),
        ("plain.py:make()", "not a Python name"),
        ("notes.txt", "neither a Python file nor a manifest"),
        ("package.json", "lists no graphs"),
        ("package.json:graph", "not a Python file"),
        ("x" * 400, "xxx"),
    ],
)
def test_a_bad_target_names_the_cause(tree, monkeypatch, target, message):
    monkeypatch.chdir(tree({"plain.py": "x = 1", "notes.txt": "", "package.json": {}}))
    with pytest.raises(UserError, match=message):
        open_target(target)
