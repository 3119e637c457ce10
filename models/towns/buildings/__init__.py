"""A town's buildings: planned once from the map, and then made solid and drawn from what was planned."""
