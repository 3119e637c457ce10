"""Cars, outside and in."""
