"""A list of inputs in the window."""
