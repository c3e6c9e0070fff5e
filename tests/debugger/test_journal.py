def test_the_journal_holds_what_checkpoints_lack(drive):
    drive.start("running.traced", {"unknown": 1}, api_key="very-private")
    store = drive.debugger.workspace
    (given,), (task,) = (drive.history.producers(step) for step in drive.path.steps)
    assert (given.dropped, task.dropped, task.swallowed) == (("unknown",), ("typo",), True)
    assert [answers for _, answers in task.decisions] == [("done",)]

    calls = drive.history.calls_of(task)
    assert [(call.attempt, call.kind, call.error) for call in calls] == [
        (1, "task", "ConnectionError: try again"),
        (1, "tool", None),
        *((2, kind, None) for kind in ("task", "tool", "chain", "chain", "model", "router")),
    ]
    model = calls[-2]
    assert [each["content"] for each in store.call_value(model.input)["messages"]] == ["Be brief.", "Well?"]
    assert store.call_value(model.output)["content"] == "ok"
    assert store.call_value(calls[1].input) == {"text": "************"}

    code = store.code(task.run)
    source = next(node.source for node in code.description.topology.nodes if node.id == "work")
    assert store.text(code.files[source.path]).splitlines()[source.first_line - 1] == "    def work(state):"
    assert store.sizes(drive.path.steps[-1])["x"] == len(b"\xa2ok")
