"""Everything on screen once the player is in an online game."""
