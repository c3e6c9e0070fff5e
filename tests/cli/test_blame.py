from tests.support.driver import GRAPHS

SOURCE = f"""
import sys
sys.path.insert(0, {str(GRAPHS)!r})
from parts import Inner, chain, logs

inner = chain(Inner, price=lambda state: {{"x": {{"a b": [1, {{"price": 9}}]}}, "seen": ["it"]}})
graph = chain(a=logs("a"), inner=inner.compile(), echo=lambda state: {{"x": state["x"]}}).compile()
"""


def test_blame_names_steps_as_history_does_and_refuses_mistakes(cli, tmp_path):
    target = tmp_path / "shop.py"
    target.write_text(SOURCE)

    def blame(path, *options, **expectations):
        return cli("blame", target, path, "--thread", "t", *options, **expectations)

    def nodes(path, *options):
        return [each["node"] for each in blame(path, *options)]

    cli("run", target, "--thread", "t", "--input", {"x": {"a b": [1, {"price": 3}]}})
    steps = {each["checkpoint"]: each["step"] for each in cli("history", target, "--thread", "t")}
    found = blame('x["a b"][-1].price')
    assert [(each["node"], each["effect"]) for each in found] == [
        ("__start__", "set"),
        ("inner:price", "replaced"),
    ]
    assert all(steps[each["checkpoint"]] == each["step"] for each in found)
    assert nodes("x", "--at", found[0]["checkpoint"]) == ["__start__"]
    assert nodes("x", "--at", found[1]["checkpoint"]) == ["__start__", "inner:price"]
    assert nodes("x", "--at", next(iter(steps))) == []
    assert (nodes("seen[0]"), nodes("y")) == (["inner:price"], [])
    assert "inner:price" in blame("x", as_json=False)

    cli("run", target, "--thread", "t", "--from", found[0]["checkpoint"], "--set", {"log": ["mine"]})
    assert (nodes("log"), nodes("log", "--branch", "main")) == (["__edit__", "a"], ["a"])

    assert "is not a path" in blame("x[", status=2)
    assert "no key 'lgo'" in blame("lgo", status=2)
    assert "no value at any step" in blame("x.nothing", status=2)
    assert "no checkpoint" in blame("x", "--at", "nowhere", status=2)
