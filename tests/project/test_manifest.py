import pytest

from inspector.model.errors import UserError
from inspector.probe.description import GraphRef
from inspector.project.manifest import read_manifest


@pytest.fixture
def read(tree):
    return lambda document: read_manifest(tree({"langgraph.json": document}) / "langgraph.json")


def test_every_form_of_entry(tree, read):
    file = str(tree({"src/a.py": ""}) / "src" / "a.py")
    entries = {
        "my graph": "./src/a.py:graph",
        "module": "package.module:bot.graph",
        "described": {"path": "src/a.py:make", "description": "Helps"},
        "windows": ".\\src\\a.py:graph",
        "absolute": f"{file}:graph",
    }
    assert read({"graphs": entries}).graphs == (
        GraphRef("my graph", "graph", path=file),
        GraphRef("module", "bot.graph", module="package.module"),
        GraphRef("described", "make", path=file, description="Helps"),
        GraphRef("windows", "graph", path=file),
        GraphRef("absolute", "graph", path=file),
    )


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("./a.ts:graph", "JavaScript"),
        ("./a.mjs", "JavaScript"),
        ("./gone.py:graph", "There is no file"),
        *((entry, "names no graph") for entry in ("./a.py", "a.py:", ":graph", "a\0.py:g", 3, None, {})),
    ],
)
def test_a_broken_entry_spares_the_others(tree, read, entry, problem):
    tree({"a.py": ""})
    broken, sound = read({"graphs": {"broken": entry, "sound": "a.py:graph"}}).graphs
    assert problem in broken.problem
    assert sound.problem is None


def test_env_is_a_file_an_object_or_absent(tree, read):
    root = tree({})
    assert read({"env": "./config/dev.env"}).env_file == root / "config" / "dev.env"
    assert read({}).env_file == root / ".env"
    manifest = read({"env": {"A": "x", "B": 2, "C": True, "D": None}})
    assert (manifest.env_file, manifest.env) == (None, {"A": "x", "B": "2", "C": "true"})


def test_local_dependencies_are_importable(tree, read):
    root = tree({"src/a.py": "", "lib/src/b.py": "", "langchain/c.py": "", "more/flat/__init__.py": ""})
    dependencies = [".", "./lib", "langchain", "./gone", "git+https://localhost/a.git", "./more/flat"]
    paths = read({"dependencies": dependencies}).import_paths
    assert paths == tuple(root / each for each in ("", "src", "lib", "lib/src", "more/flat", "more"))


def test_store_and_serde(read):
    manifest = read({"store": {"index": {"dims": 3}}, "checkpointer": {"serde": {"pickle_fallback": True}}})
    assert (manifest.store, manifest.serde) == ({"index": {"dims": 3}}, {"pickle_fallback": True})


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ('{\n"graphs": ,}', "Line 2"),
        ([], "not a LangGraph manifest"),
        ({"graphs": ["a.py:graph"]}, '"graphs" must be an object'),
        ({"dependencies": "."}, '"dependencies" must be a list'),
        ({"env": [".env"]}, '"env" must be'),
    ],
)
def test_a_malformed_manifest_names_the_cause(read, document, message):
    with pytest.raises(UserError, match=message):
        read(document)
