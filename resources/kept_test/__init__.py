"""Replays the runs that Graph Inspector has kept as tests. It needs only LangGraph.

Graph Inspector writes this folder, and all the kept tests beside it share it. Commit it with them.
"""

from inspector.debugger.keeping.forms import PLACEHOLDER

from .replay import Replay

__all__ = ["PLACEHOLDER", "Replay"]
