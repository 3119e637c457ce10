"""Laps, standings, computer drivers and replays. Headless: it all runs inside the tick."""
