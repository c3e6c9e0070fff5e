"""The picture of a graph and of what it has done."""
