"""An Agent Server, as a history and as a runner."""
