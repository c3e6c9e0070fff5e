import json

import pytest

from tests.support.driver import GRAPHS

ODD = GRAPHS / "odd_state.py"


def run(user, case):
    user.act("new_thread")
    user.run_json(json.dumps({"y": case}))


def look_everywhere(user):
    """An error in a panel, or in its painting, fails the test."""
    for position in range(len(user.titles())):
        user.debugger.go_to(position)
        for tab in ("Messages", "Trace", "Findings", "Log", "State"):
            user.click_tab(tab)
            user.view.details.grab()
    user.window.grab()
    assert not user.window.notice.isVisible()


def row(user, *path):
    user.click_tab("State")
    tree = user.view.details.state.tree
    assert tree.select_path(path)
    item, mask = tree.currentItem(), user.debugger.mask
    return item.label(mask), item.summary(mask, 200)


def edit_and_fork(user, path, text):
    user.click_step("make")
    user.view.link.edit_requested.emit(path)
    user.settle()
    user.type(user.window.focusWidget(), text)
    user.press("Preview")
    user.wait(user.dock.fork.preview.next.isVisible)
    user.press("Fork and run")
    user.wait_idle()


def output(user):
    user.click_tab("Output")
    return user.view.details.output.text.toPlainText()


def test_a_value_that_cannot_be_saved_is_named_and_earlier_steps_stay(user):
    user.open(ODD)
    unstorable = "The key 'x', written by make, cannot be checkpointed"
    for case in ("cycle", "too deep", "huge", "touchy", "mute"):
        run(user, case)
        assert user.dock.run_failure.title.text() == "Failed in make", case
        assert ("Mute" if case == "mute" else unstorable) in user.dock.run_failure.view.summary.text()
        assert user.shown_value("log") == ["first"]
        look_everywhere(user)


def test_odd_values_are_shown_as_they_are_and_survive_an_edit_beside_them(user, cli):
    user.open(ODD)
    run(user, "deep")
    assert row(user, "x", *[0] * 200) == ("0", '"core"')
    look_everywhere(user)
    state = cli("state", ODD, "--thread", user.debugger.cursor.thread.id)
    assert json.dumps(state["x"]) == "[" * 200 + '"core"' + "]" * 200

    run(user, "mixed")
    given = user.shown_value("y")
    assert row(user, "x", "numbers")[1] == '[NaN, -Infinity, "nan", 18446744073709551615]'
    assert row(user, "x", "bytes")[1] == "2 bytes"
    assert [row(user, "x", "keys", key) for key in (1, "1")] == [("1 (int)", '"a"'), ("1", '"b"')]
    look_everywhere(user)
    keys = cli("state", ODD, "--thread", user.debugger.cursor.thread.id)["x"]["keys"]
    assert (keys["1 (int)"], keys["1"], "".join(keys.values())) == ("a", "b", "abcdef")

    edit_and_fork(user, ("x", "keys", 1), "edited")
    assert user.shown_value("y") == given.replace("1: 'a'", "1: 'edited'")


def test_a_lone_surrogate_reaches_the_next_node_and_its_form_in_checkpoints_is_told(user, cli):
    user.open(ODD)
    run(user, "question")
    assert output(user) == ""
    run(user, "surrogate")
    assert user.shown_value("y") == ascii({"name": "caf\udce9"})
    user.wait(lambda: "The key 'x', written by make, holds a lone surrogate" in output(user))
    look_everywhere(user)
    user.click_step("make")
    user.act("replay")
    user.wait_idle()
    assert user.shown_value("y") == ascii({"name": "caf\udce9"})

    user.act("new_thread")
    user.run_json(r'{"y": "question", "x": "\udce9"}')
    assert user.status == "Finished"
    user.wait(lambda: "lone surrogate" in output(user))
    look_everywhere(user)


def test_a_numpy_array_is_shown_kept_and_replaced(user):
    pytest.importorskip("numpy")
    user.open(ODD)
    run(user, "array")
    given = user.shown_value("y")
    assert row(user, "x", "grid", "shape")[1] == "[2, 3]"
    look_everywhere(user)
    edit_and_fork(user, ("x", "note"), "new")
    assert user.shown_value("y") == given.replace("old", "new")
    edit_and_fork(user, ("x", "grid"), "[7, 8]")
    assert user.shown_value("y") == "{'grid': array([7, 8]), 'note': 'old'}"
