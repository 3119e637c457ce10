"""The track being edited, what can be done to it, and its file."""
