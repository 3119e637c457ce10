"""The leaderboards of a server that the player has chosen."""
