"""Finds a project's graphs, interpreter and environment, and supervises its probes."""
