"""Real places: recordings and surveys, tidied into tracks."""
