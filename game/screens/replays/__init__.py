"""Saved replays and records: their lists, the viewer and photo mode."""
