"""The command line: opens the window, or prints what the debugger returns."""
