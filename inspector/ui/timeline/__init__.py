"""A thread as a tree of branches."""
