import pytest


@pytest.mark.parametrize(
    ("given", "history", "count"),
    [({}, [1, 2, 3, 4, 5], 5), ({"count": 8, "target": 10}, [9, 10], 10), ({"count": 7}, [], 7)],
)
def test_counts_to_the_target(sample, given, history, count):
    state = sample("counter.graph").graph.invoke(given)
    assert state["history"] == history
    assert state["summary"] == f"Counted to {count}."


def test_history_grows_over_the_runs_of_a_thread(chat):
    thread = chat("counter")
    thread.run({"target": 2})
    assert thread.run({"count": 0, "target": 3})["history"] == [1, 2, 1, 2, 3]


def test_input_schema_has_defaults(sample):
    properties = sample("counter.graph").graph.get_input_jsonschema()["properties"]
    assert {name: schema["default"] for name, schema in properties.items()} == {"count": 0, "target": 5}
