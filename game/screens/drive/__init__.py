"""A drive, from its start to its results."""
