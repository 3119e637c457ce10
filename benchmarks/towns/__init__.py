"""Measurements of towns."""
