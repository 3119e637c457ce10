"""The track, its scenery and its props."""
