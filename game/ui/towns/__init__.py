"""A town's map, and its part of the HUD."""
