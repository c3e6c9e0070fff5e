DESK = """
class State(TypedDict, total=False):
    details: str
    fee: int

def order(state):
    return {"details": "<b>Kettle</b>, 640.00, paid by card", "fees": 12}

def logistics(state):
    return {"details": "Delivered on 3 May, signed for"}

inner = StateGraph(State).add_sequence([order, logistics]).add_edge(START, "order").compile()
graph = StateGraph(State).add_node("after_sales", inner).add_edge(START, "after_sales").compile()
"""


def badges(user):
    nodes = user.view.canvas_panel.canvas.view.scene.nodes
    return {node: [each.title for each in item.badges] for node, item in nodes.items() if item.badges}


def test_follow_a_finding_and_mute_it(user, project):
    user.open(project(DESK))
    panel, canvas = user.view.details.findings, user.view.canvas_panel.canvas
    user.run_json("{}")
    user.wait(lambda: len(badges(user)) == 2)
    assert not panel.isVisible()
    assert badges(user) == {
        "after_sales:order": ["Dropped key", "Lost write"],
        "after_sales:logistics": ["Lost write"],
    }
    toggle = canvas.view.scene.nodes["after_sales"].toggle_rect().center()
    user.click(canvas.view.viewport(), canvas.view.to_view().map(toggle).toPoint())
    user.wait(lambda: badges(user) == {"after_sales": ["Dropped key", "Lost write"]})

    user.click_tab("Findings")
    assert panel.summary.text() == "1 fault, 1 suspect"
    card = panel.cards[1]
    assert [(side.pieces[0].text[:11], side.is_lost) for side in card.evidence.sides] == [
        ('"<b>Kettle<', True),
        ('"Delivered ', False),
    ]
    user.press("Go to step", card)
    assert user.titles()[user.debugger.cursor.position] == "logistics"
    user.press("Edit and fork", card)
    assert user.dock.card is user.dock.fork

    user.press("Mute", card)
    user.wait(lambda: badges(user) == {"after_sales": ["Dropped key"]})
    assert [each.finding.kind for each in panel.cards] == ["dropped-key"]
    user.press("1 muted", panel)
    user.press("Unmute", panel)
    assert [each.finding.kind for each in panel.cards] == ["dropped-key", "lost-write"]

    user.press("Break on write", panel.cards[1])
    user.act("new_thread")
    assert panel.cards == [] and badges(user) == {}
    user.run_json("{}")
    assert user.debugger.cursor.branch.status == "paused"
