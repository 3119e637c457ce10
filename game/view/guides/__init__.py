"""What is drawn only to guide the player: ghosts, the racing line and markers."""
