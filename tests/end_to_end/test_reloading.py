from tests.support.model_server import ModelServer

FOUR_NODES = """
    from langchain_openai import ChatOpenAI
    model = ChatOpenAI(model="any", base_url="URL", api_key="unused")
    def ask(state, question):
        return {"messages": [model.invoke([*state["messages"], question])]}
    def one(state): return ask(state, "One?")
    def two(state): return ask(state, "Two?")
    def three(state): return ask(state, "Three?")
    def four(state): return ask(state, "Four?")
    graph = StateGraph(MessagesState).add_sequence([one, two, three, four]).add_edge(START, "one").compile()
"""


def test_edit_the_last_node_and_replay_with_one_request(user, project):
    with ModelServer() as server:
        source = FOUR_NODES.replace("URL", server.url)
        user.open(project(source))
        user.say("Count")
        user.wait_idle()
        user.click_step("input")
        user.act("zoom_in")
        graphs, zoom = user.debugger.graphs, user.view.canvas_panel.canvas.view.zoom

        project(source.replace("def four(state)", "def four(state"))
        user.wait(lambda: graphs.current.failure)
        assert user.dock.load_failure.isVisible() and user.view.canvas_panel.canvas.isVisible()
        project(source.replace("Four?", "Five?"))
        user.wait(lambda: graphs.current.changed_nodes and not graphs.current.is_loading)
        assert graphs.current.changed_nodes == {"four"}
        assert (user.debugger.cursor.position, user.view.canvas_panel.canvas.view.zoom) == (0, zoom)
        assert user.view.toast.text.text().startswith("Reloaded.")
        user.debugger.go_to(None)

        server.requests.clear()
        user.debugger.preferences.set("reuse", "on")
        user.press("Replay the turn", user.view.toast)
        user.wait_idle()
        assert user.status.startswith("Finished")
        assert [each.body["messages"][-1]["content"] for each in server.requests] == ["Five?"]


def test_a_run_finishes_on_its_old_code_and_a_saved_env_is_read(user, project):
    source = """
        import os, pathlib, time
        class State(TypedDict):
            word: str
        def work(state):
            while not pathlib.Path("go").exists():
                time.sleep(0.01)
            return {"word": os.environ.get("WORD", "unset")}
        graph = StateGraph(State).add_node(work).add_edge(START, "work").compile()
    """
    folder = project(source).parent
    user.open(folder / "bot.py")
    code = user.debugger.code
    run, first = user.debugger.runs.send_input({}), code.loaded
    user.wait(lambda: run.running)
    (folder / ".env").write_text("WORD=new\n")
    user.wait(lambda: code.loaded is not first)
    (folder / "go").touch()
    user.wait_idle()
    assert user.shown_value("word") == "unset"
    user.run_json("{}")
    assert user.shown_value("word") == "new"


def test_an_import_that_calls_a_model_is_not_repeated_on_save(user, project):
    source = """
        from langchain_core.language_models import FakeListChatModel
        greeting = FakeListChatModel(responses=["Hello"]).invoke("Greet").text
        graph = StateGraph(MessagesState).add_node("say", lambda state: None).add_edge(START, "say").compile()
    """
    user.open(project(source))
    assert not user.window.menus.actions["reload_on_save"].isChecked()
    assert user.view.sidebar.footer.reloading.text() == "Reload on save is off"
    user.act("reload_on_save")
    assert user.debugger.code.reloads_on_save
