from pytest import approx

from inspector.debugger.call_details import parts_of
from inspector.debugger.growth import MOST_SAMPLES, Growth
from inspector.debugger.tracing import Tracing
from inspector.model import heat, trace
from inspector.model.heat import heat_of
from inspector.model.spending import TimeAxis


def spans(drive, *, whole_turn=True):
    tracing = Tracing(drive.debugger)
    return [(row.depth, tracing.trace.span(row)) for row in tracing.outline(whole_turn=whole_turn).rows]


def lines(drive, *fields, **options):
    return [
        ("  " * depth + " | ".join(getattr(span, field) for field in ("name", *fields))).rstrip("| ")
        for depth, span in spans(drive, **options)
    ]


def test_each_task_says_why_it_ran(drive):
    drive.start("tracing.every_cause", {})
    assert lines(drive, "note") == [
        "input | the run's input",
        "a | edge from start",
        "b | edge from start",
        "b2 | edge from b",
        "joined | join of a and b2",
        '  choose | answered "yes"',
        'jump | router choose of joined answered "yes"',
        "fan | goto from jump",
        '  spread | answered "Send(each)"',
        "last | edge from a, deferred",
        *(f"each | Send from fan, {n} of 3" for n in (1, 2, 3)),
        "gather | edge from each ×3",
        "inner | edge from gather",
        "  leave | edge from start",
        "outside | goto from inner",
    ]


def test_an_agents_untraced_router_is_not_taken_for_a_plain_edge(newest):
    newest.start("healthy_agents.plain", {"messages": "Hello"})
    causes = [line for line in lines(newest, "note") if line.startswith("model |")]
    assert causes[:2] == ["model | edge from start", "model | conditional edge from tools"]


def test_called_tasks_and_tasks_after_an_edit_say_so(drive):
    drive.start("tracing.calling", 2)
    assert lines(drive, "note") == ["flow | the run's input", "double | called by flow"]
    drive.start("running.line", {})
    drive.fork("a", {"x": 1})
    assert lines(drive, "note")[-2:] == ["b | after an edit", "c | edge from b"]


def test_retries_are_attempts_with_their_own_calls(drive):
    drive.start("running.traced", {}, api_key="very-private")
    assert lines(drive, "kind", "error", "tokens", whole_turn=False)[:-1] == [
        "work | task |  | no tokens reported",
        "  attempt 1 | attempt | ConnectionError: try again",
        "    shout | tool",
        "  attempt 2 | attempt |  | no tokens reported",
        "    shout | tool",
        "    RunnableSequence | chain |  | no tokens reported",
        "      ChatPromptTemplate | chain",
        "      Talker | model |  | no tokens reported",
    ]
    assert spans(drive)[-1][1].note == 'answered "done"'


def test_an_interrupt_parts_two_attempts_and_both_count(drive):
    drive.start("tracing.asking_inside", {})
    assert lines(drive, "status", "tokens", whole_turn=False) == [
        "inner | waiting | 14 tokens",
        "  draft |  | 8 tokens",
        "    GenericFakeChatModel | live | 6 in, 2 out",
        "  review | waiting | 6 tokens",
        "    Shelf",
        "    GenericFakeChatModel | live | 4 in, 2 out",
        "    interrupt",
    ]
    assert heat_of(drive.path, len(drive.path.steps) - 1, "tokens", with_open=True)["inner"].value == 14

    drive.answer("yes")
    found = {span.name: span for _, span in spans(drive, whole_turn=False)}
    assert [found[name].note for name in ("review", "attempt 1", "attempt 2")] == [
        "edge from draft, resumed",
        "before the interrupt",
        "after the answer",
    ]
    heat = heat_of(drive.path, len(drive.path.steps) - 1, "tokens")
    assert {node: (each.label, each.share) for node, each in heat.items()} == {
        "inner": ("20 tokens", 1),
        "inner:draft": ("8 tokens", 8 / 12),
        "inner:review": ("12 tokens", 1),
    }
    assert heat_of(drive.path, len(drive.path.steps) - 1, "time")["inner"].value == approx(
        found["inner"].seconds
    )

    tracing = Tracing(drive.debugger)
    rows = {tracing.trace.span(row).name: row for row in tracing.outline(whole_turn=False).rows}
    parts = {name: parts_of(drive.debugger.store, tracing.trace, row) for name, row in rows.items()}
    assert parts["interrupt"] == {"question": "Go on?", "answer": "yes"}
    assert parts["Shelf"]["output"][0]["page_content"] == parts["Shelf"]["input"] == "kettles"
    assert parts["review"]["writes"] == {"x": "ok", "y": "yes"}


def test_a_reused_reply_spends_no_tokens(drive):
    drive.start("tracing.asking_inside", {})
    for calls in drive.history.calls.values():
        calls[:] = [call._replace(reused=call.tokens_in == 6) for call in calls]
    assert lines(drive, "status", "tokens", whole_turn=False)[:3] == [
        "inner | waiting | 6 tokens",
        "  draft |  | no tokens spent",
        "    GenericFakeChatModel | reused | no tokens spent",
    ]
    assert drive.debugger.activity().nodes["inner:draft"].tokens is None


def test_the_step_that_has_not_ended_fills_in(drive, tmp_path):
    run = drive.begin("tracing.held", {}, gate=str(tmp_path / "gate"))
    expected = {"quick", "inner | running", "  first", "  hold | running"}
    drive.wait(lambda: drive.history and set(lines(drive, "status", whole_turn=False)) == expected)
    (tmp_path / "gate").touch()
    drive.finish(run)
    assert "  hold | failed | ValueError: no luck" in lines(drive, "status", "error", whole_turn=False)
    drive.debugger.go_to(0)
    assert lines(drive, whole_turn=False) == ["input"]


def test_a_paused_branch_shows_what_runs_next(drive):
    drive.start("running.line", {}, single_step=True)
    assert lines(drive, "status", "note", whole_turn=False)[-1] == "a | next | edge from start"


def test_heat_and_the_turn_end_at_the_next_input(drive):
    drive.start("running.counting", {"n": 0, "x": 3})
    drive.send({"n": 0, "x": 2})
    visits = [heat_of(drive.path, position, "visits")["count"].label for position in (6, 3, 1)]
    assert visits == ["2 visits", "3 visits", "1 visit"]
    drive.debugger.go_to(1)
    assert [span.name for depth, span in spans(drive) if not depth] == ["input", "count", "count", "count"]


def test_many_tasks_start_folded_and_a_long_branch_is_sampled(drive):
    drive.debugger.preferences.set("step_limit", 1000)
    drive.start("running.counting", {"n": 0, "x": MOST_SAMPLES + 2})
    tracing = Tracing(drive.debugger)
    rows = tracing.outline(whole_turn=True).rows
    assert {row.depth for row in rows} == {0}
    tracing.unfolded[rows[5].key] = True
    assert [row.depth for row in tracing.outline(whole_turn=True).rows[5:8]] == [0, 1, 0]
    growth = Growth(drive.debugger.store, drive.path)
    assert growth.samples(0) == ([], False)
    samples, is_whole = growth.samples(60)
    assert is_whole and len(samples) <= MOST_SAMPLES and samples[-1].position == len(drive.path.steps) - 1


def test_a_long_turn_is_read_in_parts_that_add_up_to_the_whole(drive, monkeypatch):
    drive.start("running.counting", {"n": 0, "x": 7})
    whole = Tracing(drive.debugger).outline(whole_turn=True)
    for module in (trace, heat):
        monkeypatch.setattr(module, "_STEPS_AT_ONCE", 3)
    tracing = Tracing(drive.debugger)
    parts = [tracing.outline(whole_turn=True) for _ in range(3)]
    assert [each.is_partial for each in parts] == [True, True, False] and parts[-1].rows == whole.rows
    assert [heat.add_up_more(drive.path, 7, "visits") for _ in range(2)] == [False, True]
    assert heat_of(drive.path, 7, "visits")["count"].label == "7 visits"


def test_prompts_are_measured_in_tokens_or_else_characters(drive):
    drive.start("tracing.asking_inside", {})
    samples, _ = Growth(drive.debugger.store, drive.path).samples(60)
    assert [(each.tokens, each.characters) for each in samples if each.tokens or each.characters] == [
        (None, len("hello")),
        (6, None),
    ]


def test_the_time_between_runs_is_left_out():
    axis = TimeAxis({1: (10, 11), 2: (5000, 5003)})
    assert (axis.seconds, axis.breaks) == (4, [0.25])
    assert [axis.at(moment) for moment in (0, 10.5, 100, 5001, 9000)] == [0, 0.125, 0.25, 0.5, 1]
