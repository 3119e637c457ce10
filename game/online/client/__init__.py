"""A player's side of an online game."""
