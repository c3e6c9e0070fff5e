"""Topology to geometry."""
