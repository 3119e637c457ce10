"""Share codes for tracks and laps, and those that the player has been sent. It needs no window."""
