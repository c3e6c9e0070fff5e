"""A factory that builds whichever test graph the run's `case` names."""

import importlib

from parts import chain, logs


def make(config):
    case = config["configurable"].get("case")
    if case is None:
        return chain(a=logs("a"))
    module, _, name = case.partition(".")
    function = getattr(importlib.import_module(module), name)
    return function(config["configurable"]) if function.__code__.co_argcount else function()
