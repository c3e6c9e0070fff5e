"""Recordings, pictures and pages to give to others."""
