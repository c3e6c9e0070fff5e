import ast

import pytest

from inspector.model.interrupts.yes_or_no import form_taken

CONFIRMS = "def confirms():\n    return bool(interrupt('Go on?'))"
KEYS = {"ok": {"type": "boolean"}, "verdict": {"type": "string"}}


@pytest.mark.parametrize(
    ("body", "form"),
    [
        ("return {'ok': interrupt('Pay?')}", "flag"),
        ("answer = interrupt({'question': 'Pay?'}); return {'verdict': answer}", None),
        ("return 'pay' if interrupt('Pay?') else 'end'", "flag"),
        ("return {'ok': interrupt('Pay?') is True}", "flag"),
        ("answer: bool = types.interrupt('Pay?')", "flag"),
        ("return {'ok': interrupt('Pay?') == 'yes'}", "text"),
        ("answer = interrupt('Pay?'); return not answer or answer.lower() in ('n', 'no')", "text"),
        ("answer = interrupt('Pay?'); return answer in (True, 'yes')", "text"),
        ("return {'ok': interrupt('Pay?') == 'approve'}", None),
        ("answer = interrupt('Pay?'); return 'edit' if answer == 'edit' else bool(answer)", None),
        ("answer = interrupt('Pay?'); answer = answer.strip(); return bool(answer)", None),
        ("answer = interrupt('Send?'); return {} if answer == 'yes' else {'body': answer}", None),
        ("a = interrupt('Pay?'); assert a in ('yes', 'no'); return {'verdict': a}", "text"),
        ("a = model(); a == 'yes'; a = interrupt('Pay?'); return not a", None),
        ("return confirms() and interrupt('Sure?') == 'yes'", None),
        ("a = interrupt('Pay?'); return {'ok': a, 'verdict': f'It was {a}.'}", "flag"),
        ("return agrees(interrupt('Pay?'))", "text"),
        ("answer = interrupt('Pay?'); return handle(answer)", None),
        ("answer = interrupt('Pay?'); return answer['ok']", None),
        ("return {'other': interrupt('Pay?')}", None),
        ("return {'ok': interrupt('Pay?'), 'verdict': interrupt('Why?')}", None),
    ],
)
def test_the_form_is_read_from_what_the_node_does_with_the_answer(body, form):
    module = ast.parse(
        f"def ask(state):\n    {body}\ndef agrees(answer):\n    return answer == 'yes'\n" + CONFIRMS
    )
    assert form_taken(module, range(1, 3), KEYS) == form
