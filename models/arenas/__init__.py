"""Open places with no laps."""
