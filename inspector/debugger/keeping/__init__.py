"""Exports a branch as a pytest file."""
