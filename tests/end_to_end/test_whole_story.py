from PySide6.QtCore import Qt

from inspector.project.bundled import SAMPLES


def test_open_run_approve_go_back_fork_restart_and_compare(user):
    user.click(user.window.welcome.samples["support_desk"])
    user.wait_loaded()
    assert user.window.windowTitle() == "support_desk — Graph Inspector"

    user.say("Refund order 4471, the kettle arrived broken.")
    user.wait_idle()
    assert user.status == "Waiting for an answer"
    assert "Refund 640.00 for order 4471?" in user.dock.approval.title.text()

    user.restart()
    user.click_row(user.window.welcome.recent, 0)
    user.wait_loaded()
    user.click_row(user.view.sidebar.threads.list, 0)
    user.press("yes")
    view = user.view.details.messages.view
    user.wait(lambda: len(view.messages) == 2 and view.messages[1].text)
    assert (view.messages[1].streaming, view.messages[1].node) == (True, "reply")
    assert user.debugger.activity().nodes["reply"].status == "running"
    user.wait_idle()
    assert "We will refund **640.00**" in user.shown_messages()[-1].text
    assert user.status == "Finished"

    user.click_step("after_sales")
    assert (len(user.shown_messages()), user.shown_value("amount")) == (1, 640)
    assert user.view.details.state.summary.text() == "after_sales changed 2 keys"
    user.press("Edit and fork", user.dock)
    user.type(user.dock.fork.json.edit, "80")
    user.press("Preview")
    user.wait(user.dock.fork.preview.next.isVisible)
    assert user.dock.fork.preview.next.text() == "Runs next: reply"
    user.press("Fork and run")
    user.wait_idle()

    user.restart()
    user.open(SAMPLES)
    user.click_row(user.view.sidebar.threads.list, 0)
    main, fork = user.debugger.cursor.history.branches.values()
    assert (main.title, fork.title) == ("main", "amount = 80")
    assert "We will refund **80.00**" in user.shown_messages()[-1].text
    assert user.titles()[-3:] == ["after_sales", "edit", "reply"]

    user.press("Compare")
    assert (
        user.view.compare.parting.text()
        == "Their paths part at step 7: A ran approval, and B had amount edited."
    )
    assert user.view.canvas_panel.canvas.legend.isVisible()
    user.press("Close")

    user.click_step("reply", main.row)
    assert "We will refund **640.00**" in user.shown_messages()[-1].text
    user.view.history.timeline.setFocus()
    user.key(Qt.Key.Key_Left)
    user.click_tab("State")
    user.press("answer_differently")
    user.press("no")
    user.wait_idle()
    assert "declined" in user.shown_messages()[-1].text
    assert len(user.debugger.cursor.history.branches) == 3
