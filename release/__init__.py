"""Builds the stand-alone archives. Nothing here is needed to run the game from its source."""
