"""The server of an online game."""
