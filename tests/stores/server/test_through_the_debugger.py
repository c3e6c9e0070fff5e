"""An Agent Server through the command line and the window."""


def test_the_commands_work_on_a_server(cli, dev_server, tmp_path):
    url = dev_server.url
    drawn = cli("draw", url, "--graph", "stored routed", "-o", tmp_path / "graph.json")
    assert {"first", "right", "last"} <= {node["id"] for node in drawn["nodes"]}
    first = cli("run", url, "--graph", "stored straight", "--input", {"x": 0})
    assert (first["status"], first["state"]["y"]) == ("finished", 2)
    thread = (url, "--thread", first["thread"])
    after_first = next(each for each in cli("history", *thread) if each["next"] == ["second"])
    fork = cli("run", *thread, "--from", after_first["checkpoint"], "--set", {"log": ["new"]})
    assert fork["state"]["log"] == ["new", "second"] and fork["branch"] != first["branch"]
    assert [each["node"] for each in cli("blame", url, "y", "--thread", first["thread"])] == ["second"]
    listed = next(
        each
        for each in cli("threads", url, "--graph", "stored straight")
        if each["thread"] == first["thread"]
    )
    assert listed["checkpoints"] == len(cli("history", *thread))


def test_the_window_runs_and_answers_on_a_server_and_says_so(user, dev_server):
    user.open(dev_server.url, "stored asking")
    assert "write to the server" in user.dock.caveat.text()
    user.run_json('{"x": 0}')
    user.wait(lambda: user.status == "Waiting for an answer")
    user.press("yes")
    user.wait(lambda: user.status == "Finished")
    user.wait(lambda: len(user.view.sidebar.threads.list.items))
    assert "yes" in str(dict(user.debugger.store.state(user.debugger.cursor.step)))
