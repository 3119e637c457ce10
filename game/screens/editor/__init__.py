"""The track editor's screens."""
