"""Builds the sample that the run's `case` names as module:attribute, so that one probe serves them all."""

from importlib import import_module


def make(config):
    module, attribute = config["configurable"].get("case", "counter.graph:graph").split(":")
    value = getattr(import_module(module), attribute)
    return value(config) if callable(value) else value
