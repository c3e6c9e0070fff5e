"""Runs in the project's interpreter under a private name, so its own imports are all relative."""
