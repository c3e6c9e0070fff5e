"""The Run menu: starting, steering and configuring runs."""

from dataclasses import replace

from inspector.debugger import abilities as can
from inspector.debugger.batch import can_run_inputs
from inspector.debugger.trial import can_try
from inspector.probe.protocol import Reuse
from inspector.ui.actions.action import SEPARATOR, Action, Menu, on_debugger, on_project


def _reuse(mode: Reuse, text: str) -> Action:
    return on_debugger(
        f"reuse_{mode}",
        text,
        lambda each: each.preferences.set("reuse", mode),
        when=can.change_code,
        checked=lambda each: each.preferences.reuse == mode,
    )


def _decision(name: str, text: str, keys: str, *, consents: bool) -> Action:
    action = on_project(name, text, lambda view: view.dock.decide(consents=consents), keys, when=can.answer)
    return replace(action, repeats=False)


MENU: Menu = (
    on_debugger("continue", "Continue", lambda each: each.runs.go_on(), "F5", when=can.go_on),
    on_project("step", "Step", lambda view: view.dock.step(), "F10", when=can.step),
    on_debugger("pause", "Pause", lambda each: each.runs.pause(), "F6", when=can.pause),
    on_debugger("stop", "Stop", lambda each: each.runs.stop(), "Shift+F5", when=can.stop),
    _decision("approve", "Approve, or say yes", "Alt+Y", consents=True),
    _decision("reject", "Reject, or say no", "Alt+N", consents=False),
    SEPARATOR,
    on_project(
        "breakpoint",
        "Pause before the selected node",
        lambda view: view.canvas_panel.toggle("before"),
        "F9",
    ),
    on_project(
        "breakpoint_after",
        "Pause after the selected node",
        lambda view: view.canvas_panel.toggle("after"),
        "Shift+F9",
    ),
    on_debugger(
        "clear_breakpoints",
        "Remove all breakpoints",
        lambda each: each.runs.set_breakpoints(frozenset()),
        "Ctrl+Shift+F9",
    ),
    SEPARATOR,
    on_project(
        "try_node", "Try this node…", lambda view: view.link.trial_requested.emit(), "Ctrl+T", when=can_try
    ),
    on_project(
        "run_inputs",
        "Run a list of inputs…",
        lambda view: view.link.inputs_requested.emit(),
        "Ctrl+Shift+L",
        when=can_run_inputs,
    ),
    SEPARATOR,
    _reuse("off", "Always call the model"),
    _reuse("on", "Reuse recorded replies"),
    _reuse("strict", "Reuse recorded replies, and stop before a live call"),
    SEPARATOR,
    on_project("settings", "Context and limits…", lambda view: view.link.settings_requested.emit(), "Ctrl+,"),
    on_debugger(
        "stream_tokens",
        "Stream tokens",
        lambda each: each.preferences.set("stream_tokens", not each.preferences.stream_tokens),
        checked=lambda each: each.preferences.stream_tokens,
    ),
)
