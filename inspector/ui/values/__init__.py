"""Widgets that show inert values: a tree, and the differences between two."""
