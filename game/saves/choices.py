"""The names that settings and the command line use for cameras and graphics presets."""

from typing import Literal

CameraName = Literal["chase", "far", "bonnet", "cockpit"]
MirrorChoice = Literal["off", "inside", "always"]
QualityName = Literal["auto", "low", "medium", "high", "ultra"]

MAX_NAME_LENGTH = 16  # characters of a player's name
