"""Threads and their history, read without LangGraph."""
