"""What holds for every sample in the gallery."""

import json
import subprocess
import sys

import pytest

from inspector.model.errors import UserError
from inspector.model.inputs import example_inputs
from inspector.probe.describe import describe
from inspector.project.bundled import SAMPLES
from inspector.project.gallery import PITFALLS, PREVIEWS, copy_sample, previews, samples
from inspector.project.targets import open_target
from scripts.update_previews import preview_of
from tests.support.model_server import ModelServer

BY_NAME = {sample.name: sample for sample in samples()}
WITH_MODELS = [name for name, sample in BY_NAME.items() if not sample.finding and name != "counter"]


def test_every_graph_has_a_lesson():
    assert list(BY_NAME) == [
        graph.name for root in (SAMPLES, PITFALLS) for graph in open_target(str(root)).graphs
    ]


@pytest.mark.parametrize("name", BY_NAME)
def test_the_stored_preview_is_that_of_the_code(sample, name):
    stored = json.loads(PREVIEWS.read_text(encoding="utf-8"))[name]
    assert stored == json.loads(json.dumps(preview_of(BY_NAME[name]))), "Run scripts/update_previews.py"
    assert previews()[name].examples


@pytest.mark.parametrize("name", WITH_MODELS)
def test_a_named_model_takes_the_scripts_place(chat, name):
    with ModelServer() as server:
        thread = chat(name, model="small", base_url=server.url)
        thread.run(example_inputs(describe(name, thread.graph))[0])
    assert {request.body["model"] for request in server.requests} == {"small"}


def test_every_copy_stands_alone(tmp_path):
    folders = [copy_sample(sample, tmp_path) for sample in samples()]
    # One process serves all, and forgets each copy's modules before the next.
    code = """if True:
        import importlib, json, pathlib, sys
        for folder in sys.argv[1:]:
            sys.path.insert(0, folder)
            [(name, entry)] = json.loads(pathlib.Path(folder, "langgraph.json").read_text())["graphs"].items()
            module, attribute = entry["path"].removeprefix("./").replace("/", ".").split(".py:")
            getattr(importlib.import_module(module), attribute)
            sys.path.remove(folder)
            for each, loaded in list(sys.modules.items()):
                if str(getattr(loaded, "__file__", "")).startswith(folder):
                    del sys.modules[each]
            print(name)
    """
    loaded = subprocess.check_output([sys.executable, "-I", "-c", code, *folders], cwd=tmp_path, text=True)
    assert loaded.split() == list(BY_NAME)
    assert "deepagents" in (tmp_path / "deep_research" / "requirements.txt").read_text()
    assert "deepagents" not in (tmp_path / "swarm" / "requirements.txt").read_text()


def test_a_copy_overwrites_nothing(tmp_path):
    (tmp_path / "counter").mkdir()
    (tmp_path / "counter_2").write_text("mine")
    assert copy_sample(BY_NAME["counter"], tmp_path) == tmp_path / "counter_3"
    assert not any((tmp_path / "counter").iterdir())
    assert (tmp_path / "counter_2").read_text() == "mine"


def test_a_copy_that_cannot_be_made_says_why(tmp_path):
    with pytest.raises(UserError, match="Cannot copy counter to"):
        copy_sample(BY_NAME["counter"], tmp_path / "absent")
