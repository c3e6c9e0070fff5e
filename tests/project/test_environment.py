import os
from pathlib import Path

import pytest
from langsmith.utils import get_env_var, tracing_is_enabled

from inspector.model.errors import UserError
from inspector.project.environment import probe_environment, tracing_enabled
from inspector.project.interpreter import Interpreter
from inspector.project.targets import open_target

PYTHON = Interpreter(Path("env", "bin", "python"), "chosen")


@pytest.fixture
def environment(tree):
    def make(dotenv=None, entered=None, **manifest):
        files = {"langgraph.json": {"graphs": {"a": "a:graph"}, **manifest}}
        root = tree(files if dotenv is None else files | {".env": dotenv})
        return probe_environment(open_target(str(root)), PYTHON, entered or {})

    return make


def test_later_sources_win(environment, monkeypatch):
    for name in "ABC":
        monkeypatch.setenv(name, "shell")
    result = environment("A\nB=file\nC=file", {"C": "entered"})
    assert [result[name] for name in "ABC"] == ["shell", "file", "entered"]
    result = environment(env={"C": "manifest"})
    assert [result[name] for name in "ABC"] == ["shell", "shell", "manifest"]


def test_a_missing_file_is_fine(environment):
    assert environment(env="gone.env") == environment("")


def test_a_file_saved_on_windows_reads_the_same(environment):
    text = 'A=你好\nB="two\nlines"\n'
    assert environment(text.replace("\n", "\r\n").encode("utf-8-sig")) == environment(text)


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_another_encoding_is_named(environment, encoding):
    with pytest.raises(UserError, match=r"\.env is not UTF-8"):
        environment("A=你好".encode(encoding))


@pytest.mark.parametrize("entered", [{"A=B": "c"}, {"": "c"}, {"A": "\0"}])
def test_an_impossible_variable_is_named(environment, entered):
    with pytest.raises(UserError, match="cannot be set"):
        environment(entered=entered)


@pytest.mark.parametrize(
    ("dotenv", "entered", "traces"),
    [
        ("LANGSMITH_TRACING=true\nLANGCHAIN_TRACING_V2=true", {}, False),
        ("LANGSMITH_TRACING_V2=true", {"LANGSMITH_TRACING": "false"}, False),
        ("LANGCHAIN_TRACING_V2=false", {"LANGSMITH_TRACING": "True"}, True),
    ],
)
def test_langsmith_traces_only_when_asked_here(environment, monkeypatch, dotenv, entered, traces):
    assert tracing_enabled(entered) is traces
    monkeypatch.setattr(os, "environ", environment(dotenv, entered))
    get_env_var.cache_clear()
    seen = tracing_is_enabled()
    get_env_var.cache_clear()
    assert seen is traces


def test_the_interpreter_is_set_up(environment, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", "elsewhere")
    result = environment()
    assert result["PATH"] == f"{PYTHON.path.parent}{os.pathsep}{os.environ['PATH']}"
    assert "PYTHONHOME" not in result
    assert (result["PYTHONUNBUFFERED"], result["PYTHONIOENCODING"]) == ("1", "utf-8:backslashreplace")
