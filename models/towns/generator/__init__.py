"""Makes up a town from a seed, as a map with OpenStreetMap's tags, so that it is built like a real one.

Places are complex numbers here: metres east, plus metres north times i. All choices come from `GeneratorRandom`, and
the map is rounded to centimetres, so the last bits in which platforms' sines differ do not show in it.
"""

from .generator import generate_map

__all__ = ["generate_map"]
