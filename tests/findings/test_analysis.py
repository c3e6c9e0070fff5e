from inspector.findings.analysis import Analysis
from inspector.findings.recent import CAPACITY, Recent
from tests.findings.conftest import GREETING, from_rows


def test_a_repeating_cause_is_one_finding_with_every_step(check):
    (finding,) = check("faulty_writes.loop_keeps_only_its_last")
    assert (finding.positions, finding.lost_at) == ((2, 3), (1, 2))


def test_evidence_and_source_point_at_the_write(check):
    (finding,) = check("faulty_writes.list_replaced_through_the_returned_state")
    assert [(each.value, each.node, each.is_lost) for each in finding.evidence] == [
        (["brakes"], "a", True),
        (["tyres"], "b", False),
    ]
    with open(finding.source.path, encoding="utf-8") as file:
        assert file.readlines()[finding.source.first_line - 1].strip() == 'state["items"] = ["tyres"]'


def test_slices_find_what_one_pass_finds(check, drive):
    whole = check("faulty_flow.merge_runs_twice_in_a_subgraph")
    analysis, slices = Analysis(drive.path, drive.debugger.store, None), 0
    while analysis.is_behind:
        analysis.advance(0)
        slices += 1
    assert analysis.findings() == whole and slices > len(drive.path.steps)


def test_rules_keep_nothing_of_a_subgraph_call_that_is_over(check, drive):
    check("healthy.read_in_a_subgraph")
    (scope,) = {step.namespace for step in drive.path.steps} - {""}
    analysis, was_kept = Analysis(drive.path, drive.debugger.store, None), False
    while analysis.is_behind:
        analysis.advance(0)
        is_kept = scope in repr([vars(rule) for rule in analysis._rules])
        was_kept |= is_kept
    assert was_kept and not is_kept


def test_what_rules_keep_about_calls_levels_off():
    recent = Recent()
    for number in range(CAPACITY + 2):
        recent.setdefault(number, None)
    assert (len(recent), next(iter(recent))) == (CAPACITY, 2)


def test_a_wide_step_is_looked_at_in_many_slices(check, drive):
    check("tracing.fan_out", {"n": 200})
    analysis, slices = Analysis(drive.path, drive.debugger.store, None), 0
    while analysis.is_behind:
        analysis.advance(0)
        slices += 1
    assert slices > 200


def test_a_fork_that_mends_the_value_has_no_finding(check, drive):
    findings = drive.debugger.findings
    assert check("faulty_writes.list_emptied")
    drive.fork("a", {"items": []})
    findings.advance()
    assert findings.shown == []
    drive.switch("main")
    findings.advance()
    assert [each.kind for each in findings.shown] == ["lost-write"]


def test_a_conflict_outlasts_the_next_input(check, drive):
    check("faulty_writes.overwrites_conflict")
    drive.send({})
    drive.debugger.findings.advance()
    (finding,) = drive.debugger.findings.shown
    assert finding.positions == (0, 2)


def test_an_update_of_pairs_shows_its_dropped_value(check):
    (finding,) = check("faulty_writes.pairs_drop_a_key")
    assert (finding.key, [each.value for each in finding.evidence]) == ("txet", ["typo"])


def test_the_input_can_drop_a_key(check):
    (finding,) = check("faulty_writes.plain", {"tetx": "hello"})
    assert (finding.kind, finding.key, finding.nodes) == ("dropped-key", "tetx", ("__start__",))
    assert "Did you mean text?" in finding.fix


def test_a_value_from_an_earlier_turn_was_seen(check, drive):
    check("faulty_writes.plain", {"items": ["first"]})
    drive.send({"items": ["second"]})
    drive.debugger.findings.advance()
    assert drive.debugger.findings.shown == []


def test_without_code_only_what_the_rows_prove_is_reported(check, drive):
    check("faulty_writes.list_emptied")
    analysis = from_rows(drive)
    assert analysis.findings() == []
    assert {"dropped-key", "blind-router"} <= set(analysis.unchecked)
    for case, kind in (
        ("faulty_writes.overwrite_beats_a_sibling", "lost-write"),
        ("faulty_writes.nested_value_changed", "mutated-state"),
        ("faulty_flow.call_skipped", "orphan-tool-call"),
    ):
        check(case)
        assert [each.kind for each in from_rows(drive).findings()] == [kind]


def test_the_current_description_stands_in_for_a_recorded_one(check, drive):
    found = check("faulty_flow.router_with_a_narrow_schema", GREETING)
    description = drive.debugger.store.code(drive.path.steps[0].run).description
    assert from_rows(drive, description).findings() == found
