"""Choosing what to drive: the track, the car, the rivals and the other players."""
