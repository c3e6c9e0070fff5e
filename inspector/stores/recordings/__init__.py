"""A thread as one file, which opens anywhere and runs no code."""
