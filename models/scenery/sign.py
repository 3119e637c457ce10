"""Text in the world."""

from typing import NamedTuple

from models.geometry.mesh import Array


class Sign(NamedTuple):
    """Lettering, read by someone facing `heading`."""

    text: str
    position: tuple[float, float, float]
    heading: float
    size: float  # m
    colour: Array
    max_width: float = float("inf")  # m; longer text is made smaller to fit
