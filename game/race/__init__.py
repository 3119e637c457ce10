"""Laps, standings and computer drivers. Headless: it all runs inside the tick."""
