"""A thread in large type, for an audience."""
