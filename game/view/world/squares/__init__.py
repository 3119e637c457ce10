"""Draws a place that is too large to build all at once, a square at a time."""
