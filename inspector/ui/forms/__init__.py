"""Editors for values: forms made from JSON Schema, and JSON text."""
