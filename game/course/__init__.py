"""The road as the tick reads it, and a car's place along it."""
