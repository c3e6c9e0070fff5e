"""The Trace tab: the waterfall of tasks and calls, the selected call, and the plot of sizes."""
