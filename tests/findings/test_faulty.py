import pytest

from inspector.findings.kinds import RULES
from tests.findings.conftest import GREETING

# Each kind's cases, with the key and the nodes. A question mark makes it a suspect.
WRITES = {
    "lost-write": {
        "list_replaced_in_a_model": "items: a b",
        "list_replaced_through_the_returned_state": "items: a b",
        "list_replaced_past_helpers": "items: a b",
        "list_emptied": "items: a b?",
        "map_replaced": "items: a b",
        "loop_keeps_only_its_last": "items: a",
        "list_replaced_in_a_subgraph": "items: a sub:b",
        "subgraphs_list_replaced": "items: sub:a b",
        "sentence_replaced": "text: a b?",
        "chinese_sentence_replaced": "text: a b?",
        "record_replaced": "text: a b?",
        "conversation_wiped": "history: b",
        "sent_tasks_race": "advice: work",
        "overwrite_beats_a_sibling": "log: a b",
        "merged_entries_clash": "facts: a b",
    },
    "write-conflict": {
        "nodes_conflict": "text: a b",
        "sent_tasks_conflict": "text: work",
        "conflict_in_a_subgraph": "n: sub:a sub:b",
        "overwrites_conflict": "log: a b",
    },
    "dropped-key": {
        "command_drops_a_key": "txet: a",
        "model_drops_a_key": "score: a",
        "parent_command_drops_a_key": "stauts: sub",
        "key_stays_in_the_subgraph": "score: sub",
    },
    "duplicated-items": {
        "list_extended_and_returned": "notes: b",
        "model_returned_whole": "log: b",
        "list_changed_and_returned_to_a_reducer": "log: b",
        "filtered_list_appended": "log: b",
        "function_returns_its_subgraphs_state": "log: b",
        "messages_rebuilt_without_their_ids": "messages: b",
        "total_added_to_itself": "total: sub",
    },
    "ineffective-write": {
        "queue_never_drained": "notes: post?",
        "errors_outlive_their_fix": "log: validate",
        "none_clears_nothing": "advice: reset?",
        "slice_trims_nothing": "messages: b",
        "entry_left_out_of_a_merge": "facts: b",
        "removal_stored_as_an_item": "log: b",
        "overwrite_stays_in_the_subgraph": "log: sub",
    },
    "mutated-state": {
        "nested_value_changed": "items: b",
        "value_changed_in_a_subgraph": "items: sub:inner",
        "prompt_built_in_the_state": "messages: b",
        "field_assigned_and_not_returned": "n: a?",
        "router_counts": "n: a?",
        "reducer_changes_its_argument": "seen: a",
    },
    "unstorable-value": {"lock_in_a_subgraph": "items: sub:a", "reducer_makes_an_object": "seen: a"},
    "heavy-state": {"document_in_the_state": "text: a?"},
}
FLOW = {
    "bad-route": {
        "router_misspells_a_node": "None: a",
        "answer_missing_from_the_map": "None: a",
        "router_returns_nothing": "None: a",
        "goto_nowhere_in_a_subgraph": "None: sub:a",
        "send_nowhere": "None: a",
        "typo_starves_a_join": "None: b",
    },
    "double-route": {
        "goto_and_edge_collide": "None: a",
        "goto_and_router": "None: a?",
        "goto_end_and_edge": "None: a?",
    },
    "blind-router": {"router_with_a_narrow_schema": "done: a", "router_crashes_on_a_hidden_key": "n: a"},
    "early-join": {
        "merge_runs_twice_in_a_subgraph": "None: sub:merge",
        "merge_beside_its_own_branch": "None: merge",
        "merge_fails_for_want_of_a_branch": "None: merge",
    },
    "stuck-join": {"join_waits_in_a_subgraph": "None: sub:c"},
    "stuck-loop": {
        "loop_changes_nothing": "None: a b",
        "loop_swings": "None: a",
        "loop_changes_the_wrong_key": "None: a?",
        "loop_hits_the_recursion_limit": "None: a",
    },
    "heavy-state": {"prompt_keeps_growing": "messages: a?"},
    "repeated-tool-call": {
        "agent_repeats_a_call": "None: think tools?",
        "agent_never_stops": "None: think tools",
        "node_repeats_a_call": "None: a?",
    },
    "ignored-tool-error": {
        "agent_ignores_an_error": "None: tools think?",
        "agent_ignores_no_results": "None: tools think?",
    },
    "orphan-tool-call": {
        "call_skipped": "messages: a",
        "call_left_at_the_end": "messages: a?",
        "result_with_the_wrong_id": "messages: b a",
        "call_trimmed_away": "messages: trim",
        "prompt_cut_between_call_and_result": "messages: think",
    },
    "repeated-effect": {
        "tool_before_interrupt": "None: a",
        "model_before_interrupt_in_a_subgraph": "None: sub:a",
    },
    "swallowed-interrupt": {"interrupt_caught": "None: a"},
}
CASES = [
    pytest.param(f"{module}.{case}", kind, expected, id=case)
    for module, kinds in (("faulty_writes", WRITES), ("faulty_flow", FLOW))
    for kind, cases in kinds.items()
    for case, expected in cases.items()
]


def outline(finding):
    return f"{finding.key}: {' '.join(finding.nodes)}{'?' if finding.certainty == 'suspect' else ''}"


@pytest.mark.parametrize(("case", "kind", "expected"), CASES)
def test_a_fault_gives_its_one_finding(check, case, kind, expected):
    is_chat = "tool" in kind or kind == "heavy-state"
    found = check(case, GREETING if is_chat else {})
    assert [(each.kind, outline(each)) for each in found] == [(kind, expected)]


def test_every_kind_has_a_case():
    assert {rule.kind for rule in RULES} == WRITES.keys() | FLOW.keys()
