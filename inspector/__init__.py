"""Graph Inspector: a desktop debugger for LangGraph."""
